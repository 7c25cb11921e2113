"""Page furniture: notices, bylines and teasers that a scraper took along with the article.

Furniture is known by how it speaks, and not by its subject. It is the site addressing its reader,
so news about cookies or subscriptions stays, and so does a notice that the article quotes.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from evcoref.text.cleaning.offsets import Edit
from evcoref.text.sentences import split_sentences
from evcoref.text.structure import is_closed


def _any_of(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


_TEASER_LABEL = _any_of(
    r"related(?: (?:articles?|stor(?:y|ies)|news|content|coverage|links?|topics|posts?))?",
    r"(?:read|see) (?:more|also|next)|also (?:read|see)|recommended(?: for you)?|don't miss",
    r"more (?:stories|news|on this(?: story| topic)?)|most (?:read|popular|viewed)",
    r"trending(?: now)?|you (?:may|might) also like",
    r"(?:lees|zie|bekijk|luister) (?:ook|meer|verder)|meer (?:lezen|nieuws|over dit onderwerp)",
    r"gerelateerde?(?: (?:artikelen|berichten|nieuws))?|meest gelezen",
)
_TEASER = re.compile(rf"[\[(]?{_TEASER_LABEL} ?(?:[:|>]+|[-–—] |$)(?P<title>.*)", re.IGNORECASE)

_NAME = r"[A-ZÀ-Þ][\w.'-]*+(?: (?:(?:van|de[rn]?|te[rn]?|von|al) )*[A-ZÀ-Þ][\w.'-]*+){1,3}"
_NAMES = rf"{_NAME}(?:(?:, | and | en | & ){_NAME}){{0,5}}"
_CREDIT = re.compile(
    _any_of(
        rf"(?i:(?:written |story )?by|(?:geschreven )?door):? {_NAMES}"
        r"(?: ?[,|/–—-] ?(?:[A-Z\d][\w.:,]*+ ?){1,8}(?:[a-z]+ ?){0,2}(?<!\.))?",
        r"(?i:door onze (?:\w+ ?){1,5})",
        r"(?i:(?:first |last |laatst )?(?:published|updated|posted|modified|gepubliceerd"
        r"|bijgewerkt)"
        r"(?: on| at| op)?:? (?=.*\d)(?:\w+day|\w+dag|[a-z]{3,9}\.?(?=,? \d)|[ap]\.?m\.?"
        r"|[a-z]{1,2}t"
        r"|utc|uur|hours?|minutes?|ago|[\d\W])++)",
        r"(?i:(?:photo|image|picture|foto|beeld)(?: credit)?|tags|bron|source): "
        r"(?:\S+ ?){1,6}(?<!\.)",
        r"(?i:advertisement|advertentie|sponsored(?: content)?|share|delen|skip to "
        r"(?:main )?content"
        r"|(?:story|article) continues below.{0,20}|(?:artikel|tekst) gaat "
        r"(?:verder|door) .{0,30})",
    )
)
_LONGEST_CREDIT = 120

_NOTICE = re.compile(
    _any_of(
        # How a notice starts.
        r"^\W{0,2}"
        + _any_of(
            r"(?:we(?: and our partners)?|(?:this|our) (?:web)?site)(?: also)? uses? "
            r"(?:\w+ )?cookies",
            r"by (?:clicking|continuing|using|signing up|subscribing)\b.{0,120}\byou "
            r"(?:agree|consent|accept)",
            r"(?:accept|reject|manage) (?:all )?cookies\W*$",
            r"(?:please )?(?:subscribe|sign up|register|log in|sign in) "
            r"(?:now|today|here|for|to|and)\b",
            r"(?:click|tap) here\b|(?:follow|like) us on\b|share "
            r"(?:this|on)\b|already a subscriber",
            r"(?:please )?(?:enable javascript|support our|download (?:our|the) "
            r"(?:\w+ ){0,3}app)\b",
            r"this (?:material|article|content|story) (?:may not be|is (?:only )?"
            r"(?:for|available to) subscribers)",
            r"(?:copyright )?(?:©|\(c\) \d{4})|copyright \d{4}\b",
            r"(?:additional )?(?:reporting|editing|writing) by (?-i:[A-Z])",
            r"(?:wij?|we|(?:deze|onze) (?:web)?site) "
            r"(?:gebruik\w+|ma\w+ gebruik van|plaats\w+) (?:\w+ )?cookies",
            r"door (?:op|verder|gebruik|je|u)\b.{0,120}\b"
            r"(?:ga je|gaat u|stem je|stemt u|accepteert? (?:je|u))\b",
            r"(?:abonneer (?:je|u|nu)|word (?:nu )?abonnee|(?:schrijf|meld)t? (?:je|u) "
            r"(?:\w+ )?(?:in|aan))\b",
            r"(?:klik hier|volg ons|deel dit|download (?:onze|de) "
            r"(?:[\w-]+ ){0,2}app|al abonnee)\b",
            r"niets uit deze \w+ mag|dit artikel is (?:alleen|exclusief) voor abonnees",
        ),
        # What only a notice says.
        r"\b(?:all rights reserved|alle rechten voorbehouden|contributed to this "
        r"(?:report|story|article))\W*$",
        r"\b(?:our|onze) (?:\w+ ){0,2}(?:newsletters?|nieuwsbrie(?:f|ven)|(?:privacy|cookie) ?"
        r"(?:policy|beleid|verklaring))\b",
        r"\b(?:to|in) (?:your|je|uw) (?:inbox|mailbox)\W*$",
        r"\b(?:your|je|uw) (?:ad ?blocker|cookie[ -]?"
        r"(?:settings|preferences|instellingen|voorkeuren))\b",
    ),
    re.IGNORECASE,
)
_NOTICE_WORDS = (
    *("cookie", "subscri", "sign", "register ", "log in", "click", "tap here", " us on", "share "),
    *("javascript", "support our", "download", "may not be", "©", "(c)", "copyright", "ing by"),
    *("you agree", "you consent", "you accept", "reserved", "contributed to this", "newsletter"),
    *("privacy", "box", "blocker", "abonnee", "akkoord", "accepteer", "stem je", "stemt u"),
    *("schrijf", "meld", "klik", "volg ons", "deel dit", "niets uit", "voorbehouden", "nieuwsbrie"),
)
"""Every notice has one of these, and looking for them is much faster than the pattern."""
_REPORTED = re.compile(
    r"\b(?:said|says|told|wrote|reads?(?=[:,.])|stated|according to|zei|zegt|aldus|volgens"
    r"|schreef)\b"
)
_ADDRESSES_READER = re.compile(r"\b(?:your?|our|we|cookies|je|jouw|uw?|onze|wij)\b", re.IGNORECASE)
_LONGEST_TEASER = 200


def furniture(text: str, language: str) -> Iterator[Edit]:
    """The text has a paragraph a line by now."""
    in_teasers = False
    for match in re.finditer(r"\S(?:.*\S)?", text):
        line, is_short = match[0], len(match[0]) <= _LONGEST_TEASER
        if is_short and (teaser := _TEASER.match(line)):
            in_teasers = not teaser["title"].strip()  # A label alone heads a list.
            yield Edit(*match.span())
        elif in_teasers and is_short and (not is_closed(line) or line.endswith("?")):
            yield Edit(*match.span())
        else:
            in_teasers = False
            if len(line) <= _LONGEST_CREDIT and _CREDIT.fullmatch(line):
                yield Edit(*match.span())
            else:
                for start, end in _notices(line, language):
                    yield Edit(match.start() + start, match.start() + end)


def _notices(paragraph: str, language: str) -> Iterator[tuple[int, int]]:
    lower = paragraph.lower()
    if not any(word in lower for word in _NOTICE_WORDS):
        return
    in_quotation = after_notice = False
    for start, end in pairwise([*split_sentences(paragraph, language), len(paragraph)]):
        sentence = paragraph[start:end].strip()
        is_quoted = in_quotation or sentence.startswith(('"', "'")) or ', "' in sentence
        is_quoted = is_quoted or ': "' in sentence or bool(_REPORTED.search(sentence))
        in_quotation ^= sentence.count('"') % 2 == 1
        goes_on = after_notice and _ADDRESSES_READER.search(sentence)
        after_notice = not is_quoted and bool(goes_on or _NOTICE.search(sentence))
        if after_notice:
            yield start, end
