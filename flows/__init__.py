"""Prefect flows."""

import logging
import os

import evcoref  # noqa: F401  Switches Prefect's analytics off before Prefect is imported.

# A client reports home if its server does, unless it is told not to.
os.environ.setdefault("DO_NOT_TRACK", "1")
os.environ.setdefault("PREFECT_LOGGING_EXTRA_LOGGERS", __name__)
os.environ.setdefault("PREFECT_LOGGING_TO_API_WHEN_MISSING_FLOW", "ignore")
logging.getLogger(__name__).setLevel(logging.INFO)
