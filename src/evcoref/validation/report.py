"""The outcomes in words: a Markdown page, and the lines of an error message."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from evcoref.validation.run import Outcome
from evcoref.validation.tables import Row

COUNTS = ("documents", "annotated_sentences", "mentions", "chains", "singletons", "arguments")

_LONGEST = 120
_ROLES_SHOWN = 10
# What marks up, or makes a link, inside a line. An underscore inside a word does neither.
_MARKUP = re.compile(r"[\\`*\[\]~|$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.IGNORECASE)


def page(parts: Sequence[Row], outcomes: Sequence[Outcome], roles: Counter[str]) -> str:
    splits = [row for row in parts if row["source"] is None]
    failures = [outcome for outcome in outcomes if outcome.failed]
    verdict = f"failed {len(failures)} of {len(outcomes)} checks" if failures else "passed"
    lines = [f"# Corpus validation: {verdict}", "", *_counts(splits)]
    if by_source := [row for row in parts if row["source"] is not None]:
        lines += ["", "## By source", "", *_table(by_source)]
    for outcome in failures:
        lines += ["", f"## Failed: {outcome.check.title}", "", f"{_extent(outcome)}:", ""]
        lines += [f"- {_escape(offender)}" for offender in _offenders(outcome)]
        lines += ["", outcome.check.remedy]
    if roles:
        lines += ["", "## Warning: unknown argument roles", "", _escape(role_warning(roles))]
    lines += ["", "## Checks", "", "| Check | Result |", "|---|---|"]
    lines += [f"| {outcome.check.title} | {_result(outcome)} |" for outcome in outcomes]
    return "\n".join(lines) + "\n"


def complaint(outcome: Outcome) -> str:
    lines = [*_offenders(outcome), outcome.check.remedy]
    return "\n    ".join([f"  Failed: {outcome.check.title}. {_extent(outcome)}:", *lines])


def role_warning(roles: Counter[str]) -> str:
    named = [f"{_short(repr(role))} ({n:,})" for role, n in roles.most_common(_ROLES_SHOWN)]
    if len(roles) > _ROLES_SHOWN:
        named.append(f"and {len(roles) - _ROLES_SHOWN:,} more")
    return (
        f"Training passes over arguments with an unknown role, {roles.total():,} in all: "
        f"{', '.join(named)}. To use them, rename the roles to participant, place or time."
    )


def _table(parts: Sequence[Row]) -> Iterator[str]:
    yield _line("Split", *(name.replace("_", " ").capitalize() for name in COUNTS))
    yield "|---|" + "--:|" * len(COUNTS)
    for row in parts:
        counts = ("-" if row[name] is None else f"{row[name]:,}" for name in COUNTS)
        yield _line(_escape(row["part"]), *counts)


def _counts(splits: Sequence[Row]) -> Iterator[str]:
    yield from _table(splits)
    unchained = {row["split"]: row["documents"] - row["chained_documents"] for row in splits}
    if listed := ", ".join(f"{n:,} in {split}" for split, n in unchained.items() if n):
        yield f"\nDocuments with no `cluster`, left out of chains and label balance: {listed}."


def _line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _result(outcome: Outcome) -> str:
    if outcome.failed:
        return f"**failed** ({outcome.failed:,})"
    return "passed" if outcome.checked else "does not apply"


def _extent(outcome: Outcome) -> str:
    shown = len(outcome.offenders)
    return f"{outcome.failed:,} found" + (f", the first {shown}" if shown < outcome.failed else "")


def _offenders(outcome: Outcome) -> Iterator[str]:
    for row in outcome.offenders:
        yield outcome.check.offender.format_map({key: _short(cell) for key, cell in row.items()})


def _short(cell: object) -> object:
    if isinstance(cell, str) and len(cell) > _LONGEST:
        return f"{cell[: _LONGEST // 2]}…{cell[-_LONGEST // 2 :]}"
    return cell


def _escape(line: str) -> str:
    """For one line that starts with words of our own."""
    return html.escape(_MARKUP.sub(r"\\\g<0>", line), quote=False)
