"""Rendering the templates. A page embeds its styles and scripts, and may load nothing else."""

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from pydantic_core import to_json

_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=select_autoescape(),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
# A browser's JSON has no NaN.
_TEMPLATES.policies["json.dumps_function"] = lambda data, **_: to_json(
    data, inf_nan_mode="null"
).decode()


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)


def render_page(name: str, scripts: Sequence[str] = (), **values: Any) -> str:
    style, script = _joined(["page.css", f"{name}.css"]), _joined(scripts)
    policy = (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return render(f"{name}.html", style=style, script=script, policy=policy, **values)


def _joined(names: Sequence[str]) -> str:
    return "\n".join((files(__package__) / "static" / name).read_text("utf-8") for name in names)


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
