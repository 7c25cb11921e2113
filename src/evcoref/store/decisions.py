"""A person's decisions that mentions are, or are not, the same event.

A decision names its mentions by their place in the text, so it outlasts the ids and the model.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from sqlalchemy import Connection, select

from evcoref.schema.document import Mention
from evcoref.store.matching import Correction, match_mentions
from evcoref.store.tables import decisions, take_numbers

Verdict = Literal["link", "separate"]


class Anchor(NamedTuple):
    """A mention that a decision is about."""

    article: int
    mention: Mention

    def index_among(self, mentions: Sequence[Mention]) -> int | None:
        """Which of its article's mentions it is. None if the present model finds none there."""
        return next(iter(match_mentions([self.mention], mentions)), None)


@dataclass(frozen=True)
class Decision:
    """`link` keeps all its mentions in one event. `separate` keeps its two sides apart."""

    verdict: Verdict
    sides: tuple[Sequence[Anchor], Sequence[Anchor]]

    @property
    def articles(self) -> set[int]:
        return {anchor.article for side in self.sides for anchor in side}


def write_decision(connection: Connection, decision: Decision) -> None:
    [number] = take_numbers(connection, "decision")
    anchors = [(side, anchor) for side, own in enumerate(decision.sides) for anchor in own]
    rows = [
        {
            "decision": number,
            "position": position,
            "verdict": decision.verdict,
            "side": side,
            "article": anchor.article,
            "mention": _place_as_json(anchor.mention),
        }
        for position, (side, anchor) in enumerate(anchors)
    ]
    connection.execute(decisions.insert(), rows)


def read_decisions(connection: Connection, articles: Iterable[int] | None = None) -> list[Decision]:
    """The oldest first: all of them, or what they say about some `articles`."""
    query = select(decisions).order_by(decisions.c.decision, decisions.c.position)
    if articles is not None:
        query = query.where(decisions.c.article.in_(articles))
    found = []
    for (_, verdict), rows in groupby(connection.execute(query), lambda r: (r.decision, r.verdict)):
        sides: tuple[list[Anchor], list[Anchor]] = [], []
        for row in rows:
            sides[row.side].append(Anchor(row.article, Mention.model_validate_json(row.mention)))
        found.append(Decision(verdict, sides))
    return found


def follow_correction(connection: Connection, article: int, correction: Correction) -> None:
    """Move the article's anchors with its text. One whose words are gone is forgotten."""
    for row in connection.execute(select(decisions).where(decisions.c.article == article)).all():
        own = (decisions.c.decision == row.decision) & (decisions.c.position == row.position)
        if moved := correction.moved(Mention.model_validate_json(row.mention)):
            connection.execute(decisions.update().where(own).values(mention=_place_as_json(moved)))
        else:
            connection.execute(decisions.delete().where(own))


def _place_as_json(mention: Mention) -> str:
    return mention.model_dump_json(include={"id", "start", "end", "pieces"})
