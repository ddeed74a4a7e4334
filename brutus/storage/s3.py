"""Objects in S3 or a server like it, through boto3 and the usual AWS credential chain."""

import fnmatch
import functools
import io
import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

import boto3
import botocore.session
from botocore.config import Config
from botocore.configprovider import ConfiguredEndpointProvider
from botocore.exceptions import (
    BotoCoreError,
    ClientError,
    NoCredentialsError,
    ParamValidationError,
    PartialCredentialsError,
    ProfileNotFound,
)

from brutus.storage.errors import AccessError, ChangedFileError, MissingFileError, StorageError
from brutus.storage.uris import S3, File, is_hidden

CONNECTIONS = 16
_ATTEMPTS = 8  # about a minute of backing off; AWS_MAX_ATTEMPTS overrides it
_SHAREABLE = ("AWS_DEFAULT_REGION", "AWS_MAX_ATTEMPTS", "AWS_RETRY_MODE")
_DENIED = "access denied; check the access key, its secret, and the bucket's policy"
_REFUSALS = {
    "NoSuchBucket": "the bucket does not exist; create it, or check its name and AWS_ENDPOINT_URL",
    "InvalidBucketName": "the bucket's name is not valid",
    "InvalidAccessKeyId": "access denied: the access key is unknown; check AWS_ACCESS_KEY_ID",
    "SignatureDoesNotMatch": "access denied: the secret key is wrong; check AWS_SECRET_ACCESS_KEY",
    "ExpiredToken": "access denied: the session token has expired; renew it",
    "InvalidToken": _DENIED,
    "AccessDenied": _DENIED,
    "403": _DENIED,
}


def shareable_settings() -> dict[str, str]:
    """What another machine needs, as environment variables, to reach the same server.

    Credentials are never among them: each machine finds its own.
    """
    settings = {name: os.environ[name] for name in _SHAREABLE if name in os.environ}
    session = botocore.session.Session()
    with suppress(BotoCoreError):  # a broken profile is reported if S3 is used
        lookup = ConfiguredEndpointProvider(session.full_config, session.get_scoped_config(), "s3")
        if endpoint := lookup.provide():
            settings["AWS_ENDPOINT_URL"] = endpoint
    return settings


def _client() -> Any:
    """One client per process and AWS environment, since a reused worker may be given another."""
    settings = frozenset(item for item in os.environ.items() if item[0].startswith("AWS_"))
    return _connect(os.getpid(), settings)


@functools.lru_cache(maxsize=1)
def _connect(process: int, settings: frozenset[tuple[str, str]]) -> Any:
    retries: Any = {
        "mode": os.environ.get("AWS_RETRY_MODE", "standard"),
        "total_max_attempts": int(os.environ.get("AWS_MAX_ATTEMPTS", _ATTEMPTS)),
    }
    config = Config(retries=retries, max_pool_connections=CONNECTIONS)
    return boto3.Session().client("s3", config=config)


@contextmanager
def _explained(uri: str) -> Iterator[None]:
    # `from None`: a server's own account of a bad signature quotes the access key.
    try:
        yield
    except ClientError as error:
        code, message = (error.response["Error"].get(key) for key in ("Code", "Message"))
        if code in _REFUSALS:
            raise AccessError(f"{uri}: {_REFUSALS[code]}") from None
        if code in ("NoSuchKey", "404"):
            raise MissingFileError(f"{uri}: no such file") from None
        if code in ("PreconditionFailed", "InvalidRange"):
            raise ChangedFileError(f"{uri}: changed while it was being read") from None
        raise StorageError(f"{uri}: S3 answered {code}: {message}") from None
    except (NoCredentialsError, PartialCredentialsError, ProfileNotFound) as error:
        advice = "give this machine a role, a profile, or AWS_ACCESS_KEY_ID and its secret"
        raise AccessError(f"{uri}: access denied: {error}; {advice}") from None
    except ParamValidationError:
        raise AccessError(f"{uri}: the bucket's name is not valid") from None
    except BotoCoreError as error:
        raise StorageError(f"{uri}: cannot reach S3: {error}") from None


def _address(uri: str) -> dict[str, str]:
    bucket, _, key = uri.removeprefix(S3).partition("/")
    return {"Bucket": bucket, "Key": key}


