import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from evcoref.encoder.model import TokenEncoder
from evcoref.encoder.windows import window_batches, window_inputs
from evcoref.text.tokens import SpecialIds
from evcoref.training.pretrained import load_transformer, load_vocabulary
from evcoref.training.torch_backend import TorchBackend


@pytest.mark.parametrize("family", ["bert", "roberta", "mpnet"])
def test_a_window_in_a_shared_row_has_the_states_that_the_model_gives_it_alone(tiny_model, family):
    transformer = load_transformer(transformers.AutoModel, tiny_model(family), False).eval()
    special = load_vocabulary(tiny_model(family), transformer, 32).special
    ids, windows = np.arange(20, 32), [range(0, 3), range(3, 5), range(5, 12)]
    inputs, places = window_inputs(
        {"input_ids": ids}, [windows[:2], [windows[2]], [range(1)]], special
    )
    states = TorchBackend({"": TokenEncoder(transformer).eval()}).run("", inputs)["states"]
    for window, row in zip(windows, (0, 0, 1), strict=True):
        own = torch.tensor([[special.first, *ids[window], special.separator]])
        alone = transformer(inputs_embeds=transformer.get_input_embeddings()(own))[0]
        expected = torch.nn.functional.layer_norm(alone[0, 1:-1], [32]).detach().numpy()
        assert states[row, np.isin(places[row], window), :32] == pytest.approx(expected, abs=1e-4)


@given(st.lists(st.integers(1, 126), max_size=80), st.booleans())
def test_every_token_is_read_once(lengths, shared):
    special = SpecialIds(first=0, separator=1, padding=2, unknown=3, mask=4, size=5)
    ends = np.cumsum(lengths, dtype=int)
    windows, ids = list(map(range, ends - lengths, ends)), 10 + np.arange(sum(lengths))
    seen = []
    for rows in window_batches(windows, 512, shared):
        inputs, places = window_inputs({"input_ids": ids}, rows, special)
        assert (inputs["input_ids"][places >= 0] == ids[places[places >= 0]]).all()
        assert inputs["input_ids"].size < 2 * (512 + 128)
        seen += places[places >= 0].tolist()
    assert sorted(seen) == list(range(sum(lengths)))


def test_windows_that_can_fill_their_rows_need_no_padding():
    # With their two special tokens: 50 = 30 + 20 = 25 + 15 + 10.
    windows = [range(size - 2) for size in (10, 30, 50, 15, 20, 25)]
    [rows] = window_batches(windows, 512, True)
    assert [sum(len(window) + 2 for window in row) for row in rows] == [50, 50, 50]
