"""ECB+ (Cybulska and Vossen 2014, CC BY 3.0), from a folder or a zip."""

import csv
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

from evcoref.corpora.detokenize import detokenize
from evcoref.errors import InputError
from evcoref.files import decode, find_files, is_litter
from evcoref.schema.document import Argument, Document, Mention, Span, Split

SENTENCE_LIST = "ECBplus_coreference_sentences.csv"
DEV_TOPICS = {2, 5, 12, 18, 21, 23, 34, 35}
FIRST_TEST_TOPIC = 36

_ARTICLE = re.compile(r"(\d+)_(\d+)(ecb|ecbplus)\.xml")
_ROLES = {"HUMAN": "participant", "NON": "participant", "LOC": "place", "TIME": "time"}


def read(paths: Sequence[Path]) -> Iterator[Document]:
    """The articles that the sentence list names, with the mentions of the listed sentences."""
    files = _gather(paths)
    if SENTENCE_LIST not in files:
        raise InputError(
            f"{paths[0]}: {SENTENCE_LIST} is missing. It says which sentences are annotated: put "
            "it beside the ECB+ zip or folder."
        )
    for name, sentences in _listed_sentences(*files[SENTENCE_LIST]).items():
        if f"{name}.xml" not in files:
            raise InputError(
                f"{paths[0]}: {name}.xml is missing, though {SENTENCE_LIST} lists it. Use a "
                "complete copy of ECB+."
            )
        place, data = files[f"{name}.xml"]
        text = decode(data, place)
        try:
            yield _article(name, ElementTree.fromstring(text), sentences)
        except ElementTree.ParseError as error:
            raise InputError(f"{place}: broken XML ({error}). Restore the file.") from None
        except (KeyError, ValueError) as error:
            raise InputError(
                f"{place}: a token, sentence or attribute is missing or malformed ({error}). "
                "Restore the file."
            ) from None


def _gather(paths: Sequence[Path]) -> dict[str, tuple[str, bytes]]:
    """File name -> (place, content), at any depth of folders and zips."""
    beside = [path.parent / SENTENCE_LIST for path in paths]
    found = {}
    inside = find_files(paths, ".xml", ".zip", ".csv", quiet=True)
    for file in [*filter(Path.is_file, beside), *inside]:
        if file.suffix.lower() == ".zip":
            found.update(_unzip(file))
        elif _wanted(file.name):
            found[file.name] = str(file), file.read_bytes()
    return found


def _unzip(file: Path) -> dict[str, tuple[str, bytes]]:
    try:
        with zipfile.ZipFile(file) as archive:
            return {
                member.name: (f"{file}: {member}", archive.read(str(member)))
                for member in map(PurePosixPath, archive.namelist())
                if _wanted(member.name) and not is_litter(member.parts)
            }
    except zipfile.BadZipFile as error:
        raise InputError(f"{file}: a broken zip ({error}). Download it again.") from None


def _wanted(name: str) -> bool:
    return name == SENTENCE_LIST or bool(_ARTICLE.fullmatch(name))


def _listed_sentences(place: str, data: bytes) -> dict[str, set[int]]:
    listed = defaultdict(set)
    # Spreadsheets also save with semicolons or tabs. No field holds any separator.
    rows = csv.reader(io.StringIO(re.sub("[;\t]", ",", decode(data, place)), newline=None))
    for line, row in enumerate(rows, 1):
        cells = [cell.strip() for cell in row if cell.strip()][:3]
        if not cells or cells[0].lower() in ("topic", "sep="):
            continue
        if len(cells) != 3 or not cells[0].isdecimal() or not cells[2].isdecimal():
            raise InputError(f"{place}:{line}: expected topic, file and sentence: 1,10ecbplus,3.")
        listed[f"{cells[0]}_{cells[1]}"].add(int(cells[2]))
    return listed


def _article(name: str, root: ElementTree.Element, listed: set[int]) -> Document:
    text, sentences, tokens = _prose(root, listed)
    annotated = tuple(sentences[number] for number in sorted(listed))
    chains = _chains(name, root)
    mentions, entities = [], []
    for markable in root.iterfind("Markables/*"):
        anchors = sorted(int(anchor.attrib["t_id"]) for anchor in markable)
        if not anchors or anchors[0] not in tokens:
            continue
        start, end = tokens[anchors[0]][0], tokens[anchors[-1]][1]
        if not any(region.start <= start < region.end for region in annotated):
            continue
        if markable.tag.startswith(("ACTION", "NEG_ACTION")):
            key = markable.attrib["m_id"]
            pieces = _pieces(anchors, tokens)
            mention = Mention(
                id=f"m{key}",
                start=start,
                end=end,
                pieces=pieces if len(pieces) > 1 else (),
                cluster=chains.get(key, f"{name}:m{key}"),
                type=markable.tag.replace("ACTION_", "").replace("NEG_", "negated_").lower(),
            )
            mentions.append(mention.replace(trigger=mention.text_in(text)))
        elif role := _ROLES.get(markable.tag.split("_")[0]):
            entities.append(Argument(start=start, end=end, role=role))
    return Document(
        id=name,
        text=text,
        language="en",
        split=_split(int(name.split("_")[0])),
        mentions=tuple(sorted(mentions, key=lambda mention: (mention.start, mention.end))),
        sentences=tuple(sentences.values()),
        annotated=annotated,
        entities=tuple(sorted(entities, key=lambda entity: entity.start)),
    )


def _prose(
    root: ElementTree.Element, listed: set[int]
) -> tuple[str, dict[int, Span], dict[int, tuple[int, int]]]:
    """The text, a sentence a line, with the spans of its sentences and tokens by their numbers."""
    by_sentence = defaultdict(list)
    for token in root.iter("token"):
        by_sentence[int(token.attrib["sentence"])].append(token)
    text, sentences, tokens = "", {}, {}
    for number, elements in by_sentence.items():
        words = [(element.text or "").strip() for element in elements]
        # Only one of a topic's two stories has source URLs, so they would give the answer away.
        is_url = number == 0 and words[0].startswith(("http", "www"))
        if (is_url and number not in listed) or not any(words):
            continue
        line, spans = detokenize(words)
        sentences[number] = Span(start=len(text), end=len(text) + len(line))
        for element, (start, end) in zip(elements, spans, strict=True):
            tokens[int(element.attrib["t_id"])] = len(text) + start, len(text) + end
        text += line + "\n"
    return text.removesuffix("\n"), sentences, tokens


def _pieces(anchors: list[int], tokens: dict[int, tuple[int, int]]) -> tuple[Span, ...]:
    firsts = [anchor for anchor in anchors if anchor - 1 not in anchors]
    lasts = [anchor for anchor in anchors if anchor + 1 not in anchors]
    return tuple(
        Span(start=tokens[first][0], end=tokens[last][1])
        for first, last in zip(firsts, lasts, strict=True)
    )


def _chains(name: str, root: ElementTree.Element) -> dict[str, str]:
    """Markable id -> chain. Cross-document chains have corpus-wide ids; the rest are local."""
    return {
        source.attrib["m_id"]: relation.get("note") or f"{name}:r{relation.attrib['r_id']}"
        for relation in root.iterfind("Relations/*")
        for source in relation.iter("source")
    }


def _split(topic: int) -> Split:
    return "test" if topic >= FIRST_TEST_TOPIC else "dev" if topic in DEV_TOPICS else "train"
