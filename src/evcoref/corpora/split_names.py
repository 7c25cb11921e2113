"""The split that a file's name states."""

import re
from pathlib import Path

from evcoref.errors import InputError

_SPLITS = {"train": "train", "dev": "dev", "valid": "dev", "test": "test"}


def split_in_name(file: Path) -> str | None:
    words = re.findall(rf"(?<![a-z])({'|'.join(_SPLITS)})", file.name.lower())
    named = sorted({_SPLITS[word] for word in words})
    if len(named) > 1:
        raise InputError(f"{file}: its name says {' and '.join(named)}. Set the option `split`.")
    return named[0] if named else None
