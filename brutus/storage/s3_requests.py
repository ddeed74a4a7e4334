"""Requests to S3: the client, the retries, and the meaning of each failure.

botocore's own retries are turned off. They count attempts where an outage is measured in time,
last only seconds, and do not cover a connection that drops in the middle of a body.
"""

import functools
import itertools
import logging
import os
import random
from collections.abc import Callable
from time import monotonic, sleep
from typing import Any

import boto3
import botocore.session
from botocore import exceptions
from botocore.config import Config

from brutus.storage.errors import AccessError, ChangedFileError, MissingFileError, StorageError
from brutus.storage.uris import S3

CONNECTIONS = 16
RETRY_SECONDS = 90
_FIRST_PAUSE, _LONGEST_PAUSE, _CONNECT_TIMEOUT = 0.1, 5.0, 10  # seconds
_QUIET_ATTEMPTS = 5  # a second or two, after which the user is told what we are waiting for

_BROKEN_CONNECTION = (
    exceptions.ConnectionError,
    exceptions.HTTPClientError,
    exceptions.IncompleteReadError,
    exceptions.FlexibleChecksumError,
)
_NO_CREDENTIALS = (
    exceptions.NoCredentialsError,
    exceptions.PartialCredentialsError,
    exceptions.ProfileNotFound,
    exceptions.SSOError,
    exceptions.TokenRetrievalError,
)
# 409 is a tie between conditional writes, which S3 asks us to send again.
_TRANSIENT_STATUSES = {408, 409, 429, *range(500, 600)} - {501}
_TRANSIENT_CODES = {"BadDigest", "IDPCommunicationError", "IncompleteBody", "RequestTimeout"}
_TRANSIENT_CODES |= {"SlowDown", "Throttling", "ThrottlingException"}
_DENIED = "access denied; check the access key, its secret, and the bucket's policy"
_REFUSALS = {
    "NoSuchBucket": "the bucket does not exist; create it, or check its name and the S3 endpoint",
    "InvalidBucketName": "the bucket's name is not valid",
    "InvalidAccessKeyId": "access denied: the access key is unknown; check AWS_ACCESS_KEY_ID",
    "SignatureDoesNotMatch": "access denied: the secret key is wrong; check AWS_SECRET_ACCESS_KEY",
    "ExpiredToken": "access denied: the session token has expired; renew it",
    "InvalidObjectState": "the object is archived, as in Glacier, and cannot be read; "
    "restore it with `aws s3api restore-object`, or leave it out of the input",
    "InvalidToken": _DENIED,
    "AccessDenied": _DENIED,
    "403": _DENIED,
}

_log = logging.getLogger(__name__)


def address(uri: str) -> dict[str, str]:
    bucket, _, key = uri.removeprefix(S3).partition("/")
    return {"Bucket": bucket, "Key": key}


def request[Result](uri: str, send: Callable[[Any], Result], retry: bool = True) -> Result:
    """`send(client)`, repeated through an outage. A failure is a `StorageError` that names `uri`.

    `send` must be safe to repeat, and must read the whole of any body that it asks for.
    """
    limit, deadline, pause = None, None, _FIRST_PAUSE
    for attempt in itertools.count(1):
        try:
            client, limit = _client()
            return send(client)
        except (exceptions.BotoCoreError, exceptions.ClientError) as error:
            failure, is_transient = _explain(uri, error), _is_transient(error)
        deadline = deadline or monotonic() + RETRY_SECONDS
        if not (retry and is_transient) or (attempt >= limit if limit else monotonic() >= deadline):
            break
        if attempt == _QUIET_ATTEMPTS:
            _log.warning("%s; trying again", failure)
        sleep(pause * random.uniform(0.5, 1))
        pause = min(2 * pause, _LONGEST_PAUSE)
    # With no cause attached: a server's own account of a bad signature quotes the access key.
    raise failure


def _client() -> tuple[Any, int | None]:
    """One client per process and AWS environment, since a reused worker may be given another."""
    settings = frozenset(item for item in os.environ.items() if item[0].startswith("AWS_"))
    return _connect(os.getpid(), settings)


@functools.lru_cache(maxsize=1)
def _connect(process: int, settings: frozenset[tuple[str, str]]) -> tuple[Any, int | None]:
    """A client, and the user's own limit on attempts."""
    session = botocore.session.Session()
    config = Config(
        retries={"total_max_attempts": 1},
        connect_timeout=_CONNECT_TIMEOUT,
        max_pool_connections=CONNECTIONS,
    )
    try:
        client = boto3.Session(botocore_session=session).client("s3", config=config)
        return client, session.get_config_variable("max_attempts")
    except ValueError as error:  # such as an endpoint with no http://
        raise AccessError(f"the AWS settings are not valid: {error}") from None


def _is_transient(error: Exception) -> bool:
    if isinstance(error, exceptions.ClientError):
        status = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode")
        return status in _TRANSIENT_STATUSES or _code(error) in _TRANSIENT_CODES
    return isinstance(error, _BROKEN_CONNECTION) and not _is_untrusted(error)


def _is_untrusted(error: Exception) -> bool:
    return isinstance(error, exceptions.SSLError) and "CERTIFICATE_VERIFY_FAILED" in str(error)


def _code(error: exceptions.ClientError) -> str:
    return str(error.response.get("Error", {}).get("Code"))


def _explain(uri: str, error: Exception) -> StorageError:
    if isinstance(error, exceptions.ClientError):
        code = _code(error)
        if code in _REFUSALS:
            return AccessError(f"{uri}: {_REFUSALS[code]}")
        if code in ("NoSuchKey", "NoSuchUpload", "404"):
            return MissingFileError(f"{uri}: no such file")
        if code in ("PreconditionFailed", "InvalidRange"):
            return ChangedFileError(f"{uri}: changed while it was being read")
        answer = f"{uri}: S3 answered {code}: {error.response.get('Error', {}).get('Message')}"
        if _is_transient(error):
            return StorageError(answer)
        return AccessError(f"{answer} (trying again will not help)")
    if isinstance(error, _NO_CREDENTIALS):
        advice = "give this machine a role, a profile, or AWS_ACCESS_KEY_ID and its secret"
        return AccessError(f"{uri}: access denied: {error}; {advice}")
    if isinstance(error, exceptions.ParamValidationError):
        return AccessError(f"{uri}: the bucket's name is not valid")
    if _is_untrusted(error):
        return AccessError(f"{uri}: {error}; name the server's authority in AWS_CA_BUNDLE")
    return StorageError(f"{uri}: cannot reach S3: {error}")
