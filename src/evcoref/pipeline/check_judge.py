"""Check the judge's name before anything is trained, and record whether there is a judge.

The stages that prepare the judge's data read this record and not the `judge` section. So they do
nothing when there is no judge, and do not run again when only the judge's parameters change.
"""

from evcoref.config import Params
from evcoref.judges.registry import judge_kind
from evcoref.pipeline.workspace import Workspace, write_json


def check_judge(params: Params, work: Workspace) -> None:
    if params.judge:
        judge_kind(params.judge.prompt.kind)
    write_json(work.has_judge, params.judge is not None)
