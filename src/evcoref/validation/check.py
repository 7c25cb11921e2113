"""The `validate` stage: check a corpus, write the report, and count what each split holds."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from evcoref.arguments.roles import unknown_roles
from evcoref.config import ValidateParams
from evcoref.errors import InputError
from evcoref.files import write_text
from evcoref.schema.document import Document
from evcoref.validation import report
from evcoref.validation.run import run_suites
from evcoref.validation.suites import suites
from evcoref.validation.tables import tabulate

log = logging.getLogger(__name__)


def check_corpus(
    documents: Sequence[Document], params: ValidateParams, report_folder: Path
) -> dict[str, Any]:
    """The counts of each split, or an InputError. Either way `report.md` is written."""
    tables = tabulate(documents)
    outcomes = list(run_suites(suites(params), tables))
    if roles := unknown_roles(documents):
        log.warning("%s", report.role_warning(roles))
    path = report_folder / "report.md"
    write_text(path, report.page(tables["parts"], outcomes, roles))
    if complaints := [report.complaint(outcome) for outcome in outcomes if outcome.failed]:
        heading = f"the corpus failed {len(complaints)} of {len(outcomes)} checks."
        raise InputError("\n".join([heading, *complaints, f"The report is {path}"]))
    return {
        row["split"]: {name: row[name] for name in report.COUNTS if row[name] is not None}
        for row in tables["splits"]
    }
