"""Resolved documents as one page, for a browser or a notebook."""

import html
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from evcoref.corpora import articles
from evcoref.errors import InputError
from evcoref.files import write_text
from evcoref.report.gold import Comparison
from evcoref.report.rendering import render_page
from evcoref.report.viewer_data import viewer_data
from evcoref.schema.document import Document, Scope, as_documents

# They run as one script, in this order.
_SCRIPTS = (
    "elements.js",
    "dates.js",
    "focus.js",
    "paging.js",
    "tables.js",
    "search.js",
    "rows.js",
    "cards.js",
    "list.js",
    "story.js",
    "event.js",
    "article.js",
    "reader.js",
    "tooltip.js",
    "address.js",
    "view.js",
    "controls.js",
    "keys.js",
)

Source = str | Path | Document | Iterable[Any]


@dataclass(frozen=True)
class Page:
    summary: str
    html: str = field(repr=False)
    height: int = field(repr=False)

    def save(self, path: str | Path) -> None:
        write_text(Path(path).expanduser(), self.html)

    def _repr_html_(self) -> str:
        """In a frame that shares no styles, ids or storage with the notebook."""
        return (
            f'<iframe sandbox="allow-scripts" title="{self.summary}" width="100%" '
            f'height="{self.height:d}" style="border: 1px solid #8884; box-sizing: border-box" '
            f'srcdoc="{html.escape(self.html)}"></iframe>'
        )


def show(
    documents: Source,
    gold: Source | None = None,
    *,
    scope: Scope | None = None,
    title: str = "Events",
    height: int = 560,
) -> Page:
    """A page of resolved documents, their dicts or their JSONL file.

    A notebook shows it, `height` pixels high. With `gold` it marks the mistakes. Links between
    documents are compared if both sides have some, unless `scope` says otherwise.
    """
    given = _documents(documents)
    if given and all(document.mentions is None for document in given):
        raise InputError(
            f"document {given[0].id!r} has no `mentions`, so there is nothing to show. Resolve the "
            "articles first, and show the result."
        )
    comparison = None if gold is None else Comparison(given, _documents(gold), scope)
    data = viewer_data(given, comparison)
    missed = comparison.counts["missed trigger"] if comparison else 0
    counts = {
        ("article", "articles"): len(given),
        ("story", "stories"): len(data["stories"]),
        ("event", "events"): len(data["events"]) - missed,
        ("mention", "mentions"): len(data["mentions"]) - missed,
    }
    summary = ", ".join(f"{n:,} {one if n == 1 else many}" for (one, many), n in counts.items())
    page = render_page("viewer", _SCRIPTS, title=title, summary=summary, gold=comparison, data=data)
    return Page(summary, page, height)


def _documents(source: Source) -> list[Document]:
    if isinstance(source, str | Path):
        return list(articles.read([Path(source).expanduser()]))
    return as_documents(source)
