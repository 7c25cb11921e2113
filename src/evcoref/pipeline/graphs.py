"""The trained models as ONNX graphs, in fp32 and int8."""

import logging

from evcoref.bundle.manifest import graph_file
from evcoref.config import Params
from evcoref.export.graphs import check_parity, largest_error, quantize, trace
from evcoref.export.probes import record_calls
from evcoref.files import replacing
from evcoref.models.backend import TorchBackend
from evcoref.models.longformer import BandedRoberta
from evcoref.models.trained import Trained
from evcoref.pipeline.workspace import SIGNATURES, Workspace, write_json

log = logging.getLogger(__name__)


def export_graphs(params: Params, work: Workspace) -> None:
    trained = Trained.load(work.encoder, work.judge)
    calls = record_calls(trained.encoder, trained.judge, TorchBackend(trained.graphs))
    signatures, errors = {}, {}
    with replacing(work.graphs) as folder:
        for name, module in trained.graphs.items():
            log.info("exporting the %s graph", name)
            transformer = getattr(module, "transformer", None)
            if transformer and transformer.config.model_type == "longformer":
                module.transformer = BandedRoberta(transformer)
            fp32, int8 = (folder / graph_file(name, precision) for precision in ("fp32", "int8"))
            signatures[name] = trace(module, calls[name], fp32).model_dump()
            errors[name] = largest_error(fp32, calls[name])
            check_parity(name, errors[name])
            quantize(fp32, int8, transformer is not None)
        write_json(folder / SIGNATURES, signatures)
    write_json(work.metrics("export_graphs"), {"parity_error": errors})
