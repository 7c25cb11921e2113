"""Training curves for `dvc plots`."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from dvclive import Live


class _FilesOnly(Live):
    def _init_dvc(self) -> None:
        """DVCLive would otherwise run `dvc init` in whatever git repository the user is in."""


def draw_curves(epochs: Iterable[Mapping[str, float]], folder: Path) -> None:
    """Write every epoch's figures again, so that a resumed run has whole curves."""
    with _FilesOnly(str(folder), save_dvc_exp=False, dvcyaml=None, report=None) as live:
        for epoch in epochs:
            for name, value in epoch.items():
                live.log_metric(name, value)
            live.next_step()
    Path(live.metrics_file).unlink()  # `dvc plots` would try to draw this summary too, and fail.
