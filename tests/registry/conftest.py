import pytest

from tests.builders.s3 import new_bucket, s3_server


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    with s3_server(tmp_path_factory.mktemp("minio")) as client:
        yield client


@pytest.fixture(params=["folder", "s3"])
def location(request, tmp_path):
    """An empty place of each kind."""
    if request.param == "folder":
        return str(tmp_path / "a place")
    return f"s3://{new_bucket(request.getfixturevalue('s3'))}/a place"
