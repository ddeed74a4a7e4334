"""The main job on real Spark and a real S3 server, undisturbed and under failures."""

import os
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

import brutus.spark
from brutus import storage
from brutus.cli.main import run_job
from brutus.core.settings.reading import ReadSettings
from brutus.formats.documents.sources import read_uri
from brutus.formats.output.records import record_dicts
from brutus.pipeline.stream import label_entries
from brutus.spark.tasks import SparkCluster
from tests.corpus.folders import parts, records, rejects, succeeded
from tests.servers import SECRET_KEY
from tests.spark.wire import STORIES, Wire, auto, without_source

JOB = Path(__file__).parents[2] / "jobs/label_corpus.py"


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    """The wire's rows from one process, with no Spark."""
    entries = read_uri(Wire(tmp_path_factory.mktemp("wire")).input, ReadSettings())
    rows = [row for done in label_entries(entries, None) for row in record_dicts(done.records)]
    assert len(rows) == STORIES and all(row["propositions"] for row in rows)
    return without_source(rows)


@contextmanager
def submitted(flags, log):
    """Plain spark-submit, with no master. Standard output goes to LOG.out."""
    command = [Path(sys.executable).with_name("spark-submit"), JOB, *flags]
    settings = {"JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -Dspark.ui.enabled=false"}
    with log.open("w") as errors, log.with_suffix(".out").open("w") as output:
        job = psutil.Popen(command, stdout=output, stderr=errors, env=os.environ | settings)
    try:
        yield job
    finally:
        if job.poll() is None:
            kill([job, *job.children(recursive=True)])
            job.wait()


def is_daemon(process):
    with suppress(psutil.NoSuchProcess):  # a zombie too, which has no command line
        return "pyspark.daemon" in process.cmdline()
    return False


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def test_a_nightly_job_on_s3_and_its_exit_statuses(spark, bucket, capsys):
    source, output = f"{bucket}/in", f"{bucket}/out"

    def run(*flags):
        status = run_job("label_corpus", ["--input", source, "--output", output, *flags])
        return status, "".join(capsys.readouterr())

    assert run("--model", "ccg")[0] == 3
    storage.write_bytes(f"{source}/a.auto", auto("bridge"))
    storage.write_bytes(f"{source}/b é+%20.auto", auto("port") + b"ID=x\n(<T S 0 2> (<L\n")
    status, said = run("--model", "ccg", "--dry-run")
    assert status == 0 and "2 new" in said and not storage.list_folder(output)
    status, said = run("--model", "ccg")
    assert status == 6 and "b é+%20.auto, line 4" in said and not succeeded(output)
    assert len(parts(output)) == len(rejects(output)) == 1

    storage.delete([f"{source}/a.auto"])
    storage.write_bytes(f"{source}/b é+%20.auto", auto("ports"))
    assert run()[0] == 0 and succeeded(output) and not rejects(output)
    assert [row["tokens"][-1]["text"] for row in records(output)] == ["bridge", "ports"]
    before = parts(output)
    assert run()[0] == 0 and parts(output) == before
    assert run("--format", "jsonl")[0] == 2

    status, said = run("--output", f"{bucket}-typo/out")
    assert status == 2 and "the bucket does not exist" in said and said.count("\n") == 1
    stored = b"".join(storage.read_bytes(file.uri) for file in storage.list_folder(output))
    assert SECRET_KEY.encode() not in stored and SECRET_KEY not in str(spark.conf.getAll)


def test_plain_spark_submit_survives_killed_workers(bucket, expected, tmp_path):
    wire = Wire(bucket)
    with submitted(wire.flags, tmp_path / "log") as job:
        finished = wire.wait_for_progress(lambda: job.poll() is None)
        [daemon] = filter(is_daemon, job.children())
        workers = daemon.children()
        assert workers
        kill(workers)
        status = job.wait()
    log, output = (tmp_path / "log").read_text(), (tmp_path / "log.out").read_text()
    said = log + output
    assert status == 0, said
    assert "30 documents in = 30 labelled + 0 rejected" in output
    assert "100% done" in log and "% done" not in output and SECRET_KEY not in said
    assert "TaskSetManager" not in said and "\tat " not in said
    wire.assert_whole(expected, finished)


