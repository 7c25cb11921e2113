"""Prefect flows."""

import evcoref  # noqa: F401  Switches Prefect's analytics off before Prefect is imported.
