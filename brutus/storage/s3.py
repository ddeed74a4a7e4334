"""Objects in S3 or a server like it, through boto3 and the usual AWS credential chain."""

import fnmatch
import io
import re
import shutil
from collections.abc import Iterator, Sequence
from typing import Any

from brutus.storage.errors import AccessError, ChangedFileError, MissingFileError
from brutus.storage.s3_requests import CONNECTIONS as CONNECTIONS
from brutus.storage.s3_requests import address, request
from brutus.storage.s3_upload import open_write
from brutus.storage.uris import S3, File, is_hidden

LARGEST_COPY = 5 << 30  # bytes that S3 copies in one request


def _starting_with(prefix: str, page_size: int = 1000) -> Iterator[File]:
    bucket, key = address(prefix).values()
    query = {"Bucket": bucket, "Prefix": key, "MaxKeys": page_size}
    while True:
        page = request(prefix.rstrip("/"), lambda s3: s3.list_objects_v2(**query))
        for item in page.get("Contents", ()):
            if not item["Key"].endswith("/"):  # a console's marker for a folder
                yield File(f"{S3}{bucket}/{item['Key']}", item["Size"], item["ETag"].strip('"'))
        if not page.get("IsTruncated"):
            return
        query["ContinuationToken"] = page["NextContinuationToken"]


def stat(uri: str) -> File | None:
    if not address(uri)["Key"]:
        return None
    try:
        head = request(uri, lambda s3: s3.head_object(**address(uri)))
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

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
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
            data = read_bytes(uri, IfMatch=f'"{version}"', Range=f"bytes={self._position}-{last}")
        except AccessError, ChangedFileError:
            if stat(uri):
                raise
            # For a deleted key, S3 answers 403 if we may not list the bucket, and SeaweedFS 412.
            raise MissingFileError(f"{uri}: no such file") from None
        self._position += len(data)
        return data


def read_bytes(uri: str, **options: str) -> bytes:
    return request(uri, lambda s3: bytes(s3.get_object(**address(uri), **options)["Body"].read()))


def create(uri: str, data: bytes) -> bool:
    try:
        request(uri, lambda s3: s3.put_object(**address(uri), Body=data, IfNoneMatch="*"))
    except ChangedFileError:  # the condition failed
        return read_bytes(uri) == data  # a retried request can lose to itself
    return True


def move(source: str, target: str) -> None:
    try:
        request(source, lambda s3: s3.copy_object(**address(target), CopySource=address(source)))
    except AccessError:
        file = stat(source)
        if file is None or file.size <= LARGEST_COPY:
            raise
        with open_write(target) as written:
            shutil.copyfileobj(Reader(file), written, 64 << 20)
    delete(source)


def delete(uri: str) -> None:
    request(uri, lambda s3: s3.delete_object(**address(uri)))
