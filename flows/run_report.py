"""The report of a retraining run: what it found and decided, as Markdown."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from evcoref.evaluation.gate import Measure
from evcoref.validation.drift import Drift


@dataclass
class Report:
    """Filled in as the run goes, so that one that fails still tells what it had found."""

    outcome: str = "failed"
    reason: str = ""
    challenger: int | None = None
    live: int | None = None
    """The live version when the run began, or when the challenger was compared."""
    drifts: Sequence[Drift] = ()
    measures: Sequence[Measure] = ()
    note: str = ""

    def markdown(self) -> str:
        # As code, for a reason may quote the corpus.
        reason = textwrap.indent(self.reason, "    ", lambda _: True)
        versions = f"Live before: {self.live or 'none'}. Challenger: {self.challenger or 'none'}."
        lines = [f"# {self.outcome.capitalize()}", "", reason, "", f"{versions} {self.note}"]
        if self.measures:
            lines += ["", "| F1 | Live | Challenger | Gain, at least |", "|---|--:|--:|--:|"]
            lines += [
                f"| {m.name} | {m.live:.1f} | {m.challenger:.1f} | {m.least_gain:+.1f} |"
                for m in self.measures
            ]
        if self.drifts:
            lines += ["", "| Drift | Measured | Limit |", "|---|--:|--:|"]
            lines += [
                f"| {d.measure} | {d.value:.2f} | {'too few' if d.limit is None else d.limit} |"
                for d in self.drifts
            ]
        return "\n".join(lines) + "\n"
