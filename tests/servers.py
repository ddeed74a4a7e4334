"""Real servers for the tests, all on loopback: one Spark session, and an S3 server.

The S3 server is MinIO if it is on the PATH, and else moto. BRUTUS_S3_SERVER=weed picks SeaweedFS.
"""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
import uuid
from contextlib import suppress

import pytest

from brutus import storage

ACCESS_KEY, SECRET_KEY = "brutus-tests", "not-a-real-secret"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


class S3Server:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.endpoint = f"http://127.0.0.1:{self.port}"
        self.kind = os.getenv("BRUTUS_S3_SERVER") or ("minio" if shutil.which("minio") else "moto")
        self.is_minio = self.kind == "minio"

    def start(self):
        settings = {"MINIO_ROOT_USER": ACCESS_KEY, "MINIO_ROOT_PASSWORD": SECRET_KEY}
        settings |= {f"MINIO_{name}": "off" for name in ("UPDATE", "BROWSER", "CALLHOME_ENABLE")}
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                self._command(), env=os.environ | settings, stdout=log, stderr=log
            )
        wait_until(self._answers)

    def _command(self):
        if self.kind == "moto":
            return [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(self.port)]
        if self.kind == "minio":
            command = ["minio", "server", "--address", f"127.0.0.1:{self.port}", "--quiet"]
            return [*command, "--certs-dir", self.folder / "certs", self.folder / "data"]
        command = ["weed", "server", f"-dir={self.folder}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"]
        command += ["-volume.max=2000", "-s3", f"-s3.port={self.port}", "-s3.port.iceberg=0"]
        parts = ("master", "volume", "filer")
        command += [f"-{part}.port={free_port()}" for part in parts]
        return command + [f"-{part}.port.grpc={free_port()}" for part in (*parts, "s3")]

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        page = {"minio": "/minio/health/cluster", "weed": "/status", "moto": "/"}[self.kind]
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with suppress(OSError), direct.open(self.endpoint + page):
            return True
        return False

    def stop(self):
        self.process.kill()
        self.process.wait()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Under xdist a file's tests share a process, and so do all that use the Spark session."""
    users = {item.path for item in items if "spark" in item.fixturenames}
    for item in items:
        group = "spark" if item.path in users else item.nodeid.partition("::")[0]
        item.add_marker(pytest.mark.xdist_group(group))
    # The slowest go first, so that neither process is left with a long test at the end.
    items.sort(key=lambda item: item.path.parent.name not in ("spark", "training", "docs"))


@pytest.fixture(scope="session")
def server_environment():
    """Our own credentials and Python, and nothing of the developer's AWS account."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        for name, value in {
            "AWS_ACCESS_KEY_ID": ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_EC2_METADATA_DISABLED": "true",
            "NO_PROXY": "127.0.0.1,localhost",
            "PYSPARK_PYTHON": sys.executable,
            "PYSPARK_DRIVER_PYTHON": sys.executable,
        }.items():
            patch.setenv(name, value)
        yield


@pytest.fixture(scope="session")
def s3_server(tmp_path_factory, server_environment):
    server = S3Server(tmp_path_factory.mktemp("s3"))
    server.start()
    yield server
    server.stop()


@pytest.fixture
def bucket(s3_server, monkeypatch):
    """The URI of a new, empty bucket."""
    import boto3

    monkeypatch.setenv("AWS_ENDPOINT_URL", s3_server.endpoint)
    name = f"test-{uuid.uuid4().hex}"
    boto3.Session().client("s3").create_bucket(Bucket=name)
    return f"s3://{name}"


@pytest.fixture(params=["local", "s3"])
def folder(request, tmp_path):
    """The URI of an empty folder, once on disk and once in S3."""
    if request.param == "local":
        return str(tmp_path / "folder")
    return request.getfixturevalue("bucket") + "/folder"


@pytest.fixture(scope="session")
def spark(tmp_path_factory, server_environment):
    from pyspark.sql import SparkSession

    settings = {
        "spark.master": "local[2,2]",
        "spark.log.level": "OFF",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": str(free_port()),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("AWS_ENDPOINT_URL", raising=False)  # jobs must send it themselves
        session = SparkSession.builder.config(map=settings).getOrCreate()
    with session:
        yield session


def copy_folder(source, target):
    """To or from S3 as well."""
    folder = storage.normalize(source)
    for file in storage.list_folder(folder):
        name = file.uri[len(folder) + 1 :]
        storage.write_bytes(storage.join(target, name), storage.read_bytes(file.uri))
