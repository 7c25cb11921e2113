"""The LDC releases behind TAC KBP 2015 to 2017, split as in CorefPrompt (Xu et al. 2023)."""

import logging
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from evcoref.corpora import rich_ere
from evcoref.errors import InputError
from evcoref.files import read_text
from evcoref.schema.document import Document, Split

log = logging.getLogger(__name__)


class Part(NamedTuple):
    """One folder of annotation files in an LDC release."""

    release: str
    folder: str
    split: Split
    quotes_annotated: bool


# A document in two parts is read from the earlier. So a test document never trains, and Rich ERE
# wins over the 2015 hoppers, which have no arguments.
PARTS = (
    Part("LDC2017E54", "data/eng/nw/ere", "test", False),
    Part("LDC2017E54", "data/eng/df/ere", "test", False),
    Part("LDC2015E29", "data/ere/mpdfxml", "train", True),
    Part("LDC2015E68", "data/ere", "train", True),
    Part("LDC2017E02", "data/2016/eval/eng/nw/ere", "train", False),
    Part("LDC2017E02", "data/2016/eval/eng/df/ere", "train", False),
    Part("LDC2017E02", "data/2015/training/event_hopper", "train", True),
    Part("LDC2017E02", "data/2015/eval/hopper", "train", True),
)
PAPER_SIZES = {"train": 735, "dev": 82, "test": 167}


def read(paths: Sequence[Path], *, dev_ids: Path | None = None) -> Iterator[Document]:
    """`paths` hold the releases. A relative `dev_ids` is in the first of them."""
    files = _distinct_files(_releases(paths))
    splits = {name: part.split for part, names in files.items() for name in names}
    training = {name for name, split in splits.items() if split == "train"}
    dev = (
        _read_dev_ids(paths[0] / dev_ids, training, splits)
        if dev_ids
        else _hold_out_a_tenth(training)
    )
    splits.update(dict.fromkeys(dev, "dev"))
    sizes = Counter[str](splits.values())
    if sizes != PAPER_SIZES:
        log.warning(
            "%s: train, dev and test have %d, %d and %d documents; the paper has %d, %d and %d.",
            paths[0],
            *(sizes[split] for split in PAPER_SIZES),
            *PAPER_SIZES.values(),
        )
    for part, names in files.items():
        for document in rich_ere.read([*names.values()], quotes_annotated=part.quotes_annotated):
            yield document.replace(split=splits[document.id])


def _releases(paths: Sequence[Path]) -> dict[str, Path]:
    """Each release's folder, by catalogue number. It may have a longer name, or be nested."""
    for path in paths:
        if not path.is_dir():
            raise InputError(f"{path}: not a folder. Name the folder that holds the LDC releases.")
    folders = {
        data.parent.absolute()
        for path in paths
        for pattern in ("data", "*/data", "[Ll][Dd][Cc]*/*/data")
        for data in path.glob(pattern)
    }
    found, missing = {}, []
    for release in sorted({part.release for part in PARTS}):
        matches = sorted(f for f in folders if re.match(rf"{release}(?!\d)", f.name, re.IGNORECASE))
        if len(matches) > 1:
            raise InputError(f"{matches[0]} and {matches[1]} are both {release}. Move one away.")
        if matches:
            found[release] = matches[0]
        else:
            missing.append(next(f"{p.release}/{p.folder}" for p in PARTS if p.release == release))
    if missing:
        raise InputError(
            f"{', '.join(map(str, paths))}: missing LDC release. Expected {' and '.join(missing)}. "
            "Unpack each release there, in a folder whose name starts with its catalogue number."
        )
    return found


def _distinct_files(releases: dict[str, Path]) -> dict[Part, dict[str, Path]]:
    """Each part's annotation files by document id, without those that an earlier part has."""
    files: dict[Part, dict[str, Path]] = {}
    first: dict[str, Path] = {}
    for part in PARTS:
        folder = releases[part.release] / part.folder
        if not folder.is_dir():
            raise InputError(
                f"{releases[part.release]}: expected the folder {part.folder}. Use a complete copy "
                f"of the latest version of {part.release}."
            )
        files[part] = {}
        for name, file in rich_ere.annotation_files([folder]).items():
            if name in first:
                log.warning("document %r occurs twice: using %s, not %s.", name, first[name], file)
            else:
                first[name] = files[part][name] = file
    return files


def _read_dev_ids(file: Path, training: Collection[str], known: Collection[str]) -> list[str]:
    lines = enumerate(read_text(file).splitlines(), 1)
    listed = {line.strip(): number for number, line in lines if line.strip()}
    if not listed:
        raise InputError(f"{file}: lists no document. Write one dev document id a line.")
    absent = [name for name in listed if name not in training]
    if absent:
        cause = "is a test document" if absent[0] in known else "is in no release"
        raise InputError(
            f"{file}:{listed[absent[0]]}: dev id {absent[0]!r} {cause} ({len(absent)} of "
            f"{len(listed)} ids are not training documents). Write one id a line: the name of a "
            "training annotation file without its ending."
        )
    return list(listed)


def _hold_out_a_tenth(training: Iterable[str]) -> list[str]:
    # By digest, because names sort by genre and date.
    ranked = sorted(training, key=lambda name: sha256(name.encode()).digest())
    dev = ranked[: max(1, round(len(ranked) / 10))]
    log.warning(
        "no dev_ids: holding out %d of %d training documents. This is not the paper's split; for "
        "that, set dev_ids to the authors' list of 82 ids.",
        len(dev),
        len(ranked),
    )
    return dev
