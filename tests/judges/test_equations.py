"""Equations 2 to 11 of Xu, Li and Zhu 2023, on cases small enough to work out on paper."""

import math

import pytest
import torch
import transformers
from torch import tensor

from evcoref.config import JudgeParams
from evcoref.encoder.batching import stack_rows
from evcoref.encoder.tags import IGNORED
from evcoref.judges.prompt.labels import pair_labels
from evcoref.judges.prompt.loss import joint_loss, mask_triggers
from evcoref.judges.prompt.matching import EventPooling, Matching
from evcoref.judges.prompt.model import LabelWords, PromptJudge, PromptRecipe
from evcoref.judges.registry import row_builder
from evcoref.judges.sides import Article, PairSide
from evcoref.runtime.bundle.parts import JudgeParts, JudgeSpec
from evcoref.schema.document import Mention
from evcoref.training.losses import circle_loss
from evcoref.training.pretrained import load_vocabulary
from evcoref.training.torch_backend import tensors
from tests.builders.documents import marked, word_vocabulary


def test_2_a_label_word_starts_as_the_mean_of_its_description():
    table = torch.zeros(8, 2)
    table[5:] = tensor([[1.0, 2], [3, 6], [7, 7]])
    words = LabelWords(["arrest-jail", "die"], table, word_vocabulary("arrest jail die"))
    assert words.weight.tolist() == [[2, 4], [7, 7]]


def test_3_and_4_attention_pools_only_the_triggers_tokens():
    pooling = EventPooling(2)
    pooling.weight.weight.data = tensor([[math.log(3), 0]])
    states = tensor([[[9.0, 9], [1, 0], [0, 4], [5, 6], [8, 8]]])
    # Weights e^ln3 : e^0 = 3/4 : 1/4. The last token is a copy of a trigger.
    pooled = pooling(states, tensor([[0, 1, 1, 2, 4]]))
    assert pooled.flatten().tolist() == pytest.approx([0.75, 1, 5, 6])


def test_3_and_4_attention_also_pools_the_markers_around_that_trigger():
    pooling = EventPooling(1)
    pooling.weight.weight.data.zero_()
    states = tensor([[[1.0], [2], [6], [99], [10], [20], [60]]])
    assert pooling(states, tensor([[8, 1, 8, 0, 16, 2, 16]])).flatten().tolist() == pytest.approx(
        [3, 30]
    )


def test_5_matching_is_the_product_and_a_cosine_for_each_perspective():
    matching = Matching(hidden=2, size=2, perspectives=2, rank=2)
    matching.project.weight.data, matching.project.bias.data = torch.eye(2), torch.zeros(2)
    matching.left.data, matching.right.data = tensor([[1.0, 1], [2, 1]]), torch.eye(2)
    # cos((3, 4), (4, -3)) = 0; cos((6, 4), (8, -3)) = 36 / sqrt(52 * 73).
    found = matching(tensor([[[3.0, 4], [4, -3]]]))
    assert found[0].tolist() == pytest.approx([12, -12, 0, 36 / math.sqrt(52 * 73)], abs=1e-6)


def judge_and_inputs(folder, **params):
    pretrained = transformers.AutoModelForMaskedLM.from_pretrained(folder)
    params = JudgeParams(model=folder, **params)
    vocabulary = load_vocabulary(folder, pretrained.base_model, 192)
    parts = JudgeParts(JudgeSpec(special=vocabulary.special, prompt=params.prompt), vocabulary)
    document = marked("A bomb <went off>. The <blast> killed two.")
    article = Article(document, "en", vocabulary)
    row = row_builder(params.prompt, vocabulary)(*(PairSide(article, m) for m in document.mentions))
    judge = PromptJudge(pretrained, parts, PromptRecipe(params=params, types=("attack", "other")))
    return judge.eval(), tensors(stack_rows([row], vocabulary.special), judge), vocabulary


