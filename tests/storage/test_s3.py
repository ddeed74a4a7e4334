"""S3 under outages, refusals and size limits. Pauses between retries move a simulated clock."""

import hashlib
import random

import boto3
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from brutus import storage
from brutus.storage import s3, s3_requests, s3_upload
from tests.storage.faulty import faulty_proxy, once

PART = 5 << 20  # the least that S3 allows


@pytest.fixture(scope="module")
def module_proxy(s3_server):
    with faulty_proxy(s3_server.port) as proxy:
        yield proxy


@pytest.fixture
def proxy(module_proxy, bucket, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{module_proxy.server_port}")
    monkeypatch.setattr(s3_upload, "PART_BYTES", PART)
    module_proxy.requests, module_proxy.fault = [], lambda exchange: False
    return module_proxy


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    pauses = []
    monkeypatch.setattr(s3_requests, "sleep", pauses.append)
    monkeypatch.setattr(s3_requests, "monotonic", lambda: sum(pauses))
    return pauses


def open_uploads(bucket):
    listing = boto3.Session().client("s3").list_multipart_uploads(Bucket=bucket[len("s3://") :])
    return listing.get("Uploads", [])


def lose_the_answer(exchange):
    return exchange.forward()


@pytest.mark.parametrize("fault", [lambda _: True, lambda sent: sent.refuse(503, "SlowDown")])
def test_every_operation_rides_out_a_minutes_outage(bucket, proxy, pauses, fault):
    proxy.fault = lambda exchange: sum(pauses) < 60 and fault(exchange)
    a, b = f"{bucket}/a", f"{bucket}/b"
    for operation, expected in [
        (lambda: storage.write_bytes(a, b"rates"), None),
        (lambda: storage.create(a, b"prices"), False),
        (lambda: storage.move({a: b}), None),
        (lambda: [file.uri for file in storage.list_folder(bucket)], [b]),
        (lambda: storage.open_read(b).read(), b"rates"),
        (lambda: storage.delete([b]), None),
    ]:
        pauses.clear()
        assert operation() == expected and sum(pauses) >= 60


def test_a_tie_is_sent_again_with_pauses_but_not_for_ever(bucket, proxy, pauses, caplog):
    proxy.fault = lambda exchange: exchange.refuse(409, "ConditionalRequestConflict")
    with pytest.raises(storage.StorageError, match="ConditionalRequestConflict") as failure:
        storage.create(f"{bucket}/a", b"")
    assert not isinstance(failure.value, storage.AccessError)
    assert 90 <= sum(pauses) <= 95 and len(proxy.requests) == len(pauses) + 1 < 45
    assert caplog.text.count("trying again") == 1


def test_the_users_limit_on_attempts_is_kept(bucket, proxy, monkeypatch):
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "3")
    proxy.fault = lambda exchange: True
    with pytest.raises(storage.StorageError, match="cannot reach S3"):
        storage.read_bytes(f"{bucket}/a")
    assert proxy.requests == ["GET"] * 3


@pytest.mark.parametrize("read", [storage.read_bytes, lambda uri: storage.open_read(uri).read()])
def test_a_body_that_is_cut_short_is_fetched_again(bucket, proxy, read):
    def cut(exchange):
        status, headers, body = exchange.forward()
        return exchange.answer(status, headers, body[:100])

    storage.write_bytes(f"{bucket}/a", b"rates " * 1000)
    proxy.fault = once(cut, lambda exchange: exchange.command == "GET")
    assert read(f"{bucket}/a") == b"rates " * 1000 and proxy.requests.count("GET") == 2


def test_a_create_whose_answer_was_lost_still_wins(bucket, proxy):
    proxy.fault = once(lose_the_answer)
    assert storage.create(f"{bucket}/a", b"mine") and proxy.requests.count("PUT") == 2


@pytest.mark.parametrize(
    ("status", "code", "said"),
    [
        (403, "InvalidObjectState", "archived.*restore it"),
        (400, "KMS.DisabledException", "KMS.DisabledException.*will not help"),
        (501, "NotImplemented", "will not help"),
    ],
)
def test_a_permanent_error_says_so_at_once(bucket, proxy, pauses, status, code, said):
    storage.write_bytes(f"{bucket}/a", b"rates")
    proxy.fault = lambda exchange: exchange.command == "GET" and exchange.refuse(status, code)
    with pytest.raises(storage.AccessError, match=said):
        storage.open_read(f"{bucket}/a").read()
    assert not pauses


def test_an_endpoint_with_no_scheme_is_explained(server_environment, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", "127.0.0.1:9000")
    with pytest.raises(storage.AccessError, match=r"not valid.*127\.0\.0\.1:9000"):
        storage.read_bytes("s3://news/a")


def test_a_store_that_ignores_conditions_is_refused(bucket, proxy):
    storage.check_create(f"{bucket}/out")
    proxy.fault = lambda exchange: exchange.command == "PUT" and exchange.answer(200, {}, b"")
    with pytest.raises(storage.AccessError, match="out: this server ignores If-None-Match"):
        storage.check_create(f"{bucket}/out")
    assert storage.list_folder(bucket) == []


@pytest.mark.parametrize(("size", "puts"), [(0, 1), (PART, 1), (PART + 1, 2), (2 * PART, 2)])
def test_a_large_file_goes_up_in_parts(bucket, proxy, size, puts):
    data = random.Random(0).randbytes(size)
    with storage.open_write(f"{bucket}/a") as stream:
        stream.write(data[:1000])
        stream.write(data[1000:])
        assert stream.tell() == size and proxy.requests.count("PUT") == puts - 1
    assert proxy.requests.count("PUT") == puts
    assert hashlib.md5(storage.read_bytes(f"{bucket}/a")).digest() == hashlib.md5(data).digest()


@pytest.mark.parametrize("query", ["partNumber=2", "?uploadId="])
def test_parquet_in_parts_survives_a_lost_answer(bucket, proxy, query):
    table = pa.table({"n": pa.array(range(PART // 6))})
    proxy.fault = once(lose_the_answer, lambda exchange: query in exchange.path)
    with storage.open_write(f"{bucket}/a") as stream:
        pq.write_table(table, stream, compression="none", use_dictionary=False)
    assert len(proxy.requests) >= 5 and not open_uploads(bucket)
    assert pq.read_table(storage.open_read(f"{bucket}/a")).equals(table)


def test_an_interrupted_upload_leaves_the_old_file_and_no_parts(bucket, proxy):
    storage.write_bytes(f"{bucket}/a", b"old")
    with pytest.raises(KeyboardInterrupt), storage.open_write(f"{bucket}/a") as stream:
        stream.write(bytes(PART + 1))
        assert open_uploads(bucket)
        raise KeyboardInterrupt
    assert storage.read_bytes(f"{bucket}/a") == b"old" and not open_uploads(bucket)


def test_a_file_too_large_for_s3_to_copy_is_still_moved(bucket, proxy, monkeypatch):
    monkeypatch.setattr(s3, "LARGEST_COPY", 4)
    storage.write_bytes(f"{bucket}/a", b"rates")
    proxy.fault = lambda sent: (
        "x-amz-copy-source" in sent.headers and sent.refuse(400, "InvalidRequest")
    )
    storage.move({f"{bucket}/a": f"{bucket}/b"})
    assert storage.read_bytes(f"{bucket}/b") == b"rates" and not storage.stat(f"{bucket}/a")
