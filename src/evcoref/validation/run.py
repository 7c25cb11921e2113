"""Great Expectations over the tables, in memory."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import great_expectations as gx
import pandas as pd
from great_expectations.data_context.types.base import (
    DataContextConfig,
    InMemoryStoreBackendDefaults,
    ProgressBarsConfig,
)

from evcoref.validation.suites import Check
from evcoref.validation.tables import Row, Tables

SHOWN = 5


@dataclass(frozen=True)
class Outcome:
    check: Check
    checked: int = 0
    failed: int = 0
    offenders: tuple[Row, ...] = ()
    """The first SHOWN rows that failed."""


def run_suites(suites: Mapping[str, Sequence[Check]], tables: Tables) -> Iterator[Outcome]:
    """An outcome for each check, in order."""
    # These stores, unlike the default ones, come with no Data Docs site in a temporary folder.
    config = DataContextConfig(
        store_backend_defaults=InMemoryStoreBackendDefaults(),
        progress_bars=ProgressBarsConfig(globally=False),
        analytics_enabled=False,
    )
    source = gx.get_context(config, mode="ephemeral").data_sources.add_pandas("corpus")
    for name, checks in suites.items():
        rows = tables[name]
        if not rows:
            yield from map(Outcome, checks)
            continue
        definition = source.add_dataframe_asset(name).add_batch_definition_whole_dataframe(name)
        batch = definition.get_batch({"dataframe": pd.DataFrame(rows)})
        expectations = [c.expectation.copy(update={"meta": {"title": c.title}}) for c in checks]
        validation = batch.validate(
            gx.ExpectationSuite(name, expectations),
            result_format={"result_format": "SUMMARY", "partial_unexpected_count": SHOWN},
        )
        # Results come back grouped by column, not in the suite's order.
        results = {r.expectation_config.meta["title"]: r for r in validation.results}
        for check in checks:
            found = results[check.title].result
            if not found:
                raise RuntimeError(f"{check.title}: {results[check.title].exception_info}")
            offenders = tuple(rows[n] for n in found["partial_unexpected_index_list"])
            yield Outcome(check, found["element_count"], found["unexpected_count"], offenders)
