import random
from itertools import combinations

import numpy as np
import pytest

from evcoref.config import JudgeParams
from evcoref.judges.judging import Judge
from evcoref.judges.sampling.pairs import Pair
from evcoref.judges.sides import Article, PairSide
from evcoref.judges.train import JudgeData, train_judge
from evcoref.judges.weights import load_judge
from evcoref.runtime.bundle.parts import JudgeParts
from evcoref.training.loop import TrainingFolders
from evcoref.training.torch_backend import TorchBackend
from tests.builders.documents import marked


def article(name, split, rng):
    """Two subsections, each about one event, in words that are drawn without regard to it."""
    text = "# Nieuws\n\n"
    for section in "ab":
        words = rng.choices(["brand", "staking", "overname"], k=3)
        text += "## Verder\n\n" + "".join(f"Er was een <{w}|{name}{section}>.\n\n" for w in words)
    return marked(text, name, split=split, language="nl")


def pairs(documents):
    return [
        Pair(first=(d.id, a.id), second=(d.id, b.id), coreferent=a.cluster == b.cluster)
        for d in documents
        for a, b in combinations(d.mentions, 2)
    ]


@pytest.mark.parametrize(
    ("structure", "least", "most"),
    [(["subsection"], 0.99, 1), ([], 0, 0.65)],
    ids=["with", "without"],
)
def test_only_structure_solves_a_task_where_words_say_nothing(
    structure, least, most, tiny_model, tmp_path
):
    rng = random.Random(0)
    train, dev, test = (
        [article(f"{split}{n}", split, rng) for n in range(count)]
        for split, count in (("train", 40), ("dev", 5), ("test", 20))
    )
    prompt = {"kind": "discourse", "structure": structure}
    params = JudgeParams(
        model=tiny_model("bert"),
        epochs=8,
        batch_size=16,
        learning_rate=3e-3,
        head_learning_rate=3e-3,
        prompt=prompt,
    )
    data = JudgeData(train + dev, pairs(train), pairs(dev), given_arguments=False)
    train_judge(data, params, tmp_path / "judge", TrainingFolders.of(tmp_path, "judge"))

    parts = JudgeParts.load(tmp_path / "judge")
    judge = Judge(parts, TorchBackend({"judge": load_judge(tmp_path / "judge", parts)}))
    articles = [Article(document, "nl", parts.vocabulary) for document in test]
    events = [[PairSide(article, m) for m in article.document.mentions] for article in articles]
    said = judge.score(pair for own in events for pair in combinations(own, 2)) > 0.5
    # Always saying no is right for 9 of an article's 15 pairs.
    assert least <= np.mean(said == [pair.coreferent for pair in pairs(test)]) <= most
