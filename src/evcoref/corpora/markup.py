"""Markdown with inline event marks, one story a file. See docs/formats/markup.md."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast, get_args

from evcoref.arguments.roles import ROLES
from evcoref.errors import InputError
from evcoref.files import find_files, read_text
from evcoref.schema.document import (
    STATUSES,
    Argument,
    Document,
    Mention,
    Span,
    Split,
    Status,
    parse_documents,
)
from evcoref.text.structure import find_blocks

SETTINGS = ("article", "language", "split", "date", "provenance")

_TOKEN = re.compile(
    r"\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|(?P<opening>[\[{])"
    r"|(?:\|(?P<label>[^|\[\]{}\\]*))?(?P<closing>[\]}])"
    r"|(?P<space>\s+)"
    r"|\w+|."
)
_EVENT = re.compile(
    rf"(?P<event>(?P<type>\w[\w.-]*)(?P<chain>:[\w.-]+)?)(?: (?P<status>{'|'.join(STATUSES)}))?"
)
_FORMS = {"[": "[trigger|type:chain]", "{": "{phrase|role trigger}"}


@dataclass
class _Article:
    settings: dict[str, str]
    place: str
    lines: list[tuple[str, str]] = field(default_factory=list)
    """Each line's text, and its place as `file:line`."""


@dataclass
class _Mark:
    """A bracketed phrase, with its offsets in the clean text."""

    bracket: str
    place: str
    start: int
    end: int = 0
    label: str = ""


def read(paths: Sequence[Path]) -> Iterator[Document]:
    files = [file for file in find_files(paths, ".md") if file.name.lower() != "readme.md"]
    if paths and not files:
        raise InputError(f"{paths[0]}: a README.md is passed over. Give a story another name.")
    return parse_documents(record for file in files for record in _records(file))


