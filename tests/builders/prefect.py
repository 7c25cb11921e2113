"""A real Prefect server."""

from contextlib import contextmanager

from flows.local_server import local_server


@contextmanager
def prefect_server(home):
    """Yields the environment variables with which a process uses it. Its database is in `home`."""
    variables = {
        "PREFECT_HOME": str(home),
        "PREFECT_PROFILES_PATH": str(home / "profiles.toml"),
        "PREFECT_SERVER_UI_ENABLED": "false",
        "PREFECT_SERVER_DATABASE_TIMEOUT": "120",
        "PREFECT_SERVER_DATABASE_CONNECTION_TIMEOUT": "120",
        "DO_NOT_TRACK": "1",
    }
    # No test needs these services, which poll the database.
    for service in (
        "CANCELLATION_CLEANUP",
        "FOREMAN",
        "LATE_RUNS",
        "PAUSE_EXPIRATIONS",
        "TRIGGERS",
    ):
        variables[f"PREFECT_SERVER_SERVICES_{service}_ENABLED"] = "false"
    with local_server(0, variables) as url:
        yield variables | {"PREFECT_API_URL": url}
