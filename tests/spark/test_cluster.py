"""All four jobs on a standalone master, whose two workers cannot import Brutus themselves."""

import os
import subprocess
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from brutus import storage
from tests.corpus.folders import records
from tests.servers import SECRET_KEY, free_port, wait_until
from tests.spark.wire import auto

BIN = Path(sys.executable).parent
QUICK_JVM = {"JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}
SENTENCES = [
    "Crews NNS (TOP(S(NP*) - - (ARG0*)|shut VBD (VP* shut shut.01 (V*)"
    "|the DT (NP* - - (ARG1*|roads NNS *)))) - - *)",
    "Prices NNS (TOP(S(NP*) - - (ARG1*)|rose VBD (VP* rise rise.01 (V*)"
    "|sharply RB (ADVP*)))) - - (ARGM-MNR*)",
    "Crews NNS (TOP(S(S(NP*) - - (ARG0*) *|left VBD (VP*)) leave leave.11 (V*) *|and CC * - - * *"
    "|prices NNS (S(NP*) - - * (ARG1*)|rose VBD (VP*)))) rise rise.01 * (V*)",
]


def gold_conll(document):
    rows = (enumerate(sentence.split("|")) for sentence in SENTENCES * 10)
    return "".join(
        "".join(f"{document} {number} {place} {word}\n" for place, word in words) + "\n"
        for number, words in enumerate(rows)
    ).encode()


@pytest.fixture
def master(tmp_path, server_environment):
    """Its URL. The workers have credentials, as a role would give them, but no endpoint."""
    python = tmp_path / "python"  # -S skips the .pth file that points at the checkout
    python.write_text(
        f'#!/bin/sh\nPYTHONPATH="$PYTHONPATH:{sysconfig.get_path("purelib")}" '
        f'exec "{sys.executable}" -S "$@"\n'
    )
    python.chmod(0o755)
    hidden = ("AWS_ENDPOINT_URL", "PYTHONPATH")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    check = subprocess.run(
        [python, "-c", "import brutus"], cwd=tmp_path, env=environment, check=False
    )
    assert check.returncode
    port, daemons = free_port(), []

    def start(name, role, *options):
        command = [BIN / "spark-class", f"org.apache.spark.deploy.{role.lower()}.{role}"]
        command += ["--host", "127.0.0.1", "--webui-port", "0", *options]
        settings = (
            environment | QUICK_JVM | {"SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false"}
        )
        with (tmp_path / f"{name}.log").open("w") as log:
            daemons.append(
                psutil.Popen(command, cwd=tmp_path, env=settings, stdout=log, stderr=log)
            )

    url = f"spark://127.0.0.1:{port}"
    try:
        start("master", "Master", "--port", str(port))
        wait_until(lambda: "ALIVE" in (tmp_path / "master.log").read_text())
        for name in ("one", "two"):
            start(name, "Worker", "--cores", "1", "--memory", "1g", "--work-dir", name, url)
        wait_until(lambda: (tmp_path / "master.log").read_text().count("Registering worker") >= 2)
        yield url
    finally:
        for daemon in daemons:
            for process in [*daemon.children(recursive=True), daemon]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            daemon.wait()


def test_a_treebank_becomes_a_model_that_labels_a_bucket(master, bucket, tmp_path):
    def submit(job, source, output, *flags):
        command = [BIN / "brutus", "submit", job]
        command += ["--input", f"{bucket}/{source}", "--output", f"{bucket}/{output}", *flags]
        settings = os.environ | QUICK_JVM | {"PYSPARK_PYTHON": str(tmp_path / "python")}
        settings["SPARK_CONF_DIR"] = str(tmp_path)
        done = subprocess.run(command, cwd=tmp_path, env=settings, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    (tmp_path / "spark-defaults.conf").write_text(f"spark.master {master}\nspark.ui.enabled false")
    for name in ("a", "b"):
        storage.write_bytes(f"{bucket}/gold/{name}.gold_conll", gold_conll(name))
    storage.write_bytes(f"{bucket}/wire/a.auto", auto("bridge", "port"))
    (tmp_path / "fit.yaml").write_text("features: [ccg, parg]\niterations: 5\n")
    submit("convert_treebank", "gold", "treebank")
    submit("extract_features", "treebank", "features")
    submit("train_model", "features", "model", "--config", "fit.yaml")
    submit("label_corpus", "wire", "out", "--model", f"{bucket}/model", "--unit-megabytes", "2e-4")

    arguments = [row["propositions"][0]["arguments"] for row in records(f"{bucket}/out")]
    assert [[(a["role"], a["text"]) for a in some] for some in arguments] == [
        [("ARG0", "Crews"), ("ARG1", f"the {noun}")] for noun in ("bridge", "port")
    ]
    for worker in ("one", "two"):
        logs = [log.read_text() for log in (tmp_path / worker).glob("*/*/stderr")]
        assert logs and not any(SECRET_KEY in log for log in logs)
