"""The wordings of page furniture, English first and then Dutch. Each row is one wording."""

import re


def _any_of(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


_TEASER_LABEL = _any_of(
    r"related(?: (?:articles?|stor(?:y|ies)|news|content|coverage|links?|topics|posts?))?",
    r"(?:read|see) (?:more|also|next)",
    r"also (?:read|see)",
    r"more (?:stories|news|on this(?: story| topic)?)",
    r"most (?:read|popular|viewed)",
    r"recommended(?: for you)?|you (?:may|might) also like",
    r"trending(?: now)?|don't miss",
    r"(?:lees|zie|bekijk|luister) (?:ook|meer|verder)",
    r"meer (?:lezen|nieuws|over dit onderwerp)",
    r"gerelateerde?(?: (?:artikelen|berichten|nieuws))?",
    r"meest gelezen",
)
TEASER = re.compile(rf"[\[(]?{_TEASER_LABEL} ?(?:[:|>]+|[-–—] |$)(?P<title>.*)", re.IGNORECASE)
"""The start of a line that points to another article, or that heads a list of those."""

_CAPITALISED = r"[A-ZÀ-Þ][\w.'-]*+"
_NAME = rf"{_CAPITALISED}(?: (?:(?:van|de[rn]?|te[rn]?|von|al) )*{_CAPITALISED}){{1,3}}"
_NAMES = rf"{_NAME}(?:(?:, | and | en | & ){_NAME}){{0,5}}"
_JOB = r" ?[,|/–—-] ?(?:[A-Z\d][\w.:,]*+ ?){1,8}(?:[a-z]++ ?){0,2}(?<!\.)"
_PUBLISHED = "published|updated|posted|modified|gepubliceerd|bijgewerkt"
_PART_OF_A_TIME = _any_of(
    r"\w+day|\w+dag",
    r"[a-z]{3,9}\.?(?=,? \d)",  # A month.
    r"[ap]\.?m\.?|[a-z]{1,2}t|utc",
    r"hours?|minutes?|ago|uur",
    r"[\d\W]",
)
CREDIT = re.compile(
    _any_of(
        rf"(?:(?:written |story )?by|(?:geschreven )?door):? (?-i:{_NAMES}(?:{_JOB})?)",
        rf"(?:first |last |laatst )?(?:{_PUBLISHED})(?: on| at| op)?:? (?=.*\d){_PART_OF_A_TIME}++",
        r"(?:(?:photo|image|picture|foto|beeld)(?: credit)?|tags): (?:\S++ ?){1,6}(?<!\.)",
        r"(?:source|bron): (?:\S++ ?){1,2}(?<!\.)",
        r"advertisement|sponsored(?: content)?|share",
        r"skip to (?:main )?content",
        r"(?:story|article) continues below.{0,20}",
        r"door onze (?:\w++ ?){1,5}",
        r"advertentie|delen",
        r"(?:artikel|tekst) gaat (?:verder|door) .{0,30}",
    ),
    re.IGNORECASE,
)
"""A whole line: a byline, a time stamp, a picture's credit or a button."""

_NOTICE_START = _any_of(
    r"(?:we(?: and our partners)?|(?:this|our) (?:web)?site)(?: also)? uses? (?:\w+ )?cookies",
    r"by (?:clicking|continuing|using|signing|subscribing)\b.{0,120}\byou (?:agree|consent|accept)",
    r"(?:accept|reject|manage) (?:all )?cookies\W*$",
    r"(?:please )?(?:subscribe|sign up|register|log in|sign in) (?:now|today|here|for|to|and)\b",
    r"(?:please )?(?:enable javascript|support our|download (?:our|the) (?:\w+ ){0,3}app)\b",
    r"(?:click|tap) here\b",
    r"(?:follow|like) us on\b|share (?:this|on)\b",
    r"already a subscriber",
    r"this (?:material|article|content|story) may not be",
    r"this (?:article|content|story) is (?:only )?(?:for|available to) subscribers",
    r"(?:copyright )?(?:©|\(c\) \d{4})|copyright \d{4}\b",
    r"(?:additional )?(?:reporting|editing|writing) by (?-i:[A-Z])",
    r"(?:wij|we|(?:deze|onze) (?:web)?site) (?:gebruik|plaats)\w+ (?:\w+ )?cookies",
    r"(?:wij|we|(?:deze|onze) (?:web)?site) ma\w+ gebruik van (?:\w+ )?cookies",
    r"door (?:op|verder|gebruik|je|u)\b.{0,120}\b(?:ga|gaat|stemt?|accepteert?) (?:je|u)\b",
    r"abonneer (?:je|u|nu)\b|word (?:nu )?abonnee|al abonnee\b",
    r"(?:schrijf|meld)t? (?:je|u) (?:\w+ )?(?:in|aan)\b",
    r"(?:klik hier|volg ons|deel dit)\b",
    r"download (?:onze|de) (?:[\w-]+ ){0,2}app\b",
    r"niets uit deze \w+ mag",
    r"dit artikel is (?:alleen|exclusief) voor abonnees",
)
_ONLY_IN_A_NOTICE = _any_of(
    r"(?:all rights reserved|alle rechten voorbehouden)\W*$",
    r"contributed to this (?:report|story|article)\W*$",
    r"(?:our|onze) (?:\w+ ){0,2}(?:newsletters?|nieuwsbrie(?:f|ven))\b",
    r"(?:our|onze) (?:\w+ ){0,2}(?:privacy|cookie) ?(?:policy|beleid|verklaring)\b",
    r"(?:to|in) (?:your|je|uw) (?:inbox|mailbox)\W*$",
    r"(?:your|je|uw) ad ?blocker\b",
    r"(?:your|je|uw) cookie[ -]?(?:settings|preferences|instellingen|voorkeuren)\b",
)
NOTICE = re.compile(rf"^\W{{0,2}}{_NOTICE_START}|\b{_ONLY_IN_A_NOTICE}", re.IGNORECASE)
"""A sentence in which the site speaks to its reader."""

NOTICE_WORDS = (
    *("cookie", "subscri", "sign", "register ", "log in", "click", "tap here", " us on", "share "),
    *("javascript", "support our", "download", "may not be", "©", "(c)", "copyright", "ing by"),
    *("you agree", "you consent", "you accept", "reserved", "contributed to this", "newsletter"),
    *("privacy", "box", "blocker", "abonnee", "akkoord", "accepteer", "stem je", "stemt u"),
    *("schrijf", "meld", "klik", "volg ons", "deel dit", "niets uit", "voorbehouden", "nieuwsbrie"),
)
"""Every notice has one of these, and looking for them is much faster than `NOTICE`."""

REPORTED = re.compile(
    r"\b(?:said|says|told|wrote|reads?(?=[:,.])|stated|according to)\b"
    r"|\b(?:zei|zegt|aldus|volgens|schreef)\b"
)
ADDRESSES_READER = re.compile(r"\b(?:your?|our|we|cookies|je|jouw|uw?|onze|wij)\b", re.IGNORECASE)
