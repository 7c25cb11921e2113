"""Which files of an export to read, and the id and split of each."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

from evcoref.corpora.webanno.tree import TYPE_SYSTEM, File
from evcoref.errors import InputError
from evcoref.schema.document import Split

log = logging.getLogger(__name__)

CURATED, UNTOUCHED = "CURATION_USER", "INITIAL_CAS"
_STAGES = ("annotation", "curation")
_OTHER_FOLDERS = ("source", "guideline", "kb", "log", "META-INF")
_SETTINGS = re.compile(r"exportedproject\d*\.json")
_ENDINGS = re.compile(r"(?<=.)(\.(txt|md|html?|pdf|xml|conllu?|tsv|xmi|json))+$", re.IGNORECASE)

_Folder = tuple[str, ...]


class Source(NamedTuple):
    file: File
    name: str | None
    """The source document's name, where the layout of a project gives it."""
    split: str | None
    type_system: File | None

    def id(self, title: str | None) -> str:
        """A CAS can be named after its annotator, with the source's file name as its title."""
        named = title if title and _ENDINGS.search(title) else self.file.name
        return _ENDINGS.sub("", self.name or named)


def sources(files: Sequence[File], annotators: Sequence[str]) -> Iterator[Source]:
    type_systems = {f.parts[:-1]: f for f in files if f.name.lower() == TYPE_SYSTEM}
    files = [file for file in files if not file.name.lower().endswith(TYPE_SYSTEM)]
    projects = {root for file in files for root in _projects_around(file)}

    def source(file: File, name: str | None, folders_end: int) -> Source:
        folders = (part.lower() for part in reversed(file.parts[file.top : folders_end]))
        above = (file.parts[:n] for n in reversed(range(len(file.parts))))
        return Source(
            file,
            name,
            split=next((folder for folder in folders if folder in get_args(Split)), None),
            type_system=next((type_systems[f] for f in above if f in type_systems), None),
        )

    versions: dict[tuple[_Folder, str], list[File]] = defaultdict(list)
    for file in files:
        n = max((n for n in range(len(file.parts)) if file.parts[:n] in projects), default=0)
        inside = file.parts[n:] if n else (file.name,)
        if len(inside) > 2 and inside[0] in _STAGES:
            versions[file.parts[:n], inside[1]].append(file)
        elif inside[0] not in _OTHER_FOLDERS and not _SETTINGS.fullmatch(file.name):
            yield source(file, None, -1)

    known = sorted({_annotator(file) for found in versions.values() for file in found})
    if unknown := [name for name in annotators if name not in known]:
        raise InputError(
            f"{files[0].place if files else 'the export'}: no annotator {unknown[0]!r} in this "
            f"export. Set `annotator` to one of: {', '.join(known) or 'none, as it is no project'}."
        )
    for (root, name), found in versions.items():
        yield from (source(file, name, len(root)) for file in _choose(name, found, annotators))


def _projects_around(file: File) -> Iterator[_Folder]:
    """A folder named `annotation` is not proof enough: it may just hold folders of documents."""
    if _SETTINGS.fullmatch(file.name):
        yield file.parts[:-1]
    for n, part in enumerate(file.parts[:-2]):
        if part in _STAGES and _ENDINGS.search(file.parts[n + 1]):
            yield file.parts[:n]
    if _annotator(file) in (CURATED, UNTOUCHED):
        stages = [n for n, part in enumerate(file.parts[:-2]) if part in _STAGES]
        yield from (file.parts[:n] for n in stages[-1:])


def _choose(name: str, files: list[File], annotators: Sequence[str]) -> list[File]:
    present = sorted({_annotator(file) for file in files})
    wanted = [who for who in (CURATED, *annotators) if who in present][:1]
    wanted = wanted or [who for who in present if who != UNTOUCHED]
    if len(wanted) > 1:
        raise InputError(
            f"{files[0].place}: document {name!r} is not curated and has several annotators. "
            f"Curate it, or name one in the option `annotator`: {', '.join(wanted)}."
        )
    if not wanted:
        log.warning(
            "%s: passed over, as nobody opened this document. If it was imported with its "
            "annotations, add %s to the option `annotator`.",
            files[0].place,
            UNTOUCHED,
        )
    return [file for file in files if _annotator(file) in wanted]


def _annotator(file: File) -> str:
    return file.name.rpartition(".")[0]
