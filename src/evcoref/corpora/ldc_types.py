"""Rich ERE's event types. A mention's `type` is the subtype; TBF names the type as well."""

_SUBTYPES = {
    "Business": "Declare-Bankruptcy End-Org Merge-Org Start-Org",
    "Conflict": "Attack Demonstrate",
    "Contact": "Broadcast Contact Correspondence Meet",
    "Justice": "Acquit Appeal Arrest-Jail Charge-Indict Convict Execute Extradite Fine Pardon "
    "Release-Parole Sentence Sue Trial-Hearing",
    "Life": "Be-Born Die Divorce Injure Marry",
    "Manufacture": "Artifact",
    "Movement": "Transport-Artifact Transport-Person",
    "Personnel": "Elect End-Position Nominate Start-Position",
    "Transaction": "Transaction Transfer-Money Transfer-Ownership",
}


def canonical(label: str) -> str:
    """Lower-case letters and digits: how Rich ERE writes labels and the scorer compares them."""
    return "".join(filter(str.isalnum, label.lower()))


_FULL_NAMES = {
    canonical(subtype): f"{name}_{subtype}"
    for name, subtypes in _SUBTYPES.items()
    for subtype in subtypes.split()
}
_BY_FULL_NAME = {canonical(name): subtype for subtype, name in _FULL_NAMES.items()}


def full_name(subtype: str) -> str:
    """`arrestjail` -> `Justice_Arrest-Jail`. A type of another scheme stays as it is."""
    return _FULL_NAMES.get(canonical(subtype), subtype)


def subtype_of(name: str) -> str:
    """The reverse of `full_name`."""
    return _BY_FULL_NAME.get(canonical(name), name)