def test_plain_spark_submit_reports_an_executors_error_in_one_line(tmp_path):
    (tmp_path / "in.txt").write_text("Crews shut the roads.")
    flags = ["--input", tmp_path / "in.txt", "--output", tmp_path / "out", "--model", "ccg"]
    with submitted(flags, tmp_path / "log") as job:
        assert job.wait() == 2
    log = (tmp_path / "log").read_text()
    assert "the model ccg " in log and "has no parser" in log and "Traceback" not in log


def test_a_killed_driver_is_resumed_by_two_at_once(spark, bucket, expected, tmp_path):
    wire = Wire(bucket)
    with submitted(wire.flags, tmp_path / "killed") as job:
        finished = wire.wait_for_progress(lambda: job.poll() is None)
    assert not succeeded(wire.output)
    with ThreadPoolExecutor() as threads:
        runs = [
            threads.submit(brutus.spark.label_corpus, session, wire.input, wire.output)
            for session in (spark, spark.newSession())
        ]
    assert all(run.result().succeeded for run in runs)
    wire.assert_whole(expected, finished)


def test_a_run_resumes_after_the_s3_server_was_down(
    spark, bucket, s3_server, expected, monkeypatch
):
    if not s3_server.is_minio:
        pytest.skip("moto forgets its buckets when it stops")
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
    wire = Wire(bucket)
    with ThreadPoolExecutor() as threads:
        run = threads.submit(
            brutus.spark.label_corpus,
            spark,
            wire.input,
            wire.output,
            model="ccg",
            unit_megabytes=2e-4,
        )
        finished = wire.wait_for_progress(lambda: not run.done())
        s3_server.stop()
    s3_server.start()
    with pytest.raises(storage.StorageError, match="cannot reach S3"):
        run.result()
    assert run_job("label_corpus", wire.flags) == 0
    wire.assert_whole(expected, finished)


def test_a_full_disk_is_a_failure_and_no_reject(spark, tmp_path, expected, monkeypatch, capsys):
    def run_with_little_room(cluster, function, items, run=SparkCluster.run):
        def cramped(numbered):
            """The kernel refuses the later tasks' writes part of the way through."""
            number, item = numbered
            limits = resource.getrlimit(resource.RLIMIT_FSIZE)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]) if number > 9 else limits)
            try:
                return function(item)
            finally:
                resource.setrlimit(resource.RLIMIT_FSIZE, limits)

        return run(cluster, cramped, list(enumerate(items)))

    wire = Wire(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(SparkCluster, "run", run_with_little_room)
        assert run_job("label_corpus", wire.flags) == 4
    assert "File too large" in capsys.readouterr().err and not succeeded(wire.output)
    finished = wire.wait_for_progress(lambda: False)
    assert run_job("label_corpus", wire.flags) == 0
    wire.assert_whole(expected, finished)


def test_a_notebook_runs_the_job_over_spark_connect(spark, bucket, expected):
    pytest.importorskip("grpc")
    service = spark._jvm.org.apache.spark.sql.connect.service.SparkConnectService
    service.start(spark._jsc.sc())
    wire = Wire(bucket)
    notebook = """if True:
        import sys, brutus, pyspark.sql
        spark = pyspark.sql.SparkSession.builder.remote(sys.argv[1]).getOrCreate()
        brutus.spark.label_corpus(spark, *sys.argv[2:], model="ccg", format="jsonl")
        frame = spark.createDataFrame([("Crews shut the roads.",)], "text string")
        print(brutus.spark.propositions(brutus.spark.label(frame)).first().verb)
    """
    address = f"sc://127.0.0.1:{spark.conf.get('spark.connect.grpc.binding.port')}"
    command = [sys.executable, "-c", notebook, address, wire.input, wire.output]
    assert subprocess.check_output(command, text=True).split() == ["shut"]
    wire.assert_whole(expected, [])
