"""`evcoref score`: a response against a key."""

import json
import re
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

import click

from evcoref.errors import InputError
from evcoref.files import read_text

if TYPE_CHECKING:
    from evcoref.metrics.coreference import Score, Scores
    from evcoref.metrics.documents import Match
    from evcoref.schema.document import Document, Scope

# A bracket before a tab is the first word of a CoNLL file. An empty file is JSONL of no documents.
JSON_START = re.compile(r"\s*(?:[{\[](?!\t)|\Z)")


@click.command()
@click.argument("key", type=click.Path(path_type=Path))
@click.argument("response", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, not a table.")
@click.option(
    "--scope",
    type=click.Choice(["document", "collection"]),
    help="Score chains within each document, or across documents. The default is collection for "
    "JSONL and document for CoNLL.",
)
@click.option(
    "--singletons/--no-singletons",
    default=True,
    show_default=True,
    help="Whether chains of one mention count.",
)
@click.option(
    "--match",
    type=click.Choice(["span", "start"]),
    default="span",
    show_default=True,
    help="Pair mentions by their whole span, or by start offset alone.",
)
def score(
    key: Path,
    response: Path,
    as_json: bool,
    scope: "Scope | None",
    singletons: bool,
    match: "Match",
) -> None:
    """Score the chains in RESPONSE against those in KEY.

    Each is a JSONL or CoNLL file, or - for standard input. Scores are in percent.

    \b
    evcoref resolve gold.jsonl --model model --scope collection | evcoref score gold.jsonl -
    """
    from evcoref.metrics.documents import align, score_aligned_chains, score_aligned_triggers

    keys, responses, scope = _read(key, response, scope)
    if not any(document.mentions for document in keys):
        raise InputError(f"{key}: the key has no mentions. Name the labelled file first.")
    try:
        aligned = align(keys, responses, match)
    except InputError as error:
        raise InputError(f"{response}: {error}") from None
    scores = score_aligned_chains(aligned, scope=scope, singletons=singletons)
    if as_json:
        click.echo(json.dumps(scores.as_dict()))
    else:
        counted = "counted" if singletons else "left out"
        click.echo(f"Scope: {scope}. Singletons {counted}. Mentions matched by {match}.\n")
        click.echo(_table(scores, score_aligned_triggers(aligned)))


def _read(
    key: Path, response: Path, scope: "Scope | None"
) -> "tuple[list[Document], list[Document], Scope]":
    from evcoref.corpora import conll, jsonl
    from evcoref.schema.document import parse_documents

    def documents(text: str, path: Path) -> "list[Document]":
        if JSON_START.match(text):
            return list(parse_documents(jsonl.records(BytesIO(text.encode()), str(path))))
        return conll.read_string(text, str(path), global_chains=across)

    # Each file is read once, so that it can be a pipe.
    ours, theirs = read_text(key), read_text(response)
    is_conll = [not JSON_START.match(text) for text in (ours, theirs)]
    scope = scope or ("document" if any(is_conll) else "collection")
    across = scope == "collection"
    if all(is_conll):
        return *conll.read_pair(ours, str(key), theirs, str(response), global_chains=across), scope
    return documents(ours, key), documents(theirs, response), scope


def _table(scores: "Scores", triggers: "Score") -> str:
    rows = {
        "Triggers": triggers,
        "MUC": scores.muc,
        "B3": scores.bcub,
        "CEAF-m": scores.ceafm,
        "CEAF-e": scores.ceafe,
        "BLANC": scores.blanc,
        "LEA": scores.lea,
    }
    return "\n".join(
        [
            f"{'':8}{'Recall':>11}{'Precision':>11}{'F1':>11}",
            *(f"{n:8}{s.recall:11.2f}{s.precision:11.2f}{s.f1:11.2f}" for n, s in rows.items()),
            f"{'CoNLL':8}{scores.conll:33.2f}",
            f"{'AVG':8}{scores.avg:33.2f}",
        ]
    )
