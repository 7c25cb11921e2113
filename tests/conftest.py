import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference_data():
    """The folder of third-party `corpora/` and `formats/`; see docs/development.md."""
    folder = os.environ.get("EVCOREF_TEST_DATA")
    if not folder:
        pytest.skip("EVCOREF_TEST_DATA is not set")
    return Path(folder).resolve()
