import random
from itertools import count, islice, pairwise
from unicodedata import category

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brutus.core.documents import Document, NoParse, Reject
from brutus.core.errors import BrutusError, ModelError
from brutus.core.records import RECORD
from brutus.core.sentences import DependencyTree, Sentence
from brutus.core.trees import Tree
from brutus.formats.documents.fields import token_document
from brutus.formats.output.records import record_dicts
from brutus.model.folder import load_model
from brutus.pipeline import batches, parsing, stream
from brutus.pipeline.options import Options
from brutus.pipeline.parsing import cuts
from brutus.pipeline.pool import label_in_pool
from brutus.pipeline.stream import label_entries

STORY = "Storm Shuts Roads\n\nOSLO (NTB) — “Crews didn’t shut the roads,” police said. Rates rose."
DERIVED = Sentence(
    ("Rates", "rose"),
    tags=("NNS", "VBD"),
    derivation=Tree(("N", "NP", "S[dcl]\\NP", "S[dcl]"), (0, 1, 0, 2)),
)


def documents(*texts):
    return [Document("a", index, f"d{index}", text) for index, text in enumerate(texts)]


def rows(entries, model=None, presplit=False):
    results = list(label_entries(entries, model, Options(presplit)))
    assert not [reject for result in results for reject in result.rejects]
    return [row for result in results for row in record_dicts(result.records)]


def visible(text):
    return "".join(c for c in text if not c.isspace() and category(c) not in ("Cc", "Cf"))


def assert_offsets_slice_back(text, records):
    for record in records:
        arguments = [each for verb in record["propositions"] for each in verb["arguments"]]
        for part in (record, *record["tokens"], *arguments):
            assert text[part["start"] : part["end"]] == part["text"]
        for argument in arguments:
            assert record["tokens"][argument["token_start"]]["start"] == argument["start"]
            assert record["tokens"][argument["token_end"] - 1]["end"] == argument["end"]
    words = "".join(token["text"] for record in records for token in record["tokens"])
    assert visible(words) == visible(text)


def test_a_story_gives_a_record_per_sentence_with_every_field():
    story = Document("s3://news/a", 3, "a1", STORY, "2024-03-01", {"desk": "markets"})
    [result] = label_entries([story], None, Options(keep_parses=True))
    assert result.records.schema == RECORD
    records = record_dicts(result.records)
    assert [(row["sentence"], row["section"]) for row in records] == list(
        enumerate(["headline", "dateline", "body", "body"])
    )
    last = records[-1]
    assert (last["doc_index"], last["date"], last["meta"]) == (3, "2024-03-01", {"desk": "markets"})
    [verb] = last["propositions"]
    assert (verb["roleset"], [each["text"] for each in verb["arguments"]]) == ("rise.01", ["Rates"])
    assert [len(parse.derivation.leaves()) for parse in result.sentences] == [3, 5, 12, 3]
    assert (result.documents, result.words) == (1, 23)
    assert_offsets_slice_back(STORY, records)


@settings(max_examples=30)
@given(st.text())
def test_offsets_slice_back_for_any_text(text):
    assert_offsets_slice_back(text, rows(documents(text)))


def test_labels_do_not_depend_on_the_batch():
    texts = [STORY, "Iran denied attacking the ship.", "No.", "She wants to buy and sell grain."]
    entries = documents(*texts)
    assert rows(entries) == [row for entry in entries for row in rows([entry])]


def test_quote_style_and_wrapping_do_not_change_labels_and_spaces_do_not_change_the_hash():
    curly = "“Crews didn’t shut the roads,” police said."
    straight = '"Crews didn\'t shut the roads," police said.'
    first, second, third = rows(documents(curly, straight, straight.replace(" the", "\n the")))

    def labels(row):
        found = [each for verb in row["propositions"] for each in verb["arguments"]]
        return [(each["role"], each["token_start"], each["confidence"]) for each in found]

    assert labels(first) == labels(second) == labels(third) != []
    assert first["doc_hash"] != second["doc_hash"] == third["doc_hash"]


def test_empty_text_gives_no_record_unless_it_is_presplit():
    [result] = label_entries(documents("", " \n"), None)
    assert (len(result.records), result.documents, result.rejects) == (0, 2, ())
    found = rows(documents("", "It fell. We left.", " "), presplit=True)
    assert [row["text"] for row in found] == ["", "It fell. We left.", ""]


@pytest.mark.parametrize(
    "text",
    [
        "A quiet day in the capital",
        "It said " + "z" * 3000 + " twice.",
        "\n".join(" ".join(f"{row * column / 7:.2f}" for column in range(9)) for row in range(30)),
        "Η βροχή έκλεισε τους δρόμους. 雨が降った。 \x00 \u200b",
    ],
    ids=["no verb", "long word", "table", "not English"],
)
def test_odd_text_gives_records_with_no_word_lost(text):
    assert_offsets_slice_back(text, rows(documents(text)))


def test_a_run_on_is_one_record_labelled_to_its_end():
    text = "crews shut the roads and " * 999 + "the mayor thanked them all"
    [record] = rows(documents(text))
    assert (len(record["tokens"]), record["status"]) == (5000, "fragments")
    last = record["propositions"][-1]
    assert (last["token"], last["lemma"]) == (4997, "thank")
    assert all(head > 4800 for each in last["arguments"] for head in each["heads"])
    assert_offsets_slice_back(text, [record])


def test_long_sentences_are_parsed_a_few_at_a_time_with_the_same_records(monkeypatch):
    entries = documents(STORY, "crews wo n't shut roads that the mayor wants open and " * 40, STORY)
    together, sizes = rows(entries), []

    def label(model, parses, given, original=stream.label):
        sizes.append(len(given))
        return original(model, parses, given)

    monkeypatch.setattr(parsing, "_CUBES_AT_ONCE", 500_000)
    monkeypatch.setattr(stream, "label", label)
    assert rows(entries) == together
    assert max(sizes) < 200


