import csv
import json

import pytest

from brutus.cli.main import main
from brutus.core.errors import InputError
from brutus.evaluation.judged import evaluate_judged
from brutus.evaluation.samples import draw_sample
from brutus.formats.output.records import write_parquet
from tests.records import argument, batch, denial, record, roads, verb


@pytest.fixture
def sample(tmp_path, monkeypatch):
    """Runs `brutus sample` on records, and gives its exit status."""
    monkeypatch.chdir(tmp_path)

    def run(records, *flags):
        with (tmp_path / "records.parquet").open("wb") as stream:
            write_parquet([batch(*records)], stream)
        return main(["sample", "records.parquet", "--output", "check.csv", *flags])

    return run


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def score(tmp_path, text, encoding="utf-8"):
    (tmp_path / "check.csv").write_bytes(text.encode(encoding))
    return evaluate_judged(str(tmp_path / "check.csv"))


def test_a_row_reads_in_plain_words_and_no_cell_is_a_formula(sample, tmp_path):
    roles = argument("ARG0", 0, 1, names=["Ana Ortiz"]), argument("ARG2", 2, 3)
    speaker = {"start": 0, "end": 5, "text": "aides", "name": None}
    paid = verb(1, "pay.01", *roles, factuality="uncertain", speaker=speaker)
    fields = {"sentence": 1, "date": "4 March 2024", "meta": {"right": "+1"}}
    assert sample([record("@Ortiz spoke"), record("=She paid Acme", paid, **fields)]) == 0
    (row,) = rows_of(tmp_path / "check.csv")
    assert list(row.values())[:8] == [
        "",
        "'=She [[paid]] Acme",
        "pay",
        "agent: =She (= Ana Ortiz) | recipient: Acme",
        "possible, alleged or wished",
        "aides",
        "",
        "'@Ortiz spoke",
    ]
    assert (row["year"], list(row.values())[-1]) == ("2024", "'+1")


def test_a_seed_fixes_the_sample_whatever_the_batches_and_the_size():
    records = batch(*(denial(sentence=number) for number in range(200)))

    def drawn(batches, size, seed):
        sample, population = draw_sample(batches, size, seed)
        assert population == 400
        return [(one.record["sentence"][0].as_py(), one.proposition, one.before) for one in sample]

    whole = drawn([records], 60, 1)
    assert drawn([records[at : at + 7] for at in range(0, 200, 7)], 30, 1) == whole[:30]
    assert drawn([records], 60, 2) != whole
    assert len(set(whole)) == 60
    assert 18 < sum(sentence >= 100 for sentence, _, _ in whole) < 42


def test_rolesets_narrow_the_sample(sample, tmp_path, capsys):
    assert sample([roads(), denial()], "--rolesets", "Sink, shut.01") == 0
    assert {row["roleset"] for row in rows_of(tmp_path / "check.csv")} == {"sink.01", "shut.01"}
    assert sample([roads()], "--rolesets", "kill.01") == 1
    assert "no proposition there is kill.01" in capsys.readouterr().err


def test_a_judged_sample_is_scored_and_never_written_over(sample, tmp_path, capsys):
    records = [
        roads(sentence=n, date=f"{2023 + n // 10}-05-01", meta={"desk": "city"}) for n in range(21)
    ]
    sample(records)
    rows = rows_of(tmp_path / "check.csv")
    with (tmp_path / "check.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        for row in rows + rows[:3]:
            answer = "no" if int(row["sentence"]) < 2 else "Yes"
            writer.writerow(row | {"right": answer * (row["year"] != "2025")})
    assert sample(records) == 2
    assert main(["evaluate", "--judged", "check.csv", "--by", "Desk"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "judged  right  precision      95% interval  rows",
        "    20     18      90.0%   69.9% to  97.2%  all",
        "    10      8      80.0%   49.0% to  94.3%  year 2023",
        "    10     10     100.0%   72.2% to 100.0%  year 2024",
        "    20     18      90.0%   69.9% to  97.2%  source /news/a.jsonl",
        "    20     18      90.0%   69.9% to  97.2%  desk city",
        "Not judged, and left out: 1 of 21 rows.",
    ]
    main(["evaluate", "--judged", "check.csv", "--json"])
    assert json.loads(capsys.readouterr().out)["overall"]["precision"] == 0.9


def test_answers_and_years_are_read_as_spreadsheets_spell_them(tmp_path):
    text = 'Right?,text,Year\nTRUE,Zoë,2024.0\n1,b,"2,024"\n y ,c,2024\nNo.,d,2024\n?,e,\n'
    report = score(tmp_path, text, "cp1252")
    assert report["by"] == {"year": {"2024": report["overall"]}}
    assert (report["overall"]["judged"], report["overall"]["right"]) == (4, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("right,text\nyes,a\nx,b\n", "line 3: `right` is 'x'"),
        ("right,text\n,a\n", "no row is judged"),
        ("right,sample_format\nyes,2\n", "newer"),
        ("right,source,doc_index,sentence,token\ny,a,0,0,1\nn,a,0,0,1\n", "repeats line 2"),
    ],
)
def test_an_unclear_judgment_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        score(tmp_path, text)
