import csv
import io
import json
import os
import pty
import re
import subprocess
import sys
import termios
from contextlib import suppress

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import brutus
from brutus.cli.main import COMMANDS, main

ARREST = "The police arrested two men."
DERIVATION = (
    "ID=1\n(<T S[dcl] 1 2> (<T NP 0 1> (<L N NNS NNS Prices N>) ) "
    r"(<L S[dcl]\NP VBD VBD rose S[dcl]\NP>) )"
    "\n"
)
BRUTUS = "import sys; from brutus.cli.main import main; status = main()"


def command(*words, then=""):
    return [sys.executable, "-c", f"{BRUTUS}\n{then}\nsys.exit(status)", *map(str, words)]


@pytest.fixture
def label(tmp_path, monkeypatch, capsys):
    """Runs `brutus label` on files with these contents, and gives its status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(files, *words):
        for name, content in files.items():
            (tmp_path / name).write_text(content)
        return main(["label", *files, *words]), *capsys.readouterr()

    return run


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"brutus {brutus.__version__}\n"


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([name, "--help"])
    assert capsys.readouterr().out.startswith(f"usage: brutus {name} ")


def test_text_and_derivations_go_into_one_table_in_the_order_given(label):
    status, out, err = label({"b.txt": ARREST, "a.auto": DERIVATION}, "--format", "csv")
    rows = [(row["verb"], row["arg1"]) for row in csv.DictReader(io.StringIO(out))]
    assert (status, rows, err) == (0, [("arrest", "two men"), ("rise", "Prices")], "")


def test_the_page_holds_the_derivation(label):
    _, out, _ = label({"a.auto": DERIVATION}, "--format", "html")
    assert r'"0  S[dcl]\\NP","2 \u003c S[dcl]"' in out


def test_a_bad_document_is_reported_and_the_rest_are_labelled(label):
    good = json.dumps({"text": ARREST})
    status, out, err = label({"a.jsonl": f"{good}\n{{oops\n{good}\n"}, "--format", "jsonl")
    assert [json.loads(line)["doc_index"] for line in out.splitlines()] == [0, 2]
    assert "a.jsonl, line 2: " in err
    assert err.endswith("documents labelled: 2; rejected: 1\n")
    assert status == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.txt"], "missing.txt: no file is there"),
        (["Crews shut the roads."], "pipe it in"),
        (["--model", "nwes", "--format", "csv"], "nwes"),
        (["--workers", "0"], "--workers"),
        (["--frames", "."], "no frame files"),
    ],
)
def test_a_mistake_gets_one_line_before_any_output(label, words, cause):
    status, out, err = label({"a.txt": ARREST}, *words)
    assert (status > 0, out, err.count("\n")) == (True, "", 1)
    assert cause in err


def test_parquet_times_in_nanoseconds_are_read(tmp_path):
    moment = pa.array([1_709_294_400_123_456_789], pa.timestamp("ns"))
    desk = pa.StructArray.from_arrays([moment], ["filed"])
    table = pa.table({"text": [ARREST], "date": moment, "desk": desk})
    pq.write_table(table, tmp_path / "a.parquet")
    words = command("label", tmp_path / "a.parquet", "--format=jsonl", "--keep=desk.filed")
    record = json.loads(subprocess.run(words, capture_output=True, check=True).stdout)
    assert record["date"].startswith("2024-03-01")
    assert record["meta"]["desk.filed"].endswith("12:00:00.123456")


def test_a_sentence_on_standard_input_needs_no_slow_library_and_no_locale():
    process = subprocess.run(
        command("label", then="print(*sys.modules, file=sys.stderr)"),
        input="The café opened.".encode(),
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
        check=True,
    )
    assert "(ARG1)  The café\n" in process.stdout.decode()
    modules = process.stderr.decode().split()
    assert "onnxruntime" in modules
    assert not {"pyspark", "sklearn", "boto3", "torch"}.intersection(modules)


def test_a_closed_pipe_ends_the_command_in_silence(tmp_path):
    (tmp_path / "a.auto").write_text(DERIVATION)
    reading, writing = os.pipe()
    os.close(reading)
    words = command("label", tmp_path / "a.auto")
    process = subprocess.run(words, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (process.returncode, process.stderr) == (141, b"")


def test_a_terminal_gets_colour_and_a_progress_bar(tmp_path):
    (tmp_path / "a.auto").write_text(DERIVATION * 3)
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
    words, shown = command("label", tmp_path / "a.auto"), b""
    with subprocess.Popen(words, stdout=terminal, stderr=terminal, env=environment):
        os.close(terminal)
        with suppress(OSError):  # how Linux says that the other end has closed
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    assert re.search(rb"\x1b\[32m[^\x1b]*ARG1", shown)
    assert b"3/3" in shown


def test_one_step_writes_what_export_makes_of_the_records(label, tmp_path):
    articles = [
        {"id": n, "date": f"2024-03-0{3 - n}", "desk": "crime", "text": ARREST} for n in (1, 2)
    ]
    files = {"a.jsonl": "\n".join(map(json.dumps, articles))}
    options = ["--dedupe", "--table", "arguments", "--min-confidence", "0.1"]
    assert label(files, "--keep", "desk", *options, "--output", "direct.parquet")[:2] == (0, "")
    assert label(files, "--keep", "desk", "--output", "records.jsonl")[0] == 0
    assert main(["export", "records.jsonl", *options, "--output", "later.parquet"]) == 0
    table = pq.read_table(tmp_path / "direct.parquet")
    assert table == pq.read_table(tmp_path / "later.parquet")
    assert table.select(["doc_id", "desk"]).to_pylist() == [{"doc_id": "2", "desk": "crime"}] * 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--output a.jsonl", "also an input"),
        ("--output link/a.jsonl", "also an input"),
        ("--output old.csv --aliases old.csv", "also an input"),
        ("--output old.csv --text-field bodyy", "every document was rejected"),
    ],
)
def test_a_slip_overwrites_nothing(label, tmp_path, words, cause):
    (tmp_path / "link").symlink_to(tmp_path)
    (tmp_path / "old.csv").write_text("yesterday")
    status, _, err = label({"a.jsonl": (article := json.dumps({"text": ARREST}))}, *words.split())
    assert status > 0
    assert cause in err
    assert [(tmp_path / n).read_text() for n in ("a.jsonl", "old.csv")] == [article, "yesterday"]
