import csv
import io
import json

import pyarrow.parquet as pq
import pytest

import brutus
from brutus.cli.main import main
from brutus.formats.output.records import write_jsonl, write_parquet
from tests.records import batch, denial, refusal, roads


@pytest.fixture
def labelled(tmp_path):
    folder = tmp_path / "labelled"
    (folder / "_log").mkdir(parents=True)
    with (folder / "part-0.parquet").open("wb") as stream:
        write_parquet([batch(roads())], stream)
    with (folder / "part-1.jsonl").open("wb") as stream:
        write_jsonl([batch(denial())], stream)
    (folder / "_log/0").write_text("not records")
    (folder / "_SUCCESS").touch()
    return folder


def export(*words):
    return main(["export", *map(str, words)])


def test_a_runs_folder_becomes_csv_on_standard_output(labelled, capsys):
    assert export(labelled) == 0
    rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    assert [(row["arg0"], row["verb"]) for row in rows] == [
        ("Crews", "shut"),
        ("Oslo and Bergen", "deny"),
        ("Oslo and Bergen", "sink"),
    ]


def test_the_outputs_name_picks_the_format(labelled, tmp_path):
    assert export(labelled, "--no-text", "--output", tmp_path / "table.PARQUET") == 0
    assert export(labelled, "--output", tmp_path / "srl.json") == 0
    table = pq.read_table(tmp_path / "table.PARQUET")
    assert table["arg1_heads"].to_pylist() == [["roads"], ["sinking"], ["ship"]]
    assert "text" not in table.column_names
    assert len(json.loads((tmp_path / "srl.json").read_text())) == 2


def test_an_unfinished_run_is_refused_unless_its_parts_are_named(labelled, capsys):
    (labelled / "_SUCCESS").unlink()
    assert export(labelled) == 1
    assert "no _SUCCESS" in capsys.readouterr().err
    assert export(labelled / "part-*") == 0
    assert len(capsys.readouterr().out.splitlines()) == 4


def test_a_damaged_part_leaves_no_table_behind(labelled, tmp_path, capsys):
    (labelled / "part-2.parquet").write_bytes(b"PAR1 cut short")
    assert export(labelled, "--output", tmp_path / "table.csv") == 1
    assert "part-2.parquet" in capsys.readouterr().err
    assert not (tmp_path / "table.csv").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("labelled --output labelled/table.csv", "among the records"),
        ("labelled/part-0.parquet --output labelled/part-0.parquet", "also an input"),
        ("labelled --output table.xlsx", "pass --format"),
        ("labelled --no-text --format jsonl", "--no-text is for the proposition table"),
        ("labelled --frames frames", "--frames glosses"),
        ("nowhere", "no records there"),
    ],
)
def test_a_mistake_gets_one_line_and_no_output(labelled, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(labelled.parent)
    assert export(*words.split()) != 0
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


@pytest.mark.parametrize("format", ["csv", "html"])
def test_the_options_reach_every_format(tmp_path, monkeypatch, capsys, format):
    monkeypatch.chdir(tmp_path)
    with (tmp_path / "records.jsonl").open("wb") as stream:
        write_jsonl([batch(refusal(), refusal(doc_index=1, doc_id="reprinted"))], stream)
    (tmp_path / "actors.csv").write_text("alias,name\nAna Ortiz,Ana María Ortiz\n")
    options = "--aliases actors.csv --dedupe --min-confidence 0.8"
    assert export("records.jsonl", *options.split(), "--format", format) == 0
    out = capsys.readouterr().out
    assert ("refuse.01" in out, "meet.03" in out, "reprinted" in out) == (True, False, False)


def test_a_field_that_only_a_later_part_kept_is_a_column(labelled, capsys):
    with (labelled / "part-2.parquet").open("wb") as stream:
        write_parquet([batch(roads(meta={"desk": "weather"}))], stream)
    assert export(labelled) == 0
    rows = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert [row["desk"] for row in rows] == ["", "", "", "weather"]


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_table_goes_to_s3(labelled, bucket, suffix):
    assert export(labelled, "--output", f"{bucket}/table.{suffix}") == 0
    assert brutus.read_table(f"{bucket}/table.{suffix}")["verb"].tolist() == [
        "shut",
        "deny",
        "sink",
    ]
