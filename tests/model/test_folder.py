import json
import shutil

import numpy as np
import pytest

from brutus.core.errors import ModelError
from brutus.model.folder import BUNDLED, load_model, save_model
from brutus.model.maxent import Maxent


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED / "ccg", tmp_path / "mine")


def edit_manifest(folder, **changes):
    manifest = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(manifest | changes))


def test_the_ccg_model_is_small_and_credits_its_data():
    model = load_model("ccg")
    assert sum((model.folder / name).stat().st_size for name in model.files) < 15e6
    assert (model.views, model.parser_folder) == ({"ccg"}, None)
    assert "English Web Treebank" in model.card


def test_saving_keeps_the_fingerprint_unless_a_file_is_added(tmp_path):
    save_model(load_model("ccg"), tmp_path / "first")
    model = load_model(tmp_path / "first")
    save_model(model, tmp_path / "same")
    save_model(model, tmp_path / "more", {"parser/grammar.json": b"{}"})
    assert load_model(tmp_path / "same").fingerprint == model.fingerprint
    more = load_model(tmp_path / "more")
    assert more.fingerprint != model.fingerprint
    assert more.parser_folder == tmp_path / "more" / "parser"


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(ModelError, match=r"nowhere: there is no model\.json"):
        load_model(tmp_path / "nowhere")


@pytest.mark.parametrize("name", ["model.json", "lexicon.json", "labeler.weights.npy"])
def test_a_truncated_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-20])
    with pytest.raises(ModelError, match=f"mine is damaged: {name}"):
        load_model(folder)


def test_a_missing_file_is_named(folder):
    (folder / "mapping.keys.npy").unlink()
    with pytest.raises(ModelError, match=r"mapping\.keys\.npy is missing"):
        load_model(folder)


def test_a_newer_model_is_refused(folder):
    edit_manifest(folder, format_version=9, model="something new")
    with pytest.raises(ModelError, match="format version 9"):
        load_model(folder)


def test_a_model_reads_only_its_own_folder(folder):
    edit_manifest(folder, files={"../notes.txt": ""})
    with pytest.raises(ModelError, match="outside the folder"):
        load_model(folder)


@pytest.mark.parametrize("size", [0, 1, 300])
def test_scores_are_sums_of_the_weights_of_known_features(size):
    random = np.random.default_rng(size)
    every = np.sort(random.integers(1, 2**64, 2 * size + 1, np.uint64))
    weights = random.normal(size=(size + 1, 3)).astype(np.float32)
    features, measure = random.choice(np.append(every, np.uint64(0)), (20, 6)), random.random(20)
    known = dict(zip(every[1::2], weights, strict=False))
    expected = [sum(known.get(key, np.zeros(3)) for key in row) for row in features]
    scores = Maxent([], ["m"], every[1::2].copy(), weights).score([features.T], [measure])
    assert scores == pytest.approx(expected + np.outer(measure, weights[-1]), abs=1e-4)