def _starting_with(prefix: str, page_size: int = 1000) -> Iterator[File]:
    bucket, key = _address(prefix).values()
    with _explained(prefix.rstrip("/")):
        pages = _client().get_paginator("list_objects_v2")
        for page in pages.paginate(Bucket=bucket, Prefix=key, MaxKeys=page_size):
            for item in page.get("Contents", ()):
                if not item["Key"].endswith("/"):  # a console's marker for a folder
                    yield File(f"{S3}{bucket}/{item['Key']}", item["Size"], item["ETag"].strip('"'))


def stat(uri: str) -> File | None:
    if not _address(uri)["Key"]:
        return None
    try:
        with _explained(uri):
            head = _client().head_object(**_address(uri))
    except (MissingFileError, AccessError) as error:
        # HEAD's answers have no body. A listing tells a missing bucket from a wrong key.
        try:
            first = next(_starting_with(uri, page_size=1), None)
        except AccessError:  # a policy may allow listing only inside this folder
            first = next(_starting_with(f"{uri}/", page_size=1), None)
        if isinstance(error, AccessError) and first and first.uri == uri:
            raise
        return None
    return File(uri, head["ContentLength"], head["ETag"].strip('"'))


def walk(folder: str, hidden: bool) -> Iterator[File]:
    for file in _starting_with(folder + "/"):
        if hidden or not is_hidden(file.uri[len(folder) + 1 :]):
            yield file


def match(folder: str, pattern: str) -> Iterator[File]:
    literal = re.split(r"[*?\[]", pattern)[0]
    for file in _starting_with(f"{folder}/{literal}"):
        if _matches(file.uri[len(folder) + 1 :].split("/"), pattern.split("/")):
            yield file


def _matches(names: Sequence[str], patterns: Sequence[str]) -> bool:
    """Whether the patterns match this path or a folder above it, as they would on a disk."""
    if not patterns or not names:
        return not patterns
    if patterns[0] == "**":
        return _matches(names, patterns[1:]) or _matches(names[1:], patterns)
    return fnmatch.fnmatchcase(names[0], patterns[0]) and _matches(names[1:], patterns[1:])


class Reader(io.RawIOBase):
    """An object's bytes by ranged requests, each conditional on the listed version."""

    def __init__(self, file: File) -> None:
        self._listed, self._position = file, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._listed.size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        data = self._fetch(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def readall(self) -> bytes:
        return self._fetch(self._listed.size)

    def _fetch(self, count: int) -> bytes:
        uri, size, version = self._listed
        last = min(self._position + count, size) - 1
        if last < self._position:
            return b""
        try:
            with _explained(uri):
                answer = _client().get_object(
                    **_address(uri), IfMatch=f'"{version}"', Range=f"bytes={self._position}-{last}"
                )
                data: bytes = answer["Body"].read()
        except AccessError:
            if stat(uri):
                raise
            # S3 answers 403 for a deleted key to those who may not list the whole bucket.
            raise MissingFileError(f"{uri}: no such file") from None
        self._position += len(data)
        return data


def read_bytes(uri: str) -> bytes:
    with _explained(uri):
        return bytes(_client().get_object(**_address(uri))["Body"].read())


@contextmanager
def open_write(uri: str) -> Iterator[BinaryIO]:
    """One PUT of a spooled file: a multipart upload would linger, and be billed, if killed."""
    try:
        with tempfile.TemporaryFile() as spool:
            with open(spool.fileno(), "wb", closefd=False) as stream:  # the caller may close it
                yield stream
            spool.seek(0)
            with _explained(uri):
                _client().put_object(**_address(uri), Body=spool)
    except OSError as error:
        if error.errno is None:
            raise
        raise StorageError(f"{uri}: cannot spool in {tempfile.gettempdir()}: {error}") from error


def create(uri: str, data: bytes) -> bool:
    with _explained(uri):
        while True:
            try:
                _client().put_object(**_address(uri), Body=data, IfNoneMatch="*")
                return True
            except ClientError as error:
                code = error.response["Error"]["Code"]
                if code == "PreconditionFailed":
                    return read_bytes(uri) == data  # a retried request can lose to itself
                if code != "ConditionalRequestConflict":  # a tie, which S3 asks us to replay
                    raise


def copy(source: str, target: str) -> None:
    with _explained(source):
        _client().copy_object(**_address(target), CopySource=_address(source))


def move(source: str, target: str) -> None:
    copy(source, target)
    delete(source)


def delete(uri: str) -> None:
    with _explained(uri):
        _client().delete_object(**_address(uri))
