"""The page of `evcoref show` on large inputs: `python -m benchmarks.page CORPUS.jsonl`."""

import re
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from playwright.sync_api import Page, sync_playwright

from benchmarks.measuring import seconds
from evcoref import Document, Mention, show
from evcoref.corpora import jsonl
from evcoref.evaluation.comparison import markdown_table

_PAINTED = "() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
_STEPS = {
    "Opening a story": "document.querySelector('#list .row').click()",
    "Selecting an event": "document.querySelector('article mark').click()",
    "Searching": "Object.assign(document.querySelector('#search'), {value: 'police said'})"
    ".dispatchEvent(new Event('input'))",
}


def crowded(name: str, text: str) -> Document:
    """A mention at every seventh word, in one chain with the others of that word."""
    words = list(re.finditer(r"\w+", text))[::7]
    mentions = (
        Mention(id=str(n), start=word.start(), end=word.end(), cluster=word[0])
        for n, word in enumerate(words)
    )
    return Document(id=name, text=text, mentions=tuple(mentions))


def _perform(tab: Page, script: str) -> None:
    tab.evaluate(script)
    tab.evaluate(_PAINTED)


def measure(documents: Sequence[Document], tab: Page, file: Path) -> list[str]:
    writing = seconds(lambda: file.write_text(show(documents).html, encoding="utf-8"))
    opening = seconds(lambda: (tab.goto(file.as_uri()), tab.evaluate(_PAINTED)))
    steps = [seconds(partial(_perform, tab, script)) for script in _STEPS.values()]
    mentions = sum(len(document.mentions or ()) for document in documents)
    size = f"{file.stat().st_size / 1e6:.1f} MB"
    return [
        f"{mentions:,}",
        size,
        f"{writing:.1f}",
        f"{opening:.1f}",
        *(f"{step:.2f}" for step in steps),
    ]


@click.command()
@click.argument("corpus", type=Path)
def main(corpus: Path) -> None:
    given = list(jsonl.read([corpus]))
    long = "\n\n".join(document.text for document in given)[:200_000]
    inputs = {
        f"{len(given)} articles": given,
        "The same, crowded": [crowded(document.id, document.text) for document in given],
        f"One article of {len(long):,} characters, crowded": [crowded("long", long)],
    }
    lines = [["Input", "Mentions", "Page", "`evcoref.show`", "Opening it", *_STEPS]]
    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, documents in inputs.items():
            with browser.new_page(offline=True) as tab:
                lines.append([name, *measure(documents, tab, Path(folder, "page.html"))])
    click.echo(markdown_table(lines))


if __name__ == "__main__":
    main()
