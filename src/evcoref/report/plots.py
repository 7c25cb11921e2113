"""The points and axes of line plots. The template draws them as SVG, in the page's own colours."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evcoref.schema.document import Scope

Point = tuple[float, float]

_STEPS = 0.1, 0.2, 1, 2, 5, 10, 20, 25


@dataclass(frozen=True)
class Axis:
    label: str
    ticks: list[float]

    @classmethod
    def around(cls, label: str, values: Iterable[float]) -> "Axis":
        """An axis that spans `values` in at most six round steps."""
        ordered = sorted(values)
        low, high = ordered[0], ordered[-1]
        step = next(s for s in _STEPS if math.ceil(high / s) - math.floor(low / s) <= 6)
        last = max(1, math.ceil(high / step))
        first = min(last - 1, math.floor(low / step))
        return cls(label, [round(n * step, 1) for n in range(first, last + 1)])

    def share(self, value: float) -> float:
        """From 0 at the first tick to 1 at the last."""
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


class Plot:
    """Named lines and named single points, on axes with the labels `x` and `y`."""

    def __init__(
        self, x: str, y: str, lines: Mapping[str, Sequence[Point]], dots: Mapping[str, Point]
    ) -> None:
        points = [*dots.values(), *(point for line in lines.values() for point in line)]
        xs, ys = zip(*points, strict=True)
        self.x, self.y = Axis.around(x, xs), Axis.around(y, ys)
        self.lines, self.dots = lines, dots


def threshold_plots(
    rows: Sequence[Mapping[str, Any]], scope: Scope, threshold: float, dev: Mapping[str, Any]
) -> list[Plot]:
    """`rows` are those of thresholds.json, and `dev` is the scope's part of scores.json."""
    recall, precision = f"{scope}_recall", f"{scope}_precision"
    model, baseline = dev["model"]["singletons"], dev["same_lemma"]["singletons"]
    chosen = f"Chosen, {threshold:g}"
    names = {"CoNLL F1": scope, "Precision": precision, "Recall": recall}
    return [
        Plot(
            "Recall",
            "Precision",
            {"Every threshold": [(row[recall], row[precision]) for row in rows]},
            {chosen: _mean(model), "Same lemma": _mean(baseline)},
        ),
        Plot(
            "Threshold",
            "Score",
            {name: [(row["threshold"], row[key]) for row in rows] for name, key in names.items()},
            {chosen: (threshold, model["conll"])},
        ),
    ]


def _mean(scores: Mapping[str, Any]) -> Point:
    """The mean recall and the mean precision of the three CoNLL metrics."""
    metrics = [scores[name] for name in ("muc", "bcub", "ceafe")]
    return sum(m["recall"] for m in metrics) / 3, sum(m["precision"] for m in metrics) / 3
