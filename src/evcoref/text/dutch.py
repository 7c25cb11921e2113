"""Dutch separable verbs, whose particle can stand far from the verb."""

import simplemma


def separable_verb(verb: str, particle: str) -> str | None:
    """`aankondigen` for "kondigt" and "aan"; None if the two words make no verb."""
    if not verb.isalpha() or not particle.isalpha():
        return None
    whole = particle.lower() + simplemma.lemmatize(verb.lower(), lang="nl")
    # Infinitives end in -n, which tells "aankondigen" from the noun "aansluiting".
    return whole if whole.endswith("n") and simplemma.is_known(whole, lang="nl") else None
