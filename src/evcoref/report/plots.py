"""The points and axes of line plots. The template draws them as SVG, in the page's own colours."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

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
    rows: Sequence[Mapping[str, Any]],
    scope: Scope,
    threshold: float,
    baselines: Sequence[Mapping[str, Any]],
) -> list[Plot]:
    """`rows` are those of thresholds.json. `baselines` has the baseline's scores on each source of
    dev, with gold mentions."""
    recall, precision = f"{scope}_recall", f"{scope}_precision"

    def at_threshold(key: str) -> float:
        """A threshold that the parameters fix may lie between two rows."""
        thresholds, values = ([row[name] for row in rows] for name in ("threshold", key))
        return float(np.interp(threshold, thresholds, values))

    chosen = f"Chosen, {threshold:g}"
    names = {"CoNLL F1": scope, "Precision": precision, "Recall": recall}
    return [
        Plot(
            "Recall",
            "Precision",
            {"Every threshold": [(row[recall], row[precision]) for row in rows]},
            {
                chosen: (at_threshold(recall), at_threshold(precision)),
                "Same lemma, gold mentions": _mean(baselines),
            },
        ),
        Plot(
            "Threshold",
            "Score",
            {name: [(row["threshold"], row[key]) for row in rows] for name, key in names.items()},
            {chosen: (threshold, at_threshold(scope))},
        ),
    ]


def _mean(results: Sequence[Mapping[str, Any]]) -> Point:
    """The mean recall and the mean precision of the three CoNLL metrics."""
    metrics = [scores[name] for scores in results for name in ("muc", "bcub", "ceafe")]
    return fmean(m["recall"] for m in metrics), fmean(m["precision"] for m in metrics)
