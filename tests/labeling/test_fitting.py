"""From gold propositions through feature records to a model."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from brutus.core.errors import BrutusError
from brutus.core.propositions import Argument, Proposition
from brutus.core.settings.fitting import FitSettings
from brutus.core.settings.loading import load_settings
from brutus.features.records import feature_records, read_examples
from brutus.model.folder import load_model, save_model
from brutus.training.maxent.calibration import fit_calibration
from brutus.training.maxent.engines import fit_on_driver
from brutus.training.maxent.fitting import fit_model
from brutus.training.recipes.ccg import CCG_SETTINGS
from tests.labels import annotated_by

CONF = Path(__file__).parents[2] / "conf"
GOLD = {
    "fixed": (1, "fix.02", [("ARG0", 0, 1), ("ARG1", 2, 4)]),
    "relative": (4, "fix.02", [("ARG1", 0, 2), ("R-ARG1", 2, 3), ("ARG0", 3, 4)]),
    "modified": (1, "fix.02", [("ARG0", 0, 1), ("ARG1", 2, 5), ("ARGM-TMP", 5, 7)]),
    "small clause": (1, "want.01", [("ARG0", 0, 1), ("ARG1", 2, 5)]),
    "quotation": (4, "say.01", [("ARG1", 0, 3), ("ARG0", 3, 4), ("C-ARG1", 5, 8)]),
}


def annotated(sentence, verb, roleset, arguments):
    proposition = Proposition(verb, roleset, tuple(Argument(*argument) for argument in arguments))
    return replace(sentence, propositions=(proposition,))


def table(sentences, measures=None):
    return pa.Table.from_batches([feature_records(sentences, measures=measures)])


def targets(sentence):
    [record] = feature_records([sentence]).to_pylist()
    found = {c["word"]: (c["role"], c["exact"]) for c in record["candidates"] if c["role"]}
    return record["mapping"], found


@pytest.fixture(scope="module")
def corpus(parsed):
    once = [annotated(parsed[name], *gold) for name, gold in GOLD.items()]
    return [replace(sentence, id=str(number)) for number, sentence in enumerate(once * 6)]


def test_a_long_range_slot_is_mapped_as_a_local_one(corpus):
    assert targets(corpus[0])[0] == targets(corpus[1])[0] == "[ARG0,ARG1]"


def test_a_small_clause_is_trained_in_pieces(corpus):
    roles = {0: ("ARG0", True), 2: ("ARG1", True), 3: ("C-ARG1", True)}
    assert targets(corpus[3]) == ("[ARG0,C-ARG1,ARG1]", roles)


def test_a_span_that_is_no_node_trains_its_headword(parsed):
    sentence = annotated(parsed["modified"], 1, "fix.02", [("ARG1", 2, 3), ("ARGM-DIR", 3, 5)])
    assert targets(sentence) == ("[-,ARG1]", {2: ("ARG1", False)})


def test_sentences_without_a_derivation_or_roles_give_no_records(parsed, corpus):
    assert feature_records([parsed["fixed"], replace(corpus[0], derivation=None)]).num_rows == 0


@pytest.mark.parametrize("config", sorted(path.name for path in CONF.glob("features-*.yaml")))
def test_each_feature_set_learns_its_corpus_and_survives_saving(corpus, config, tmp_path):
    save_model(
        fit_model(table(corpus), load_settings(FitSettings, str(CONF / config), {})), tmp_path
    )
    model = load_model(tmp_path)
    labelled = annotated_by(model, corpus, [[s.propositions[0].verb] for s in corpus])
    assert model.views == {"ccg"}
    assert [sentence.propositions for sentence in labelled] == [
        sentence.propositions for sentence in corpus
    ]


def test_the_bundled_model_has_the_features_that_conf_says():
    settings = load_settings(FitSettings, str(CONF / "features-ccg.yaml"), {})
    assert settings.features == CCG_SETTINGS.features


def test_the_engine_gets_the_paper_s_priors_and_no_constant_column(corpus):
    calls = []

    def engine(rows, classes, c, iterations):
        assert np.ptp(rows.toarray(), axis=0).all()
        calls.append((c, iterations))
        return fit_on_driver(rows, classes, c, iterations)

    fit_model(table(corpus), FitSettings(), engine)
    assert calls[-2:] == [(2, 500), (5, 500)]


def test_the_order_of_records_does_not_matter(corpus):
    one, other = (fit_model(table(order), FitSettings()) for order in (corpus, corpus[::-1]))
    assert np.array_equal(one.steps["labeler"].weights, other.steps["labeler"].weights)


def test_a_real_valued_column_gets_a_weight(corpus):
    def lengths(batch, features):
        return {"length": (features.candidates.end - features.candidates.start).astype(np.float32)}

    identifier = fit_model(table(corpus, lengths), FitSettings()).steps["identifier"]
    assert identifier.measures == ("length",)
    assert identifier.weights[-1, 0] > 0


def test_records_without_measures_count_as_zeros_beside_those_with(corpus):
    def ones(name):
        return lambda batch, features: {name: np.ones(len(features.candidates.verb), np.float32)}

    measured, plain = table(corpus[:5], ones("a")), table(corpus[5:])
    values = read_examples(pa.concat_tables([plain, measured])).features.measures["a"]
    assert 0 < values.sum() == len(read_examples(measured).role) < len(values)
    with pytest.raises(BrutusError, match="differ in their measures"):
        read_examples(pa.concat_tables([measured, table(corpus, ones("b"))]))


def test_the_paper_s_features_leave_measures_out(corpus):
    records = table(corpus, lambda batch, features: {"a": features.candidates.end.astype("f")})
    settings = load_settings(FitSettings, str(CONF / "features-paper.yaml"), {})
    assert not fit_model(records, settings).steps["identifier"].measures


def test_newer_records_are_refused_by_version(corpus):
    records = table(corpus)
    records = records.set_column(0, "version", pa.array([9] * len(corpus), pa.int32()))
    with pytest.raises(BrutusError, match="format version 9"):
        fit_model(records, FitSettings())


def test_records_that_can_teach_nothing_are_refused(parsed, corpus):
    for sentences in ([], corpus[:1], [annotated(parsed["fixed"], 1, "fix.02", [])]):
        with pytest.raises(BrutusError, match="feature records"):
            fit_model(table(sentences), FitSettings())


def test_calibration_undoes_overconfidence():
    random = np.random.default_rng(0)
    log_odds = random.normal(1, 2, 20_000)
    right = random.random(len(log_odds)) < 1 / (1 + np.exp(-log_odds))
    calibration = fit_calibration(1 / (1 + np.exp(-2 * log_odds)), right)
    assert (calibration.slope, calibration.intercept) == pytest.approx((0.5, 0), abs=0.06)
