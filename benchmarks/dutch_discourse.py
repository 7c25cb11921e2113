"""The discourse judge against its baseline, cross-validated on real Dutch articles:
`python -m benchmarks.dutch_discourse COREF_EVENT`."""

import random
import tempfile
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path

import click
import numpy as np

from evcoref.config import JudgeParams, PromptParams, Structure
from evcoref.corpora import read_corpus
from evcoref.encoder.encoding import EncodedDocument, in_text_order
from evcoref.evaluation.comparison import markdown_table
from evcoref.evaluation.tuning import tuned_conll
from evcoref.judges.judging import Judge
from evcoref.judges.sampling.pairs import Pair
from evcoref.judges.train import JudgeData, train_judge
from evcoref.judges.weights import load_judge
from evcoref.linking.chains import name_chains
from evcoref.linking.clustering import Links
from evcoref.linking.groups import ScoredGroup
from evcoref.linking.lexical import ArticleWords, DocumentWords
from evcoref.linking.neighbours import all_pairs
from evcoref.metrics.documents import score_documents
from evcoref.runtime.bundle.manifest import LinkSettings
from evcoref.runtime.bundle.parts import JudgeParts
from evcoref.schema.document import Block, Document, Location
from evcoref.training.loop import TrainingFolders
from evcoref.training.torch_backend import TorchBackend, best_device

FOLDS = 5
VARIANTS: dict[str, tuple[Structure, ...]] = {
    "Baseline": (),
    "Paragraph + location": ("paragraph", "location"),
}
_OPENING: tuple[Location, ...] = "header", "subheader", "introduction"


@click.command()
@click.argument("coref_event", type=Path)
@click.option("--model", default="google-bert/bert-base-multilingual-cased", show_default=True)
@click.option("--seed", default=42, show_default=True)
def main(coref_event: Path, model: str, seed: int) -> None:
    """Each article is scored once, by a judge that neither trained nor tuned on it."""
    documents = list(map(_prepared, read_corpus("conll", [coref_event], {"language": "nl"})))
    random.Random(0).shuffle(documents)
    folds = [documents[n::FOLDS] for n in range(FOLDS)]
    lines = [["Judge", "MUC", "CoNLL F1", "Without singletons"]]
    for name, structure in VARIANTS.items():
        prompt = PromptParams(kind="discourse", structure=structure)
        params = JudgeParams(
            model=model,
            prompt=prompt,
            epochs=2,
            frozen_layers=6,
            batch_size=48,
            learning_rate=7e-5,
            head_learning_rate=1e-3,
            seed=seed,
        )
        found = [d for n in range(FOLDS) for d in _held_out(folds[n:] + folds[:n], params)]
        counted, without = (
            score_documents(documents, found, scope="document", singletons=singletons)
            for singletons in (True, False)
        )
        lines.append([name, *(f"{s:.1f}" for s in (counted.muc.f1, counted.conll, without.conll))])
    click.echo(markdown_table(lines))


def _prepared(document: Document) -> Document:
    """The files keep no paragraphs. They hold headline, date and opening sentences, so each
    sentence stands for a paragraph."""
    blocks = tuple(
        Block(
            start=sentence.start,
            end=sentence.end,
            location=_OPENING[n] if n < len(_OPENING) else "paragraph",
            paragraph=n,
            subsection=0,
        )
        for n, sentence in enumerate(document.sentences or ())
    )
    return document.replace(blocks=blocks, mentions=in_text_order(document.mentions or ()))


def _held_out(folds: Sequence[list[Document]], params: JudgeParams) -> list[Document]:
    """The first fold resolved. The second chooses epoch and threshold, and the rest train."""
    test, dev, *rest = folds
    train = [document.replace(split="train") for fold in rest for document in fold]
    data = JudgeData([*train, *dev], list(_pairs(train)), list(_pairs(dev)), given_arguments=False)
    with tempfile.TemporaryDirectory() as name:
        out = Path(name) / "judge"
        train_judge(data, params, out, TrainingFolders.of(Path(name), "judge"))
        parts = JudgeParts.load(out)
        judge = Judge(parts, TorchBackend({"judge": load_judge(out, parts).to(best_device())}))
    threshold, _ = tuned_conll([_judged(d, judge) for d in dev], "document")
    groups = [_judged(document, judge) for document in test]
    encodings = [group.encodings[0] for group in groups]
    return list(name_chains(encodings, groups, LinkSettings(threshold=threshold), "document"))


def _pairs(documents: Sequence[Document]) -> Iterator[Pair]:
    for d in documents:
        for a, b in combinations(d.mentions or (), 2):
            yield Pair(first=(d.id, a.id), second=(d.id, b.id), coreferent=a.cluster == b.cluster)


def _judged(document: Document, judge: Judge) -> ScoredGroup:
    """Every pair, with no encoder before the judge."""
    mentions, unread = document.mentions or (), np.empty(0, np.float32)
    no_words = DocumentWords(ArticleWords({}, None, 0), [], [])
    encoded = EncodedDocument(document, "nl", mentions, unread, unread, no_words, document)
    pairs = all_pairs(len(mentions))
    unscored = ScoredGroup([encoded], Links(len(mentions), pairs, np.zeros(len(pairs), np.float32)))
    _, scores = judge.opinions(unscored, LinkSettings(threshold=0.5, judged="all"))
    return ScoredGroup([encoded], Links(len(mentions), pairs, scores))


if __name__ == "__main__":
    main()
