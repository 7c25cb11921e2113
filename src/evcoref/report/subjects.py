"""The names that run through the headlines of many stories.

A story is one incident, so a pandemic or a president is spread over many, and none need rank high.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from statistics import fmean, mode
from typing import NamedTuple

from evcoref.events.articles import without_site_name
from evcoref.schema.stories import Story

_MOST = 10
_LEAST_HEADLINES, _LEAST_STORIES = 3, 2
_LONGEST = 3
"""In words."""
_LEAD = 150
"""In an article without a headline, so many of its first characters stand in."""
_LEAST_CAPITALISED = 0.9
"""Of a name's uses in the texts. "President" and "Court" are often in lower case."""
_MOST_CONTINUED = 0.7
"""Of a name's uses. "South" nearly always starts a longer one."""
_MOST_WIDESPREAD = 1 / 3
"""A name in the text of a greater share of the stories, such as the home country, says little."""
_FEW_STORIES = 5
"""So many are never too widespread."""
_WHOLE_NAME = 0.75
"""If "Hong Kong" has this share of the headlines that "Kong" has, it takes that word's place."""

_WORD_OR_MARK = re.compile(r"(?:\w\.){2,}|\w+(?:-\w+)*|\S")
_HOST = re.compile(r"//([^/]*)")

Words = tuple[str, ...]
"""In lower case, and with "U.S." as "us"."""


class _Use(NamedTuple):
    words: Words
    spelling: str
    is_continued: bool
    """By another word with a capital."""


class Subject(NamedTuple):
    name: str
    headlines: int


def subjects(stories: Sequence[Story], texts: Mapping[str, str]) -> list[Subject]:
    """The most frequent first. `texts` are by document id."""
    headlines = _shared_phrases(stories, texts)
    names = _names(headlines, stories, texts)
    parts = {
        part
        for name in names
        for part in (name[1:], name[:-1])
        if headlines[name] >= _WHOLE_NAME * headlines[part]
    }
    chosen: list[Words] = []
    for name in sorted(names.keys() - parts, key=lambda name: (-headlines[name], name)):
        if len(chosen) < _MOST and all(set(name).isdisjoint(other) for other in chosen):
            chosen.append(name)
    return [Subject(names[name], headlines[name]) for name in chosen]


def _shared_phrases(stories: Sequence[Story], texts: Mapping[str, str]) -> Counter[Words]:
    """The number of headlines for each phrase that several stories have in theirs."""
    in_headlines, in_stories = Counter[Words](), Counter[Words]()
    for story in stories:
        own = Counter[Words]()
        for source in story.articles:
            headline = without_site_name(source.title or texts[source.document][:_LEAD])
            host = _HOST.search(source.url or "")
            publisher = host[1].casefold().split(".") if host else []
            own.update({use.words for use in _uses(headline) if use.words[0] not in publisher})
        in_headlines.update(own)
        in_stories.update(own.keys())
    return Counter(
        {
            words: count
            for words, count in in_headlines.items()
            if count >= _LEAST_HEADLINES and in_stories[words] >= _LEAST_STORIES
        }
    )


def _names(
    phrases: Collection[Words], stories: Sequence[Story], texts: Mapping[str, str]
) -> dict[Words, str]:
    """The usual spelling of those that are names. A Headline In Title Case cannot show that."""
    uses: dict[Words, list[_Use]] = defaultdict(list)
    in_stories = Counter[Words]()
    for story in stories:
        in_texts = (use for source in story.articles for use in _uses(texts[source.document]))
        own = [use for use in in_texts if use.words in phrases]
        in_stories.update({use.words for use in own})
        for use in own:
            uses[use.words].append(use)
    most_stories = max(_MOST_WIDESPREAD * len(stories), _FEW_STORIES)
    return {
        words: mode(use.spelling for use in own)
        for words, own in uses.items()
        if in_stories[words] <= most_stories and _is_name(own)
    }


def _is_name(uses: Sequence[_Use]) -> bool:
    capitalised = fmean(all(word[0].isupper() for word in use.spelling.split()) for use in uses)
    continued = fmean(use.is_continued for use in uses)
    return capitalised >= _LEAST_CAPITALISED and continued <= _MOST_CONTINUED


def _uses(text: str) -> Iterator[_Use]:
    """Every run of a few words."""
    written = _WORD_OR_MARK.findall(text)
    plain = tuple(word.casefold().replace(".", "") for word in written)
    for start in range(len(written)):
        for end in range(start + 1, min(start + _LONGEST, len(written)) + 1):
            is_continued = end < len(written) and written[end][0].isupper()
            yield _Use(plain[start:end], " ".join(written[start:end]), is_continued)
