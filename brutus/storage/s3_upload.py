"""Writing an object of any size to S3, through a temporary file that holds one part of it."""

import io
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO, cast

from brutus.storage.errors import MissingFileError, StorageError
from brutus.storage.s3_requests import address, request

# S3 takes 10,000 parts, which makes 5 TiB. Parts are large so that a job's files are one PUT each:
# a killed process cannot abort its multipart upload, which stays and is billed.
PART_BYTES = 525 << 20


@contextmanager
def open_write(uri: str) -> Iterator[BinaryIO]:
    try:
        with tempfile.TemporaryFile() as spool:
            upload = _Upload(uri, spool)
            try:
                yield cast(BinaryIO, upload)
                upload.complete()
            except BaseException:
                upload.abort()
                raise
    except OSError as error:
        if error.errno is None:
            raise
        raise StorageError(f"{uri}: cannot spool in {tempfile.gettempdir()}: {error}") from error


class _Upload(io.BufferedIOBase):
    """Closing it does nothing to the object, as the caller's wrappers close what they wrap."""

    def __init__(self, uri: str, spool: BinaryIO) -> None:
        self._uri, self._spool = uri, spool
        self._target = address(uri)  # gains UploadId when the first part is full
        self._parts: list[dict[str, Any]] = []
        self._mark = {"brutus-upload": uuid.uuid4().hex}

    def writable(self) -> bool:
        return True

    def tell(self) -> int:
        return len(self._parts) * PART_BYTES + self._spool.tell()

    def write(self, data: Any) -> int:
        rest = whole = memoryview(data).cast("B")
        while len(rest) > (room := PART_BYTES - self._spool.tell()):
            self._spool.write(rest[:room])
            self._send_part()
            rest = rest[room:]
        self._spool.write(rest)
        return len(whole)

    def complete(self) -> None:
        if not self._parts:
            self._send_spool("put_object")
            return
        self._send_part()
        try:
            self._send("complete_multipart_upload", MultipartUpload={"Parts": self._parts})
        except MissingFileError:  # as it is when a request succeeded, was not answered, and re-sent
            head = request(self._uri, lambda s3: s3.head_object(**address(self._uri)))
            if {key.lower(): value for key, value in head["Metadata"].items()} != self._mark:
                raise

    def abort(self) -> None:
        if "UploadId" in self._target:
            with suppress(StorageError):  # the error that brought us here is the one to report
                request(self._uri, lambda s3: s3.abort_multipart_upload(**self._target), False)

    def _send_part(self) -> None:
        if "UploadId" not in self._target:
            begun = self._send("create_multipart_upload", Metadata=self._mark)
            self._target["UploadId"] = begun["UploadId"]
        number = len(self._parts) + 1
        answer = self._send_spool("upload_part", PartNumber=number)
        self._parts.append({"PartNumber": number, "ETag": answer["ETag"]})
        self._spool.seek(0)
        self._spool.truncate()

    def _send(self, operation: str, **options: Any) -> Any:
        return request(self._uri, lambda s3: getattr(s3, operation)(**self._target, **options))

    def _send_spool(self, operation: str, **options: Any) -> Any:
        def send(s3: Any) -> Any:
            self._spool.seek(0)
            return getattr(s3, operation)(**self._target, Body=self._spool, **options)

        return request(self._uri, send)
