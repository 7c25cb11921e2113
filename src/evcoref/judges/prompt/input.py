"""A mention pair as a prompt.

Prompts are put together from token ids, never from strings. So the templates are paid for before
the context and cannot be cut off, and nothing in a user's text can become a marker or a mask.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from string import Formatter
from typing import NamedTuple

from evcoref.arguments.roles import with_plain_roles
from evcoref.config import PromptParams
from evcoref.encoder.batching import Row
from evcoref.errors import ConfigError
from evcoref.judges.prompt import templates
from evcoref.judges.prompt.context import choose_context, own_sentences
from evcoref.judges.prompt.templates import LEARNABLE, MASKS, template_for
from evcoref.judges.sides import PairSide
from evcoref.text.tokens import Vocabulary

# The values of `events`. FIRST and SECOND, which add up on a shared token, are the tokens that
# the event embeddings pool. COPY is any other occurrence of a trigger.
FIRST, SECOND, COPY = 1, 2, 4

_LEAST_CONTEXT = 8


class Token(NamedTuple):
    id: int
    mask: int = 0
    """1 + the index in MASKS."""
    event: int = 0


class PromptBuilder:
    def __init__(self, params: PromptParams, vocabulary: Vocabulary) -> None:
        self._params, self._vocabulary = params, vocabulary
        self._template = template_for(params)
        self._literal = cache(self._words)
        special = vocabulary.special
        self._slots = {name: [Token(special.size + n)] for n, name in enumerate(LEARNABLE)}
        self._slots |= {name: [Token(special.mask, mask=n)] for n, name in enumerate(MASKS, 1)}
        # Templates repeat a trigger up to three times, so a clause-long one is repeated in part.
        self._trigger_limit = max(2, params.max_length // 40)
        self._argument_limit = params.max_length // 12
        frame = self._frame(
            [[0] * self._trigger_limit] * 2, [[Token(0)] * self._argument_limit] * 2
        )
        if (least := self._overhead(*frame) + _LEAST_CONTEXT) > params.max_length:
            raise ConfigError(
                f"judge.prompt.max_length is {params.max_length}, but with this tokenizer the "
                f"{params.kind} prompt alone can take {least} tokens. Raise it."
            )

    def __call__(self, first: PairSide, second: PairSide) -> Row:
        events = first, second
        triggers = [e.article.tokens.ids[e.trigger[: self._trigger_limit]].tolist() for e in events]
        before, after, anchors = self._frame(triggers, self._arguments(events))
        budget = self._params.max_length - self._overhead(before, after, anchors)
        special = self._vocabulary.special
        tokens = [Token(special.first), *before, *self._text(events, anchors, budget), *after]
        ids, masks, marks = zip(*tokens, Token(special.separator), strict=True)
        return {"input_ids": ids, "masks": masks, "events": marks}

    def _frame(
        self, triggers: Sequence[list[int]], arguments: Sequence[list[Token]]
    ) -> tuple[list[Token], list[Token], list[list[Token]]]:
        """The templates before and after the text, and the two anchors."""

        def marked(side: int, event: int) -> list[Token]:
            start, end = self._markers(side)
            return [*start, *(Token(id, event=event) for id in triggers[side]), *end]

        slots = self._slots | {"first": marked(0, COPY), "second": marked(1, COPY)}
        anchors: list[list[Token]] = [[], []]
        if self._template.anchors:
            for side, (event, kind) in enumerate([(FIRST, "first_type"), (SECOND, "second_type")]):
                own = {"event": marked(side, event), "type": slots[kind]}
                anchors[side] = self._fill(templates.ANCHOR, own) + arguments[side]
                anchors[side] += self._literal(".")
        template = self._template
        return self._fill(template.before, slots), self._fill(template.after, slots), anchors

    def _overhead(self, before: list[Token], after: list[Token], anchors: list[list[Token]]) -> int:
        # The first token, a separator at the end and one between documents, and four markers.
        return len(before) + len(after) + sum(map(len, anchors)) + 3 + 4 * self._template.markers

    def _text(
        self, events: tuple[PairSide, PairSide], anchors: list[list[Token]], budget: int
    ) -> list[Token]:
        text: list[Token] = []
        for article, kept in choose_context(*events, budget).items():
            # What goes before a token, right after it, and after that.
            opening, closing, following = (defaultdict[int, list[Token]](list) for _ in range(3))
            marks: dict[int, int] = defaultdict(int)
            for side, event in enumerate(events):
                if event.article is not article:
                    continue
                trigger = sorted(set(event.trigger).intersection(kept))
                for token in trigger:
                    marks[token] |= COPY if self._template.anchors else (FIRST, SECOND)[side]
                if self._template.markers:
                    start, end = self._markers(side)
                    opening[trigger[0]] += start
                    closing[trigger[-1]][:0] = end
                stop = own_sentences(event).stop
                following[max(token for token in kept if token < stop)] += anchors[side]
            if text:
                text.append(Token(self._vocabulary.special.separator))
            for token, id in zip(kept, article.tokens.ids[kept].tolist(), strict=True):
                text += opening.get(token, ())
                text.append(Token(id, event=marks.get(token, 0)))
                text += [*closing.get(token, ()), *following.get(token, ())]
        return text

    def _arguments(self, events: tuple[PairSide, PairSide]) -> list[list[Token]]:
        """For each event, " with ... as participants at ...", as far as it has them."""
        clauses: list[list[Token]] = [[], []]
        if self._params.arguments == "none" or not self._template.anchors:
            return clauses
        wording = {"participant": templates.ANCHOR_PARTICIPANTS, "place": templates.ANCHOR_PLACES}
        for role, (opening, closing) in wording.items():
            phrases = [_phrases(event, role) for event in events]
            if self._params.arguments == "balanced" and not all(phrases):
                continue
            for clause, own in zip(clauses, phrases, strict=True):
                room = self._argument_limit - len(clause) - len(self._literal(opening + closing))
                listed: list[Token] = []
                for phrase in own:
                    more = self._words(f", {phrase}" if listed else f" {phrase}")
                    listed += more if len(listed) + len(more) <= room else ()
                if listed:
                    clause += [*self._literal(opening), *listed, *self._literal(closing)]
        return clauses

    def _fill(self, template: str, slots: dict[str, list[Token]]) -> list[Token]:
        tokens: list[Token] = []
        for literal, slot, _, _ in Formatter().parse(template):
            tokens += self._literal(literal.rstrip())
            tokens += slots[slot] if slot else ()
        return tokens

    def _markers(self, side: int) -> tuple[list[Token], list[Token]]:
        return self._slots[f"E{side + 1}S"], self._slots[f"E{side + 1}E"]

    def _words(self, text: str) -> list[Token]:
        return [Token(id) for id in self._vocabulary.encode(text)]


def _phrases(event: PairSide, role: str) -> list[str]:
    text = event.article.tokens.text
    arguments = [a for a in with_plain_roles(event.cleaned.arguments) if a.role == role]
    return list(dict.fromkeys(" ".join(text[a.start : a.end].split()) for a in arguments))
