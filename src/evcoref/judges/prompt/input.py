"""A mention pair as a prompt.

Prompts are put together from token ids, never from strings. So the templates' length is known
before the context is chosen, and nothing in a user's text can become a marker or a mask.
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
from evcoref.judges.prompt.templates import LEARNABLE, MASKS, Template, template_for
from evcoref.judges.sides import Article, PairSide
from evcoref.text.tokens import Vocabulary

# The flags in the input `events`. An event's embedding pools one occurrence of its trigger, FIRST
# or SECOND, and the two markers around it. COPY is any other occurrence of a trigger. Graphs that
# were trained without pooling the markers ignore their flags.
FIRST, SECOND, COPY, FIRST_MARKER, SECOND_MARKER = 1, 2, 4, 8, 16
_TRIGGER_FLAGS, _MARKER_FLAGS = (FIRST, SECOND), (FIRST_MARKER, SECOND_MARKER)

_LEAST_CONTEXT = 8
"""In tokens."""


class Token(NamedTuple):
    id: int
    mask: int = 0
    """For a mask token, 1 + the index of its task in MASKS."""
    event: int = 0
    """Its flags in `events`."""


class _Frame(NamedTuple):
    """The parts of a prompt that are not the documents' text."""

    before: list[Token]
    after: list[Token]
    anchors: list[list[Token]]
    """For each event, the sentence that follows its own."""


