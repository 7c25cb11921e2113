"""The trained models as ONNX graphs, in each precision."""

import logging

from evcoref.config import Params
from evcoref.export.graphs import copy_graph, export_graph
from evcoref.export.probes import record_calls
from evcoref.files import replacing
from evcoref.linking.trained import LinkerFolder
from evcoref.pipeline.workspace import SIGNATURES, Workspace, write_json
from evcoref.training.torch_backend import TorchBackend
from evcoref.training.trained import Trained

log = logging.getLogger(__name__)


def export_graphs(params: Params, work: Workspace) -> None:
    trained = Trained.load(work.encoder, work.judge)
    calls = record_calls(trained.encoder, trained.judge, TorchBackend(trained.graphs))
    signatures, errors = {}, {}
    with replacing(work.graphs) as folder:
        for name, module in trained.graphs.items():
            log.info("exporting the %s graph", name)
            signature, errors[name] = export_graph(name, module, calls[name], folder)
            signatures[name] = signature.model_dump()
        for name, file in LinkerFolder(work.linker).graph_files().items():
            signatures[name] = copy_graph(name, file, folder).model_dump()
        write_json(folder / SIGNATURES, signatures)
    write_json(work.metrics("export_graphs"), {"parity_error": errors})
