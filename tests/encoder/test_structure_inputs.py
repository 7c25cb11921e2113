"""Training makes no encoder with structure embeddings, but a stored bundle can have one."""

from dataclasses import replace

import pytest

from evcoref.encoder.encoding import DocumentEncoder
from evcoref.runtime.backend import Backend
from evcoref.runtime.bundle.parts import EncoderParts, EncoderSpec
from evcoref.schema.document import Document

TEXT = "A fire broke out.\n\nTwo people died.\n\nPolice arrested a man."


class ReachedError(Exception):
    pass


class StopsAtTheEncoder(Backend):
    def run(self, graph, arrays):
        raise ReachedError(arrays)


def test_a_stored_encoder_still_gets_the_discourse_positions_that_it_names(bundle):
    parts = EncoderParts.load(bundle / "encoder")
    spec = EncoderSpec.model_validate(parts.spec.model_dump() | {"depths": {"paragraph": 6}})
    encoder = DocumentEncoder(replace(parts, spec=spec), StopsAtTheEncoder())
    with pytest.raises(ReachedError) as reached:
        list(encoder.read([Document(id="d", text=TEXT, language="en")]))
    [inputs] = reached.value.args
    assert set(inputs) == {"input_ids", "attention_mask", "paragraph"}
    assert len(set(inputs["paragraph"][inputs["attention_mask"] > 0])) == 3
