"""The bundle: graphs, tokenizers, thresholds, scores and model card in one sealed folder."""

import shutil

from evcoref.config import Params
from evcoref.files import replacing
from evcoref.linking.trained import LinkerFolder
from evcoref.pipeline.workspace import MODEL_CARD, SIGNATURES, Workspace, read_json
from evcoref.runtime.bundle.manifest import Manifest, digest, write_manifest
from evcoref.runtime.bundle.parts import load_parts


def export(params: Params, work: Workspace) -> None:
    manifest = Manifest(
        **read_json(work.evaluation / "choices.json"),
        graphs=read_json(work.graphs / SIGNATURES),
        features=LinkerFolder(work.linker).features(),
        scores=read_json(work.evaluation / "scores.json"),
        data={"sha256": digest(work.corpus), "splits": read_json(work.metrics("validate"))},
        params=params.model_dump(mode="json"),
    )
    encoder, judge = load_parts(work.encoder, work.judge)
    with replacing(work.model) as folder:
        shutil.copytree(work.graphs, folder, ignore=shutil.ignore_patterns(SIGNATURES))
        shutil.copy(work.report / MODEL_CARD, folder)
        encoder.save(folder / "encoder")
        if judge:
            judge.save(folder / "judge")
        write_manifest(folder, manifest)
