"""The folder that training the linker writes, and linkers that run it before it is exported."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from evcoref.encoder.encoding import DocumentEncoder
from evcoref.linking.features.spec import HEAD, RESCORER
from evcoref.linking.groups import ArticleGroup, ScoredGroup
from evcoref.linking.linker import Linker, PairJudge
from evcoref.runtime.backend import Arrays, Backend, OnnxGraph
from evcoref.runtime.bundle.manifest import FeatureSpec


@dataclass(frozen=True)
class LinkerFolder:
    path: Path

    @property
    def features_file(self) -> Path:
        return self.path / "features.json"

    @property
    def folds_file(self) -> Path:
        """Document id -> fold, for the documents that the rescorer has learnt from."""
        return self.path / "folds.json"

    def graph_file(self, graph: str) -> Path:
        return self.path / f"{graph}.onnx"

    def fold_file(self, fold: int) -> Path:
        """A rescorer that has not seen this fold."""
        return self.path / f"{RESCORER}-without-fold-{fold}.onnx"

    def features(self) -> FeatureSpec:
        return FeatureSpec.model_validate_json(self.features_file.read_bytes())

    def graph_files(self, features: FeatureSpec | None = None) -> dict[str, Path]:
        """Its own graphs. The pair head is the encoder's."""
        graphs = (features or self.features()).names
        return {graph: self.graph_file(graph) for graph in graphs if graph != HEAD}

    def linker(
        self,
        encoder: DocumentEncoder,
        judge: PairJudge | None = None,
        features: FeatureSpec | None = None,
    ) -> Linker:
        """With the graphs that `features` names, or else all. `encoder` has the pair head."""
        features = features or self.features()
        backend = WithGraphs(encoder.backend, self.graph_files(features))
        return Linker(backend, features, encoder.parts.idf, judge)

    def cross_validated(self, encoder: DocumentEncoder, judge: PairJudge | None = None) -> Linker:
        """A linker whose scores on dev are as honest as on new articles."""
        linker, folds = self.linker(encoder), json.loads(self.folds_file.read_bytes())
        without = {
            fold: replace(
                linker, backend=WithGraphs(linker.backend, {RESCORER: self.fold_file(fold)})
            )
            for fold in set(folds.values())
        }
        return _CrossValidated(linker.backend, linker.features, linker.idf, judge, folds, without)


class WithGraphs(Backend):
    """A backend, with some graphs added or replaced by ONNX files."""

    def __init__(self, backend: Backend, files: Mapping[str, Path]) -> None:
        self._backend = backend
        self._graphs = {name: OnnxGraph(file, threads=1) for name, file in files.items()}

    def run(self, graph: str, arrays: Arrays) -> Arrays:
        if graph in self._graphs:
            return self._graphs[graph](arrays)
        return self._backend.run(graph, arrays)


@dataclass(frozen=True)
class _CrossValidated(Linker):
    folds: Mapping[str, int] = field(default_factory=dict)
    without_fold: Mapping[int, Linker] = field(default_factory=dict)

    def score_group(self, group: ArticleGroup, every_pair: bool = False) -> ScoredGroup:
        # A group is nearly always one story. If not, it goes by most of its documents.
        folds = Counter(self.folds.get(encoded.document.id) for encoded in group.encodings)
        [(fold, _)] = folds.most_common(1)
        if fold is None:
            return super().score_group(group, every_pair)
        return self.without_fold[fold].score_group(group, every_pair)