class PromptBuilder:
    """Builds the inputs `input_ids`, `masks` and `events`. `side` is 0 for the first mention of a
    pair, and 1 for the second."""

    def __init__(
        self, params: PromptParams, vocabulary: Vocabulary, template: Template | None = None
    ) -> None:
        self._params, self._vocabulary = params, vocabulary
        self._template = template or template_for(params)
        self._literal = cache(self._tokenize)
        special = vocabulary.special
        self._slots = {name: [Token(special.size + n)] for n, name in enumerate(LEARNABLE)}
        self._slots |= {name: [Token(special.mask, mask=n)] for n, name in enumerate(MASKS, 1)}
        # Templates repeat a trigger up to three times, so a clause-long one is repeated in part.
        self._trigger_limit = max(2, params.max_length // 40)
        self._argument_limit = params.max_length // 12
        self._check_length()

    def __call__(self, first: PairSide, second: PairSide) -> Row:
        events = first, second
        triggers = [e.article.tokens.ids[e.trigger[: self._trigger_limit]].tolist() for e in events]
        frame = self._frame(triggers, self._argument_clauses(events))
        budget = self._params.max_length - self._overhead(frame)
        special = self._vocabulary.special

        text: list[Token] = []
        for article, context in choose_context(first, second, budget).items():
            if text:
                text.append(Token(special.separator))
            text += self._marked_text(article, context, events, frame.anchors)
        tokens = [
            Token(special.first),
            *frame.before,
            *text,
            *frame.after,
            Token(special.separator),
        ]
        ids, masks, flags = zip(*tokens, strict=True)
        return {"input_ids": ids, "masks": masks, "events": flags}

    def _check_length(self) -> None:
        """The longest triggers and arguments must leave room for some context."""
        trigger, clause = [0] * self._trigger_limit, [Token(0)] * self._argument_limit
        needed = self._overhead(self._frame([trigger, trigger], [clause, clause])) + _LEAST_CONTEXT
        if needed > self._params.max_length:
            raise ConfigError(
                f"judge.prompt.max_length is {self._params.max_length}, but with this tokenizer "
                f"the {self._params.kind} prompt alone can take {needed} tokens. Raise it."
            )

    def _frame(self, triggers: Sequence[list[int]], clauses: Sequence[list[Token]]) -> _Frame:
        """The templates, filled in with each event's trigger ids and argument clause."""

        def marked_trigger(side: int, pooled: bool) -> list[Token]:
            start, end = self._markers(side, pooled)
            flag = _TRIGGER_FLAGS[side] if pooled else COPY
            return [start, *(Token(id, event=flag) for id in triggers[side]), end]

        anchors: list[list[Token]] = [[], []]
        if self._template.anchors:
            for side, type_mask in enumerate(("first_type", "second_type")):
                slots = {"event": marked_trigger(side, pooled=True), "type": self._slots[type_mask]}
                opening = self._fill(templates.ANCHOR, slots)
                anchors[side] = [*opening, *clauses[side], *self._literal(".")]
        slots = self._slots | {
            "first": marked_trigger(0, pooled=False),
            "second": marked_trigger(1, pooled=False),
        }
        before, after = self._template.before, self._template.after
        return _Frame(self._fill(before, slots), self._fill(after, slots), anchors)

    def _overhead(self, frame: _Frame) -> int:
        """How many of a prompt's tokens are not context."""
        special_tokens = 3  # The first, a separator at the end, and one between two documents.
        markers = 4 if self._template.markers else 0
        anchors = sum(map(len, frame.anchors))
        return len(frame.before) + len(frame.after) + anchors + special_tokens + markers

    def _marked_text(
        self,
        article: Article,
        context: list[int],
        events: tuple[PairSide, PairSide],
        anchors: list[list[Token]],
    ) -> list[Token]:
        """The tokens of `article` at the indices `context`, with markers and anchors put in."""
        # By token index: the markers before it, the markers after it, and the anchors after those.
        start_markers: dict[int, list[Token]] = defaultdict(list)
        end_markers: dict[int, list[Token]] = defaultdict(list)
        anchors_after: dict[int, list[Token]] = defaultdict(list)
        flags: dict[int, int] = defaultdict(int)
        pooled = not self._template.anchors  # Otherwise the trigger in the anchor is pooled.
        for side, event in enumerate(events):
            if event.article is not article:
                continue
            trigger = sorted(set(event.trigger).intersection(context))
            for index in trigger:
                flags[index] |= _TRIGGER_FLAGS[side] if pooled else COPY
            if self._template.markers:
                start, end = self._markers(side, pooled)
                start_markers[trigger[0]].append(start)
                end_markers[trigger[-1]].insert(0, end)  # The markers of a shared trigger nest.
            sentence_end = own_sentences(event).stop
            anchors_after[max(index for index in context if index < sentence_end)] += anchors[side]

        text: list[Token] = []
        for index, id in zip(context, article.tokens.ids[context].tolist(), strict=True):
            text += start_markers.get(index, ())
            text.append(Token(id, event=flags.get(index, 0)))
            text += end_markers.get(index, ())
            text += anchors_after.get(index, ())
        return text

    def _argument_clauses(self, events: tuple[PairSide, PairSide]) -> list[list[Token]]:
        """For each event, " with ... as participants at ...", as far as it has such arguments."""
        clauses: list[list[Token]] = [[], []]
        if self._params.arguments == "none" or not self._template.anchors:
            return clauses
        wording = {"participant": templates.ANCHOR_PARTICIPANTS, "place": templates.ANCHOR_PLACES}
        for role, (opening, closing) in wording.items():
            phrases = [_argument_phrases(event, role) for event in events]
            if self._params.arguments == "balanced" and not all(phrases):
                continue
            for clause, own_phrases in zip(clauses, phrases, strict=True):
                room = self._argument_limit - len(clause) - len(self._literal(opening + closing))
                if listed := self._comma_list(own_phrases, room):
                    clause += [*self._literal(opening), *listed, *self._literal(closing)]
        return clauses

    def _comma_list(self, phrases: Sequence[str], room: int) -> list[Token]:
        """Those of `phrases` that fit whole in `room` tokens."""
        listed: list[Token] = []
        for phrase in phrases:
            tokens = self._tokenize(f", {phrase}" if listed else f" {phrase}")
            if len(listed) + len(tokens) <= room:
                listed += tokens
        return listed

    def _fill(self, template: str, slots: dict[str, list[Token]]) -> list[Token]:
        tokens: list[Token] = []
        for literal, slot, _, _ in Formatter().parse(template):
            tokens += self._literal(literal.rstrip())
            if slot:
                tokens += slots[slot]
        return tokens

    def _markers(self, side: int, pooled: bool) -> tuple[Token, Token]:
        """The tokens that go before and after a trigger."""
        [start], [end] = self._slots[f"E{side + 1}S"], self._slots[f"E{side + 1}E"]
        flag = _MARKER_FLAGS[side] if pooled else 0
        return Token(start.id, event=flag), Token(end.id, event=flag)

    def _tokenize(self, text: str) -> list[Token]:
        return [Token(id) for id in self._vocabulary.encode(text)]


def _argument_phrases(event: PairSide, role: str) -> list[str]:
    """The distinct texts of the event's arguments in `role`."""
    text = event.article.tokens.text
    arguments = [a for a in with_plain_roles(event.cleaned.arguments) if a.role == role]
    phrases = (" ".join(text[a.start : a.end].split()) for a in arguments)
    return list(dict.fromkeys(phrases))
