"""A named comparison: variants of one profile, and their scores as a table."""

import copy
import statistics
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from evcoref.config import Section


class Row(Section):
    set: dict[str, Any] = {}
    """Dotted parameter name -> value."""
    paper: dict[str, int | float] = {}


class Comparison(Section):
    profile: str
    stage: Literal["evaluate", "undersample"] = "evaluate"
    set: dict[str, Any] = {}
    seeds: tuple[int, ...] = ()
    """Each row's judge is trained once with each."""
    columns: dict[str, str]
    rows: dict[str, Row]

    def runs(self, row: str) -> list[dict[str, Any]]:
        """The parameter changes of each experiment of `row`."""
        changes = self.set | self.rows[row].set
        return [changes | {"judge.seed": seed} for seed in self.seeds] or [changes]

    def table(self, results: Mapping[str, Sequence[Any]]) -> str:
        """Markdown, from the scores of each row's runs."""
        published = [c for c in self.columns if any(c in row.paper for row in self.rows.values())]
        lines = [["", *self.columns, *(f"Paper's {column}" for column in published)]]
        for name, row in self.rows.items():
            ours = [
                _cell([_at(path, run) for run in results[name]]) for path in self.columns.values()
            ]
            lines.append([name, *ours, *(str(row.paper.get(c, "")) for c in published)])
        return markdown_table(lines)


def changed(profile: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of a profile's sections, with dotted names set to new values."""
    result = copy.deepcopy(dict(profile))
    for name, value in changes.items():
        *path, last = name.split(".")
        section = result
        for key in path:
            section[key] = section = section.get(key) or {}
        section[last] = value
    return result


def markdown_table(lines: Sequence[Sequence[str]]) -> str:
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]

    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(map(str.ljust, cells, widths)) + " |"

    return "\n".join(map(line, [lines[0], ["-" * width for width in widths], *lines[1:]]))


def _cell(values: Sequence[float]) -> str:
    if len(values) > 1:
        return f"{statistics.mean(values):.1f} ± {statistics.stdev(values):.1f}"
    return str(round(values[0], 1))


def _at(path: str, scores: Any) -> float:
    for key in path.split("."):
        scores = scores[list(scores)[-1] if key == "*" else key]
    return scores
