"""Reading parameters from YAML."""

from pathlib import Path
from typing import Any

import yaml

from evcoref.config import Params, parse_params
from evcoref.errors import ConfigError
from evcoref.files import read_text


def read_params(file: Path) -> Params:
    """From a file with one profile's sections, or from the profile that its `profile` names."""
    data = read_yaml(file)
    if "profile" not in data:
        return parse_params(data, str(file))
    check_profile(data["profile"], data, file)
    return parse_params(data[data["profile"]], f"{file}: {data['profile']}")


def read_yaml(file: Path) -> dict[str, Any]:
    try:
        data = yaml.safe_load(read_text(file)) or {}
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{file}:{mark.line + 1}" if mark else file
        raise ConfigError(
            f"{place}: not valid YAML ({getattr(error, 'problem', error)}). Write `key: value`, "
            "and indent with ordinary spaces."
        ) from None
    if not isinstance(data, dict):
        raise ConfigError(f"{file}: expected sections such as `encoder:`. See docs/parameters.md.")
    return data


def check_profile(name: str, data: dict[str, Any], file: Path) -> None:
    profiles = [key for key, value in data.items() if isinstance(value, dict)]
    if name not in profiles:
        raise ConfigError(f"{file} has no profile {name!r}. Choose from: {', '.join(profiles)}.")
