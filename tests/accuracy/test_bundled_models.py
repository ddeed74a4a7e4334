"""Guards on the bundled models. `frozen.tsv` has our own sentences with the `news` model's labels.

They are model-labelled, and not all right. After a change that is meant to move them, run
`python -m tests.accuracy.test_bundled_models` to write them again, and read the difference.
"""

from pathlib import Path

import pytest

import brutus
from brutus.core.sentences import Sentence
from brutus.evaluation.models import score_model
from brutus.evaluation.trials import from_parses, from_tokens
from brutus.model.folder import load_model
from brutus.training.recipes.open_corpora import OpenCorpora
from tests.labels import annotated_by

FROZEN = Path(__file__).with_name("frozen.tsv")


def frozen_rows():
    return [line.split("\t") for line in FROZEN.read_text().splitlines()]


def current_rows():
    texts = [text for text, *_ in frozen_rows()]
    labelled = zip(texts, brutus.load("news").pipe(texts, presplit=True), strict=True)
    return [[text, *map(str, sentence.propositions)] for text, [sentence] in labelled]


def test_our_own_sentences_keep_their_labels():
    changed = [now for now, then in zip(current_rows(), frozen_rows(), strict=True) if now != then]
    assert len(changed) <= 7, changed  # ONNX Runtime's versions and processors round differently


@pytest.fixture(scope="module")
def ewt_dev(data, tmp_path_factory):
    sentences = OpenCorpora(data, tmp_path_factory.mktemp("corpora")).sentences("ewt-dev")
    return [sentence for sentence in sentences if sentence.propositions]


@pytest.mark.parametrize(
    ("name", "given_predicates", "floor"),
    [("news", True, 83.0), ("news", False, 81.6), ("ccg", True, 88.0)],
)
def test_f1_on_the_web_treebank_s_development_set(ewt_dev, name, given_predicates, floor):
    trials = from_tokens(ewt_dev, "") if name == "news" else from_parses(ewt_dev, ewt_dev, "")
    assert score_model(load_model(name), trials, given_predicates).spans.overall.f1 >= floor


def test_the_ccg_model_s_confidence_holds_on_a_parser_s_derivations(ewt_dev):
    tokens = [Sentence(sentence.words) for sentence in ewt_dev]
    parsed = annotated_by(load_model("news"), tokens, [()] * len(tokens))
    scores = score_model(load_model("ccg"), from_parses(ewt_dev, parsed, ""), True)
    assert scores.calibration.expected_error < 0.06


if __name__ == "__main__":
    FROZEN.write_text("".join("\t".join(row) + "\n" for row in current_rows()))
