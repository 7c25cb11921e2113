"""Fit the story scorer on train, then the rescorer on links that the encoder has never seen."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path

import onnx

from evcoref.config import LinkerParams
from evcoref.encoder.encoding import DocumentEncoder
from evcoref.evaluation.sources import encode_sources
from evcoref.evaluation.tuning import scopes_of
from evcoref.files import replacing
from evcoref.linking.features.article_pairs import ARTICLE_FEATURES
from evcoref.linking.features.mention_pairs import PAIR_FEATURES
from evcoref.linking.features.spec import HEAD, RESCORER, STORIES, current_spec
from evcoref.linking.gold import has_chains, story_families
from evcoref.linking.train.pair_examples import pair_examples
from evcoref.linking.train.story_examples import story_examples
from evcoref.linking.train.trees import Examples, fit_trees
from evcoref.linking.trained import LinkerFolder
from evcoref.schema.document import Document

log = logging.getLogger(__name__)


def train_linker(
    train: Sequence[Document],
    unseen: Sequence[Document],
    encoder: DocumentEncoder,
    params: LinkerParams,
    out: Path,
) -> None:
    """`unseen` has dev, and the part of train whose links were kept from the encoder."""
    with replacing(out) as path:
        path.mkdir(exist_ok=True)
        folder, graphs = LinkerFolder(path), [HEAD]
        if stories := story_examples(train, encoder.parts, params.seed):
            _fit_story_scorer(Examples.joined(stories), params, folder)
            graphs.append(STORIES)

        linker = folder.linker(encoder, features=current_spec(graphs))
        chained = list(filter(has_chains, unseen))
        by_document = [
            found
            for source in encode_sources(encoder, chained, ("gold", "encoder"))
            for found in pair_examples(
                source.encodings,
                source.key,
                scopes_of(source.key)[-1],
                linker,
                params.wrong_link_cost,
            )
        ]
        folds = assign_folds(chained, params.folds)
        if len({folds[document] for document, _ in by_document}) > 1:
            _fit_rescorers(by_document, folds, params, folder)
            graphs.append(RESCORER)
        else:
            log.warning("Dev has too few stories to fit a rescorer: the model will have none.")
            folds = {}
        folder.folds_file.write_text(json.dumps(folds))
        folder.features_file.write_text(current_spec(graphs).model_dump_json(indent=2))


def assign_folds(documents: Sequence[Document], count: int) -> dict[str, int]:
    """Document id -> fold. The story families are dealt out in turn, the largest first."""
    families = sorted(story_families(documents), key=len, reverse=True)
    return {documents[n].id: turn % count for turn, own in enumerate(families) for n in own}


def _fit_story_scorer(examples: Examples, params: LinkerParams, folder: LinkerFolder) -> None:
    log.info("fitting the story scorer on %d pairs of articles", len(examples))
    directions = [feature.direction for feature in ARTICLE_FEATURES.values()]
    onnx.save(fit_trees(examples, directions, params), folder.graph_file(STORIES))


def _fit_rescorers(
    by_document: Sequence[tuple[str, Examples]],
    folds: dict[str, int],
    params: LinkerParams,
    folder: LinkerFolder,
) -> None:
    """One on all examples, which is shipped, and one without each fold, to score dev with."""
    directions = [feature.direction for feature in PAIR_FEATURES.values()]
    start = list(PAIR_FEATURES).index("head_logit")
    log.info("fitting the rescorer on %d pairs", sum(len(own) for _, own in by_document))
    for fold in (None, *sorted(set(folds.values()))):
        examples = Examples.joined([own for name, own in by_document if folds[name] != fold])
        file = folder.graph_file(RESCORER) if fold is None else folder.fold_file(fold)
        onnx.save(fit_trees(examples, directions, params, start), file)
