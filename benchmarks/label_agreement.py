"""How well the labelling procedure agrees with ECB+'s gold, on 30 dev articles labelled blind.

python -m benchmarks.label_agreement ECBPLUS_FOLDER
"""

from pathlib import Path

import click

from evcoref.corpora import read_corpus
from evcoref.corpora.standoff import with_labels
from evcoref.metrics.documents import align, score_aligned_chains, score_aligned_triggers

BLIND = Path(__file__).parents[1] / "labels/ecbplus-blind.jsonl"


@click.command()
@click.argument("corpus", type=Path)
def main(corpus: Path) -> None:
    gold = list(read_corpus("ecbplus", [corpus]))
    ours = list(with_labels(gold, BLIND))
    labelled = {document.id for document in ours}
    aligned = align([document for document in gold if document.id in labelled], ours)
    triggers = score_aligned_triggers(aligned)
    print(f"{len(ours)} articles, {sum(pair.key is not None for pair in aligned)} gold mentions")
    print(f"Triggers: P {triggers.precision:.1f}, R {triggers.recall:.1f}, F1 {triggers.f1:.1f}")
    shared = [pair for pair in aligned if pair.key and pair.response]
    for name, mentions in (("all mentions", aligned), ("the mentions that both mark", shared)):
        for singletons in (True, False):
            conll = score_aligned_chains(mentions, scope="collection", singletons=singletons).conll
            print(f"CoNLL F1 across articles, {name}, singletons {singletons}: {conll:.1f}")


if __name__ == "__main__":
    main()
