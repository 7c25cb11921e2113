"""Whether Triton gives the chains that the command line does:
`python -m benchmarks.served MODEL CORPUS.jsonl`."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

from evcoref.corpora import jsonl
from evcoref.evaluation.comparison import markdown_table
from evcoref.serving.server import serve


@click.command()
@click.argument("model", type=Path)
@click.argument("corpus", type=Path)
def main(model: Path, corpus: Path) -> None:
    """Resolve CORPUS's test split both ways. Fails unless the outputs are the same bytes."""
    test = [document for document in jsonl.read([corpus]) if document.split == "test"]
    inputs = {"given": test, "detected": [document.replace(mentions=None) for document in test]}
    lines = [["Mentions", "Scope", "Same bytes", "Time of --server / --model"]]
    with tempfile.TemporaryDirectory() as folder, serve(model) as server:
        file = Path(folder) / "test.jsonl"
        for mentions, scope in [
            ("given", "document"),
            ("given", "collection"),
            ("detected", "collection"),
        ]:
            jsonl.write(file, inputs[mentions])
            local, local_time = _resolve(file, scope, "--model", str(model))
            served, served_time = _resolve(file, scope, "--server", server.address)
            lines.append([mentions, scope, str(local == served), f"{served_time / local_time:.2f}"])
    click.echo(markdown_table(lines))
    sys.exit(any(line[2] == "False" for line in lines))


def _resolve(file: Path, scope: str, *where: str) -> tuple[bytes, float]:
    start = time.perf_counter()
    command = [sys.executable, "-m", "evcoref", "resolve", str(file), "--scope", scope, *where]
    return subprocess.check_output(command), time.perf_counter() - start


if __name__ == "__main__":
    main()