def test_a_long_document_is_annotated_in_parts_that_no_neighbour_moves(monkeypatch):
    for name, value in {"DISCOURSE_WORDS": 60, "BATCH_WORDS": 60, "_LONG_DOCUMENT": 200}.items():
        monkeypatch.setattr(stream, name, value)
    short, long = documents("Rates rose.", "Ana Ortiz spoke first. She left early.\n\n" * 1500)
    alone = rows([long])
    assert rows([short, long])[1:] == alone
    assert [row["sentence"] for row in alone] == list(range(3000))
    assert alone[-1]["propositions"][0]["arguments"][0]["names"] == ["Ana Ortiz"]


def test_a_long_document_with_no_words_gives_no_record():
    assert rows(documents(" " * 200_000)) == []


def test_pieces_are_short_enough_and_end_at_punctuation():
    words = random.Random(0).choices(["word"] * 12 + [","], k=700)
    ends = list(cuts(words, 120))
    assert all(30 <= end - start <= 120 for start, end in pairwise(ends))
    assert [words[end - 1] for end in ends[1:-1]] == [","] * (len(ends) - 2)


@pytest.mark.parametrize("predicates", [[], [1], [131, 0]])
def test_given_tokens_and_predicates_are_kept_exactly(predicates):
    tokens = ["New York", "won", "", "“"] * 40
    [record] = rows([token_document("a", 0, "d", tokens, predicates)])
    assert [token["text"] for token in record["tokens"]] == tokens
    assert sorted(verb["token"] for verb in record["propositions"]) == sorted(predicates)


def test_a_given_sentence_over_the_limit_is_rejected():
    [result] = label_entries(documents("up " * 20_001), None, Options(presplit=True))
    assert "20,000 words" in result.rejects[0].cause
    assert result.rejects[0].lasting


def test_derivations_and_text_each_get_their_default_model():
    derived = Document("a", 0, "d", "Rates rose", sentence=DERIVED)
    text = Document("a", 1, "e", "Rates rose")
    expected = rows([derived], load_model("ccg")) + rows([text], load_model("news"))
    assert rows([derived, text]) == expected


def test_a_model_with_no_parser_names_the_view_that_it_lacks():
    with pytest.raises(ModelError, match="needs the ccg view"):
        rows(documents("Rates rose."), load_model("ccg"))


def test_the_parser_replaces_dependencies_of_another_scheme():
    words = ("Rates", "rose", ".")
    malt = Sentence(words, dependencies=DependencyTree((1, -1, 1), ("SUB", "ROOT", "P")))
    entry = Document("a", 0, "d", " ".join(words), sentence=malt)
    [result] = label_entries([entry], None, Options(keep_parses=True))
    assert "SUB" not in result.sentences[0].dependencies.relations


@pytest.fixture
def failing(monkeypatch):
    def fail_with(error, always=False):
        def label(model, parses, given):
            if always or "Boom" in parses.words.values:
                raise error
            return original(model, parses, given)

        original = stream.label
        monkeypatch.setattr(stream, "label", label)

    return fail_with


def test_a_document_that_makes_the_labeler_raise_is_the_only_one_lost(failing):
    failing(IndexError("oops"))
    entries = [
        *documents("Up.", "Fine. Boom.", "Down.", "On."),
        NoParse("a", 4),
        Reject("a", 5, 6, ""),
    ]
    [result] = label_entries(entries, None)
    assert result.records["doc_index"].to_pylist() == [0, 2, 3]
    assert (result.documents, result.no_parses) == (3, 1)
    assert {reject.index: reject.lasting for reject in result.rejects} == {1: False, 5: True}
    assert "oops" in result.rejects[1].cause


def test_a_fault_of_the_machine_is_no_reject(failing):
    failing(MemoryError())
    with pytest.raises(MemoryError):
        rows(documents("Boom."))


def test_an_error_that_any_sentence_meets_fails_the_run(failing):
    failing(EOFError("a truncated cache"), always=True)
    with pytest.raises(BrutusError, match=r"nothing can be labelled.*truncated"):
        rows(documents("Up.", "Down."))


def test_a_failure_of_onnx_runtime_fails_the_run(monkeypatch):
    def run(*_):
        raise RuntimeError("Failed to allocate memory")

    monkeypatch.setattr("onnxruntime.InferenceSession.run", run)
    with pytest.raises(BrutusError, match="allocate memory"):
        rows(documents("Up."))


def test_a_foreign_document_has_records_but_no_propositions():
    german = (
        "Die Polizei hat am Montag die Straßen gesperrt, weil der Fluss über die Ufer trat. " * 3
    )
    records = rows(documents("Rates rose.", german, "Rates fell."))
    found = [(row["status"], len(row["propositions"])) for row in records]
    assert found == [("parsed", 1), *[("foreign", 0)] * 3, ("parsed", 1)]
    assert_offsets_slice_back(german, records[1:4])


def test_an_endless_input_is_read_lazily():
    endless = (Document("a", index, "d", "") for index in count())
    assert [result.documents for result in islice(label_entries(endless, None), 2)] == [3000, 3000]


def test_a_pool_gives_the_same_records_in_order(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_WORDS", 8)
    entries = [Document("a", index, "d", "Rates rose", sentence=DERIVED) for index in range(50)]
    results = label_in_pool(entries, "ccg", workers=2)
    assert [row for result in results for row in record_dicts(result.records)] == rows(entries)