@pytest.mark.parametrize("family", ["bert", "roberta"])
def test_1_label_logits_are_the_language_models_own(tiny_model, family):
    folder = tiny_model(family)
    judge, inputs, vocabulary = judge_and_inputs(folder, prompt={"kind": "normal"})
    inputs["input_ids"].clamp_(max=vocabulary.special.size - 1)  # The whole model has no markers.
    whole = transformers.AutoModelForMaskedLM.from_pretrained(folder)
    logits = whole(inputs["input_ids"]).logits[inputs["masks"] == 1][0]
    expected = [logits[vocabulary.encode(word)].mean().item() for word in (" different", " same")]
    assert judge.answers(**inputs)["coreference"][0].tolist() == pytest.approx(expected, abs=1e-5)


def test_6_to_9_each_mask_is_updated_with_its_own_matching_features(tiny_model):
    judge, inputs, _ = judge_and_inputs(tiny_model("roberta"))
    seen = {}
    judge.transformer.register_forward_hook(lambda _, __, out: seen.update(states=out[0][0]))
    for weight in judge.updates.parameters():
        torch.nn.init.normal_(weight)
    answers = judge.answers(**inputs)
    h = {n: seen["states"][inputs["masks"][0] == n] for n in range(1, 6)}
    m_sem = judge.matching(judge.pooling(seen["states"][None], inputs["events"]))
    m_type = judge.matching(torch.stack([h[4], h[5]], 1))
    for task, mask, match, words in [
        ("type_match", h[2], m_type, judge.compatibility),
        ("argument_match", h[3], m_sem, judge.compatibility),
        ("coreference", h[1], m_sem, judge.coreference),
    ]:
        update = judge.updates[task]
        matrix = torch.cat([update.of_state.weight, update.of_features.weight], 1)
        updated = torch.cat([mask, match], -1) @ matrix.T
        torch.testing.assert_close(answers[task], judge.head(updated) @ words.weight.T)
    torch.testing.assert_close(answers["first_type"], judge.head(h[4]) @ judge.types.weight.T)


def test_pooling_and_matching_learn_from_the_first_step_and_at_the_heads_rate(tiny_model):
    judge, inputs, _ = judge_and_inputs(tiny_model("roberta"))
    judge(**inputs).logits.sum().backward()
    new = [*judge.pooling.parameters(), *judge.matching.parameters()]
    new.append(judge.updates["coreference"].of_features.weight)
    assert all(weight.grad.abs().max() > 0 for weight in new)
    assert set(judge.pretrained()).isdisjoint(new)


@pytest.mark.parametrize(
    ("types", "expected"),
    [
        (("die", "die"), (1, 1, 1)),
        (("attack", "elect"), (0, 2, 0)),
        (("die", None), (1, IGNORED, IGNORED)),
    ],
)
def test_type_labels_know_other_types_and_missing_ones(types, expected):
    first, second = (Mention(id="m", start=0, end=1, type=name) for name in types)
    labels = pair_labels(first, second, True, ("attack", "die", "other"))
    assert (labels["first_type"], labels["second_type"], labels["type_match"]) == expected
    assert labels["coreference"] == labels["argument_match"] == 1


def test_10_the_loss_is_a_sum_of_logs():
    losses = {
        "first_type": 2,
        "second_type": 4,
        "type_match": 1,
        "argument_match": 3,
        "coreference": 1,
    }
    found = joint_loss({task: tensor(float(loss)) for task, loss in losses.items()})
    assert found.item() == pytest.approx(math.log(4 * 3 * 2))


def test_11_circle_loss_sums_over_every_positive_with_every_negative():
    cosines, coreferent = tensor([0.9, 0.5, 0.6, 0.1]), tensor([True, True, False, False])
    expected = math.log(1 + math.exp(-6) + math.exp(-16) + math.exp(2) + math.exp(-8))
    assert circle_loss(cosines, coreferent, 20).item() == pytest.approx(expected)
    assert circle_loss(cosines, cosines > 1, 20).item() == 0


def test_trigger_masking_hides_every_copy_of_both_triggers_and_nothing_else(tiny_model):
    _, inputs, vocabulary = judge_and_inputs(tiny_model("bert"))
    hidden = mask_triggers(inputs, vocabulary.special.mask)["input_ids"]
    first, second = vocabulary.encode(" went off"), vocabulary.encode(" blast")
    lost = inputs["input_ids"][hidden != inputs["input_ids"]]
    assert sorted(lost.tolist()) == sorted((first + second) * 4)
