"""The prompts of Xu, Li and Zhu 2023 (sections 3.2 and 3.3, and Table 11), as data.

`{first}` and `{second}` are a trigger between its markers, `{L1}` to `{L6}` are learnable tokens,
and the names in MASKS are mask tokens.
"""

from dataclasses import dataclass, replace

from evcoref.config import PromptParams

LEARNABLE = ("E1S", "E1E", "E2S", "E2E", "L1", "L2", "L3", "L4", "L5", "L6")
MASKS = ("coreference", "type_match", "argument_match", "first_type", "second_type")

COMPATIBLE = "same related relevant similar matching matched"
INCOMPATIBLE = "different unrelated irrelevant dissimilar mismatched"

ANCHOR = " Here {event} expresses a {type} event"
ANCHOR_PARTICIPANTS = " with", " as participants"
ANCHOR_PLACES = " at", ""


@dataclass(frozen=True)
class Template:
    before: str = ""
    after: str = ""
    """These two go before and after the documents' text."""
    markers: bool = True
    """Whether the triggers in that text are marked."""
    anchors: bool = False
    """Whether ANCHOR follows each trigger's sentence."""
    answers: tuple[str, str] = ("different", "same")
    """What the label words for "no" and "yes" at `{coreference}` start out as."""


TEMPLATES = {
    "corefprompt": Template(
        before="In the following text, the focus is on the events expressed by {first} and "
        "{second}, and it needs to judge whether they refer to the same or different events.",
        after=" In conclusion, the events expressed by {first} and {second}{tasks} refer to "
        "{coreference} event.",
        anchors=True,
    ),
    "normal": Template(
        "In the following text, events expressed by {first} and {second} refer to {coreference} "
        "event:"
    ),
    "connect": Template(
        "In the following text, the event expressed by {first} {coreference} the event expressed "
        "by {second}:",
        answers=("not refer to", "refer to"),
    ),
    "question": Template(
        "In the following text, do events expressed by {first} and {second} refer to the same "
        "event? {coreference}.",
        answers=("no", "yes"),
    ),
    "soft": Template(
        "In the following text, {L1}{first}{L2}{L3}{second}{L4}{L5}{coreference}{L6}:"
    ),
}


def template_for(params: PromptParams) -> Template:
    """The template of `params.kind`. The ablations of section 5.2 apply to `corefprompt`."""
    template = TEMPLATES[params.kind]
    if not template.anchors:
        return template
    tasks = []
    if params.type_task:
        tasks.append("{type_match} event type")
    if params.argument_task:
        tasks.append("{argument_match} participants")
    reasoning = f" have {' and '.join(tasks)}, so they" if tasks else ""
    return replace(
        template,
        before=template.before if params.prefix else "",
        after=template.after.replace("{tasks}", reasoning),
        anchors=params.anchors,
    )
