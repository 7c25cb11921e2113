"""The pairs that the judge trains on, and dev's pairs to choose its best epoch by."""

from collections.abc import Iterator, Sequence

import numpy as np

from evcoref.config import Params, UndersampleParams
from evcoref.encoder.encoding import DocumentEncoder, EncodedDocument
from evcoref.files import replacing
from evcoref.judges.judging import uncertain
from evcoref.judges.sampling import strategies
from evcoref.judges.sampling.pairs import Pair, write_pairs
from evcoref.judges.sampling.statistics import pair_statistics
from evcoref.linking.gold import by_source, chain_numbers, has_chains
from evcoref.linking.linker import Linker
from evcoref.linking.trained import LinkerFolder
from evcoref.pipeline.workspace import Corpus, Workspace, read_json, write_json
from evcoref.schema.document import Document
from evcoref.training.trained import trained_encoder


def undersample(params: Params, work: Workspace) -> None:
    if not read_json(work.has_judge):
        with replacing(work.pairs) as empty:
            empty.mkdir()
        write_json(work.metrics("undersample"), {})
        return
    corpus = Corpus.read(work.corpus)
    with trained_encoder(work.encoder) as reader:
        linker = LinkerFolder(work.linker).cross_validated(reader)
        train, statistics = _sample(corpus["train"], reader, linker, params.undersample)
        # Dev has the pairs that the judge will be asked about: the uncertain ones, or else all.
        dev_params = params.undersample
        if dev_params.strategy != "uncertain":
            dev_params = UndersampleParams(strategy="none", scope=dev_params.scope)
        dev, _ = _sample(corpus["dev"], reader, linker, dev_params)
    write_pairs(work.pairs / "train.jsonl", train)
    write_pairs(work.pairs / "dev.jsonl", dev)
    write_json(work.metrics("undersample"), statistics)


def _sample(
    documents: Sequence[Document],
    reader: DocumentEncoder,
    linker: Linker,
    params: UndersampleParams,
) -> tuple[list[Pair], dict[str, float]]:
    sources = by_source(list(filter(has_chains, documents))).values()
    encoded = [list(reader.read(own)) for own in sources]
    if params.strategy == "uncertain":  # What the cascade will ask about, at a budget of k.
        scored = [group for own in encoded for group in linker.score(own, params.scope)]
        groups = [group.encodings for group in scored]
        pools = list(map(_pool, groups))
        kept = [group.links.pairs[uncertain(group.links, params.k)] for group in scored]
    else:
        groups = [group.encodings for own in encoded for group in linker.group(own, params.scope)]
        pools = list(map(_pool, groups))
        kept = strategies.undersample(pools, params)
    pairs = [pair for own in map(_pairs_by_id, groups, pools, kept) for pair in own]
    return pairs, pair_statistics(pools, kept)


def _pool(group: Sequence[EncodedDocument]) -> strategies.Pool:
    embeddings = np.concatenate([encoded.embeddings for encoded in group])
    return strategies.Pool(embeddings, chain_numbers([encoded.gold for encoded in group]))


def _pairs_by_id(
    group: Sequence[EncodedDocument], pool: strategies.Pool, kept: np.ndarray
) -> Iterator[Pair]:
    names = [(encoded.document.id, m.id) for encoded in group for m in encoded.mentions]
    for a, b in kept.tolist():
        yield Pair(
            first=names[a], second=names[b], coreferent=bool(pool.chains[a] == pool.chains[b])
        )