def _records(file: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    articles = _articles(file)
    # Article ids are unique in a corpus. File names, across folders, are not.
    story = articles[0].settings["article"]
    return ((article.place, _document(article, story)) for article in articles)


def _articles(file: Path) -> list[_Article]:
    defaults: dict[str, str] = {}
    articles: list[_Article] = []
    for number, raw in enumerate(re.split(r"\r\n?|\n", read_text(file)), 1):
        line, place = " ".join(raw.split()), f"{file}:{number}"
        if line.startswith("@"):
            key, value = _setting(line, place)
            if key == "article":
                articles.append(_Article(dict(defaults), place))
            elif articles and articles[-1].lines:
                raise InputError(f"{place}: @{key} follows text. Put it right under its @article.")
            (articles[-1].settings if articles else defaults)[key] = value
        elif line and not articles:
            raise InputError(f"{place}: text outside an article. Put `@article ID` above it.")
        elif line or (articles and articles[-1].lines):
            articles[-1].lines.append((line, place))
    if not articles:
        raise InputError(f"{file}:1: holds no article. Start each one with `@article ID`.")
    return articles


def _setting(line: str, place: str) -> tuple[str, str]:
    key, _, value = line[1:].partition(" ")
    if key not in SETTINGS:
        raise InputError(
            f"{place}: unknown setting @{key}. Choose from: {', '.join(SETTINGS)}; or write \\@ "
            "if the line is text."
        )
    if not value:
        raise InputError(f"{place}: @{key} has no value. Write one after it.")
    if key == "split" and value not in get_args(Split):
        raise InputError(f"{place}: unknown split {value!r}. Choose from: train, dev, test.")
    return key, value


def _document(article: _Article, story: str) -> dict[str, Any]:
    settings = dict(article.settings)
    name = settings.pop("article")
    source = "\n".join(line for line, _ in article.lines)
    # The `file:line` of each character of `source`, for error messages.
    places = [place for line, place in article.lines for _ in range(len(line) + 1)]

    texts, blocks, marks, start = [], [], [], 0
    for block in find_blocks(source, markdown=True):
        text, block_marks = _strip_marks(source, block, places, start)
        texts.append(text)
        marks.append(block_marks)
        blocks.append(block.replace(start=start, end=start + len(text)))
        start += len(text) + 2
    if not texts:
        raise InputError(f"{article.place}: article {name!r} has no text. Add some or remove it.")

    text = "\n\n".join(texts)
    mentions = []
    events = [event for block_marks in marks for event in _events(block_marks, text)]
    for n, (label, pieces, arguments) in enumerate(events, 1):
        mentions.append(
            Mention(
                id=f"m{n}",
                start=pieces[0].start,
                end=pieces[-1].end,
                trigger=" ".join(text[piece.start : piece.end] for piece in pieces),
                pieces=tuple(pieces) if len(pieces) > 1 else (),
                type=label["type"],
                cluster=f"{story}/{label['event']}" if label["chain"] else f"{name}/m{n}",
                arguments=tuple(arguments),
            ).with_status(cast(Status | None, label["status"]))
        )
    return {"id": name, "text": text, "blocks": blocks, "mentions": mentions, **settings}


def _strip_marks(
    source: str, block: Span, places: list[str], offset: int
) -> tuple[str, list[_Mark]]:
    """A block's clean text, which is to stand at `offset`, and its marks in order of opening."""
    text: list[str] = []
    marks: list[_Mark] = []
    unclosed: list[_Mark] = []
    for token in _TOKEN.finditer(source, block.start, block.end):
        place = places[token.start()]
        if token["opening"]:
            marks.append(_Mark(token["opening"], place, offset + len(text)))
            unclosed.append(marks[-1])
        elif closing := token["closing"]:
            bracket = "[" if closing == "]" else "{"
            if not unclosed or not (token["label"] or "").strip():
                raise InputError(
                    f"{place}: {closing} ends no labelled mark. Write {_FORMS[bracket]}, or "
                    f"\\{bracket} and \\{closing} for the characters themselves."
                )
            if unclosed[-1].bracket != bracket:
                break
            mark = unclosed.pop()
            mark.label, mark.end = token["label"].strip(), offset + len(text)
            phrase = "".join(text[mark.start - offset :])
            if phrase.startswith(" "):
                mark.start += 1
            if phrase.endswith(" "):
                mark.end -= 1
            if mark.start >= mark.end:
                raise InputError(f"{place}: a mark holds no text. Write {_FORMS[bracket]}.")
        elif not token["space"]:
            text += token["escaped"] or token[0]
        elif text and text[-1] != " ":
            text.append(" ")
    if unclosed:
        mark = unclosed[-1]
        raise InputError(
            f"{mark.place}: {mark.bracket} is not closed. Write {_FORMS[mark.bracket]} within one "
            f"paragraph, or \\{mark.bracket} for the character itself."
        )
    return "".join(text).rstrip(), marks


_Event = tuple[re.Match[str], list[Span], list[Argument]]


def _events(marks: list[_Mark], text: str) -> Iterator[_Event]:
    """The events of one block, each with its label, its pieces and its arguments."""
    events: list[_Event] = []
    by_word: dict[str, list[_Event]] = defaultdict(list)
    links = []
    for mark in marks:
        if mark.bracket == "{" or mark.label.startswith("+"):
            links.append(mark)
        elif label := _EVENT.fullmatch(mark.label):
            events.append((label, [Span(start=mark.start, end=mark.end)], []))
            by_word[text[mark.start : mark.end].split()[0].casefold()].append(events[-1])
        else:
            raise InputError(
                f"{mark.place}: {mark.label!r} is no event label. Write `type` or `type:chain`, "
                f"in letters, digits, dots and hyphens, and then any of: {', '.join(STATUSES)}."
            )
    for mark in links:
        if mark.bracket == "[":
            _, pieces, _ = _referent(mark.label[1:].strip(), by_word, mark.place)
            pieces.append(Span(start=mark.start, end=mark.end))
            continue
        for role, word in _roles(mark):
            _, _, arguments = _referent(word, by_word, mark.place)
            arguments.append(Argument(start=mark.start, end=mark.end, role=role))
    for label, pieces, arguments in events:
        yield label, sorted(pieces, key=lambda piece: piece.start), arguments


def _roles(mark: _Mark) -> Iterator[tuple[str, str]]:
    """Each role in an argument's label, with the reference to its trigger."""
    for link in mark.label.split(";"):
        role, *words = link.split() or [""]
        if role not in ROLES or not words:
            raise InputError(
                f"{mark.place}: {link.strip()!r} is no argument label. Write a role "
                f"({', '.join(ROLES)}), then the first word of each trigger that it belongs to."
            )
        yield from ((role, word) for word in words)


def _referent(reference: str, by_word: dict[str, list[_Event]], place: str) -> _Event:
    """The event that `word` or `word#2` names by its trigger's first word."""
    numbered = re.fullmatch(r"(.+)#(\d{1,6})", reference)
    word, number = numbered.groups() if numbered else (reference, None)
    found = by_word.get(word.casefold(), [])
    if not number and len(found) > 1:
        raise InputError(
            f"{place}: {len(found)} triggers in this paragraph start with {word!r}. Say which: "
            f"{word}#1 is the first."
        )
    if not 1 <= int(number or 1) <= len(found):
        raise InputError(
            f"{place}: this paragraph has no trigger {reference!r}. Name one by its first word; "
            f"here they are: {', '.join(by_word) or 'none'}."
        )
    return found[int(number or 1) - 1]
