import pandas as pd
import pytest

import brutus
from brutus.cli.main import main
from brutus.formats.output.records import write_jsonl
from tests.records import batch, refusal, roads

ARREST = "The police arrested two men."


@pytest.fixture(scope="module")
def labeler():
    return brutus.load()


def test_a_dataframe_goes_in_and_the_table_comes_out_with_its_ids_and_columns(labeler):
    articles = pd.DataFrame(
        {
            "id": [7, 8, 9],
            "body": [ARREST, None, "Crews shut the roads."],
            "date": pd.to_datetime(["2024-03-01", "2024-03-02", None]),
            "source": pd.Categorical(["AP", "AP", "AFP"]),
        },
        index=[5, 5, 2],
    )
    table = labeler.label_table(articles, "body")
    assert table[["doc_id", "verb", "id", "meta_source"]].to_numpy().tolist() == [
        ["7", "arrest", 7, "AP"],
        ["9", "shut", 9, "AFP"],
    ]
    assert table["date"].fillna("").tolist() == ["2024-03-01", ""]
    assert table["meta_source"].dtype == "category"
    assert "body" not in table
    assert list(labeler.label_table(articles[:0], "body")) == list(table)


def test_the_index_gives_the_ids_and_the_options_are_those_of_export(labeler):
    articles = pd.DataFrame(
        {"url": ["late", "early"], "text": ARREST, "day": ["2024-03-02", "2024-03-01"]}
    )
    table = labeler.label_table(
        articles.set_index("url"), date="day", table="arguments", dedupe=True
    )
    assert table[["doc_id", "url", "role"]].to_numpy().tolist() == [
        ["early", "early", "ARG0"],
        ["early", "early", "ARG1"],
    ]


@pytest.mark.parametrize(
    ("articles", "message"),
    [
        (pd.DataFrame({"body": [ARREST]}), "no field `text`; pass text= .*: body"),
        (pd.DataFrame({"text": [ARREST, 4]}), "text of row 1 is 4"),
        ([ARREST], "pipe"),
    ],
)
def test_a_wrong_dataframe_is_an_error_that_says_so(labeler, articles, message):
    with pytest.raises((TypeError, brutus.SettingsError), match=message):
        labeler.label_table(articles)


def test_documents_made_in_python_are_numbered_and_keep_their_ids(labeler):
    documents = [brutus.Document(text=""), brutus.Document(text=ARREST, id="a", date="2024-03-01")]
    results = list(labeler.pipe([*documents, brutus.Document(text=ARREST)]))
    assert list(map(len, results)) == [0, 1, 1]
    [row] = brutus.Sentences.join(results).proposition_table(dedupe=True).to_pylist()
    assert (row["doc_index"], row["doc_id"], row["date"]) == (1, "a", "2024-03-01")


@pytest.mark.parametrize("table", ["propositions", "arguments"])
def test_a_table_reads_the_same_from_csv_as_from_parquet(tmp_path, monkeypatch, table):
    monkeypatch.chdir(tmp_path)
    awkward = refusal(doc_id="007", meta={"desk": "NA", "=sum": "-5\n%", "role": ""})
    with (tmp_path / "records.jsonl").open("wb") as stream:
        write_jsonl([batch(awkward, roads())], stream)
    for name in ("table.csv", "table.parquet"):
        assert main(["export", "records.jsonl", "--table", table, "--output", name]) == 0
    found = brutus.read_table("table.csv")
    pd.testing.assert_frame_equal(found, brutus.read_table("table.parquet"))
    assert found.loc[0, ["doc_id", "desk", "=sum"]].tolist() == ["007", "NA", "-5\n%"]
    with pytest.raises(brutus.InputError, match="not a table"):
        brutus.read_table("records.jsonl")
