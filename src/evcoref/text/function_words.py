"""Closed classes of English and Dutch words. A language that is not listed has none."""

from collections import defaultdict


def by_language(**words: str) -> defaultdict[str, frozenset[str]]:
    return defaultdict(frozenset, {code: frozenset(own.split()) for code, own in words.items()})


DETERMINERS = by_language(
    en="a an the this that these those my your his her its our their some any each every another",
    nl="de het een dit dat deze die mijn jouw uw zijn haar ons onze hun elk elke",
)
PRONOUNS = by_language(
    en="i me you he him she it we us they them myself yourself himself herself itself ourselves "
    "themselves who whom whose which what one ones other others both all many most few several "
    "someone somebody something anyone anybody anything everyone everybody everything nobody "
    "nothing none no here there where when then s ve ll d m re",
    nl="ik mij me jij je jou u hij hem zij ze wij we jullie hen men zich zichzelf elkaar wie wat "
    "welke iemand iets niemand niets iedereen alles allen beide beiden anderen velen er hier daar "
    "waar toen dan",
)
PREPOSITIONS = by_language(
    en="in on at to from of for with by into onto near over under across through throughout during "
    "around about between among against inside outside within off since until before after as",
    nl="in op te naar uit van voor met door bij nabij aan over onder om rond tussen tegen binnen "
    "buiten tijdens sinds tot na als",
)
AUXILIARIES = by_language(
    en="am is are was were has have had do does did will would shall should can could may might "
    "must",
    nl="is zijn was waren heeft hebben had hadden wordt worden werd werden zal zullen zou zouden "
    "kan kunnen kon moet moeten wil willen",
)
CONJUNCTIONS = by_language(en="and or but", nl="en of maar")


def is_function_word(word: str, language: str) -> bool:
    """In capitals, "US" and "WHO" are names."""
    classes = DETERMINERS, PRONOUNS, PREPOSITIONS, CONJUNCTIONS
    is_abbreviation = word.isupper() and len(word) > 1
    return not is_abbreviation and any(word.casefold() in words[language] for words in classes)


def without_loose_end(text: str, language: str) -> str:
    """Without the words at its end that wait for more, as in "the area near the"."""
    classes = DETERMINERS, PREPOSITIONS, CONJUNCTIONS
    while True:
        rest, _, last = text.rstrip().rpartition(" ")
        if not rest or not any(last in words[language] for words in classes):
            return text.rstrip()
        text = rest
