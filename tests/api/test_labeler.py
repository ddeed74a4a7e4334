import itertools
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import brutus
from brutus.core.records import RECORD

ARREST = "The police arrested two men."


@pytest.fixture(scope="module")
def labeler():
    return brutus.load()


def test_importing_brutus_loads_nothing_heavy():
    code = "import sys, brutus; brutus.spark; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "numba", "pyarrow", "pyspark", "onnxruntime"}.intersection(modules)


def test_every_public_name_is_there_and_no_other():
    assert [getattr(brutus, name).__name__ for name in brutus.__all__] == brutus.__all__
    assert not hasattr(brutus, "lode")


def test_offsets_count_characters_of_the_whole_text(labeler):
    text = f"Good news 😀!\n\n{ARREST}"
    [arrest] = labeler.label(text)[1].propositions
    patient = arrest.argument("ARG1")
    assert text[patient.start : patient.end] == patient.text == "two men"
    assert arrest.argument("ARG4") is None


def test_pipe_gives_one_result_per_text_in_order(labeler):
    texts = ["", ARREST, " \n", "", f"{ARREST} They left.", ""]
    results = list(labeler.pipe(texts))
    assert [len(result) for result in results] == [0, 1, 0, 0, 2, 0]
    assert results[4][0].propositions == results[1][0].propositions
    assert [len(result) for result in labeler.pipe(texts, presplit=True)] == [1] * 6


def test_pipe_keeps_apart_a_document_that_comes_twice(labeler):
    document = brutus.Document("a.txt", 0, "a", ARREST)
    first, second = labeler.pipe([document, document])
    assert (len(first), first) == (1, second)


def test_pipe_is_lazy(labeler):
    padded = ARREST + " " * 100_000  # few words to label, yet enough characters to end a batch
    assert next(labeler.pipe(itertools.repeat(padded)))[0].text == ARREST


def test_pipe_yields_what_came_before_a_text_that_it_refuses(labeler):
    results = labeler.pipe([ARREST, "half \ud83d"])
    assert len(next(results)) == 1
    with pytest.raises(brutus.InputError, match=r"#1: .* half of a character"):
        next(results)


def test_given_tokens_and_predicates_are_kept(labeler):
    words = ["New York", "wants", "to", "sell", "it"]
    sentence = labeler.label_tokens(np.array(words), np.array([3]))
    assert [token.text for token in sentence.tokens] == words
    assert [proposition.token for proposition in sentence.propositions] == [3]
    assert labeler.label_tokens(words, []).propositions == ()
    assert labeler.label_tokens([]).tokens == ()
    with pytest.raises(brutus.InputError, match="indices into the 5 tokens"):
        labeler.label_tokens(words, [5])


@pytest.mark.parametrize(
    ("method", "given", "advice"),
    [
        ("label", ["Crews", "left"], "label_tokens"),
        ("predict", ["Crews", "left"], "predict_tokenized"),
        ("label_tokens", "Crews left", "got a string"),
        ("predict_tokenized", "Crews left", "got a string"),
        ("pipe", "Crews left", "got one"),
        ("pipe", [["Crews", "left"]], "label_tokens"),
        ("pipe", pd.DataFrame({"text": ["Crews left"]}), "label_table"),
        ("pipe", ["Crews left", float("nan")], "text 1 is nan"),
        ("predict_batch_json", ["Crews left"], '"sentence"'),
    ],
)
def test_input_of_the_wrong_kind_is_an_error_that_says_so(labeler, method, given, advice):
    with pytest.raises(TypeError, match=advice):
        list(getattr(labeler, method)(given))


def test_the_predictor_gives_exactly_one_result_per_input(labeler):
    sentences = ["", f"{ARREST} {ARREST}", ARREST]
    empty, double, single = labeler.predict_batch_json([{"sentence": s} for s in sentences])
    assert empty == {"words": [], "verbs": []}
    assert double["words"] == single["words"] * 2
    assert single == labeler.predict(sentence=ARREST) == labeler.predict_json({"sentence": ARREST})
    assert single == labeler.predict_tokenized(tokenized_sentence=single["words"])
    assert labeler.predict_batch_json([]) == []


def test_results_are_frozen_hashable_and_picklable(labeler):
    sentences = labeler.label(ARREST)
    with pytest.raises(AttributeError):
        sentences[0].propositions[0].lemma = "free"
    assert len({sentences[0], sentences[0], *sentences[0].propositions}) == 2
    assert pickle.loads(pickle.dumps(sentences)) == sentences
    assert pickle.loads(pickle.dumps(sentences[0])) == sentences[0]


def test_results_convert_to_arrow_and_pandas(labeler):
    sentences = brutus.Sentences.join(labeler.pipe([ARREST, "", f"Good news! {ARREST}"]))
    assert sentences.to_arrow().schema == RECORD
    assert sentences.to_pandas()["doc_index"].tolist() == [0, 2, 2]
    assert sentences[1:].proposition_table()["arg0_heads"].to_pylist() == [["police"]]
    assert len(labeler.label("").proposition_table()) == 0


def test_a_missing_model_is_refused_by_name():
    with pytest.raises(brutus.ModelError, match="nwes"):
        brutus.load("nwes")


def test_read_stops_at_a_bad_document_unless_told_what_to_do(tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text('{"body": "One."}\n{"body": \n{"body": "Two."}\n')
    with pytest.raises(brutus.InputError, match=r"a\.jsonl, line 2"):
        list(brutus.read(path, text_field="body"))
    rejects = []
    documents = brutus.read(path, text_field="body", on_reject=rejects.append)
    assert [document.text for document in documents] == ["One.", "Two."]
    assert [reject.line for reject in rejects] == [2]
