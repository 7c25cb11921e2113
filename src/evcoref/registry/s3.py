"""A store under a prefix of an S3 bucket. boto3 finds the address and the keys."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import boto3
from boto3.exceptions import Boto3Error, RetriesExceededError
from botocore import exceptions
from botocore.config import Config

from evcoref.registry.errors import RegistryError, UnavailableError

_NETWORK = (
    exceptions.ConnectionError,
    exceptions.HTTPClientError,
    exceptions.IncompleteReadError,
    RetriesExceededError,
)
_RACE_LOST, _RACE_UNDECIDED = 412, 409
_TRY_LATER = {408, _RACE_UNDECIDED, 429, 500, 502, 503, 504}
_PERMISSIONS = (
    "The credentials need s3:GetObject and s3:ListBucket on this location, and s3:PutObject to "
    "write. Without s3:ListBucket, S3 gives this answer for a missing key too."
)


class Bucket:
    def __init__(self, name: str, prefix: str) -> None:
        self._name, self._prefix = name, prefix and f"{prefix}/"
        with self._explained():
            config = Config(connect_timeout=10, retries={"mode": "standard"})
            self._s3 = boto3.Session().client("s3", config=config)

    def __str__(self) -> str:
        return f"s3://{self._name}/{self._prefix}".removesuffix("/")

    def tags(self, folder: str = "") -> Iterator[tuple[str, str]]:
        pages = self._s3.get_paginator("list_objects_v2")
        with self._explained():
            for page in pages.paginate(Bucket=self._name, Prefix=self._prefix + folder):
                for item in page.get("Contents", ()):
                    if not item["Key"].endswith("/"):  # What consoles make of an empty folder.
                        yield item["Key"].removeprefix(self._prefix), item["ETag"]

    def read(self, key: str) -> bytes | None:
        return self._get(key)[0]

    def swap(self, key: str, old: bytes | None, new: bytes) -> bool:
        # Reading first also covers MinIO, which lets IfMatch succeed on a missing key.
        now, tag = self._get(key)
        if now != old:
            return False
        condition = {"IfMatch": tag} if tag else {"IfNoneMatch": "*"}
        with self._explained():
            try:
                self._s3.put_object(
                    Bucket=self._name, Key=self._prefix + key, Body=new, **condition
                )
            except exceptions.ClientError as error:
                if _status(error) not in (_RACE_LOST, _RACE_UNDECIDED):
                    raise
                if (now := self.read(key)) == old:
                    raise
                # When an answer is lost, boto3's second try loses the race to its first.
                return now == new
        return True

    def upload(self, file: Path, key: str) -> None:
        with self._explained(), file.open("rb") as stream:
            self._s3.upload_fileobj(stream, self._name, self._prefix + key)

    def download(self, key: str, file: Path) -> None:
        with self._explained(key), file.open("wb") as stream:
            self._s3.download_fileobj(self._name, self._prefix + key, stream)

    def _get(self, key: str) -> tuple[bytes | None, str | None]:
        with self._explained(key):
            try:
                found = self._s3.get_object(Bucket=self._name, Key=self._prefix + key)
            except self._s3.exceptions.NoSuchKey:
                return None, None
            except exceptions.ClientError as error:
                if _code(error) == "AccessDenied" and self._is_missing(key):
                    return None, None
                raise
            return found["Body"].read(), found["ETag"]

    def _is_missing(self, key: str) -> bool:
        """Find out by listing whether a key that S3 refused to give exists.

        To a caller that may not list the whole bucket, Amazon answers 403 for a missing key too.
        Such a caller may still be allowed to list our prefix.
        """
        name = self._prefix + key
        listed = self._s3.list_objects_v2(Bucket=self._name, Prefix=name, MaxKeys=1)
        return name not in [item["Key"] for item in listed.get("Contents", ())]

    @contextmanager
    def _explained(self, key: str = "") -> Iterator[None]:
        """Turn boto3's errors into ours, without its messages, which may quote credentials."""
        place = f"{self}/{key}".removesuffix("/")
        remedy = "Check the location, AWS_ENDPOINT_URL and the AWS credentials."
        try:
            yield
        except exceptions.ClientError as error:
            kind = UnavailableError if _status(error) in _TRY_LATER else RegistryError
            if _code(error) == "AccessDenied":
                remedy = _PERMISSIONS
            raise kind(f"{place}: S3 answered {_code(error)}. {remedy}") from None
        except (exceptions.BotoCoreError, Boto3Error, ValueError) as error:
            kind = UnavailableError if isinstance(error, _NETWORK) else RegistryError
            raise kind(f"{place}: cannot use S3 ({type(error).__name__}). {remedy}") from None


def _code(error: exceptions.ClientError) -> str | None:
    return error.response.get("Error", {}).get("Code")


def _status(error: exceptions.ClientError) -> int:
    return error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0)
