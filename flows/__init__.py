"""Prefect flows."""

import logging
import os

import evcoref  # noqa: F401  Switches Prefect's analytics off before Prefect is imported.

# A client reports home if its server does, unless it is told not to.
os.environ.setdefault("DO_NOT_TRACK", "1")
os.environ.setdefault("PREFECT_LOGGING_EXTRA_LOGGERS", __name__)
os.environ.setdefault("PREFECT_LOGGING_TO_API_WHEN_MISSING_FLOW", "ignore")
# By default a Prefect server takes calls from any web page that is open on this machine. These also
# reach the temporary server that Prefect starts for a flow when no PREFECT_API_URL is set.
os.environ.setdefault("PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS", "")
os.environ.setdefault("PREFECT_SERVER_API_CSRF_PROTECTION_ENABLED", "true")
logging.getLogger(__name__).setLevel(logging.INFO)
