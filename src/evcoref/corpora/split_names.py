"""The split that a file's name states."""

import re
from pathlib import Path

from evcoref.errors import InputError
from evcoref.files import is_litter

_SPLITS = {"train": "train", "dev": "dev", "valid": "dev", "test": "test"}


def split_in_name(file: Path) -> str | None:
    named = _named(file.name)
    if len(named) > 1:
        raise InputError(f"{file}: its name says {' and '.join(named)}. Set the option `split`.")
    return named[0] if named else None


def splits_in_folder(folder: Path) -> dict[Path, str]:
    """The files or folders in it with their splits, if each names one and they name several.
    So `train.jsonl` beside `test.jsonl` counts, and `train-crash.jsonl` among other news does not.
    """
    entries = sorted(folder.iterdir()) if folder.is_dir() else []
    named = {
        entry: _named(entry.name)
        for entry in entries
        if not is_litter([entry.name]) and entry.stem.lower() not in ("readme", "license")
    }
    splits = {entry: names[0] for entry, names in named.items() if len(names) == 1}
    return splits if len(splits) == len(named) and len(set(splits.values())) > 1 else {}


def _named(name: str) -> list[str]:
    words = re.findall(rf"(?<![a-z])({'|'.join(_SPLITS)})", name.lower())
    return sorted({_SPLITS[word] for word in words})
