"""Tiny models as 0.1.0 (`version_1/`) and 0.2.0 wrote them. Never write them again."""

import json
import shutil
from pathlib import Path

import pytest

import brutus

HERE = Path(__file__).parent
TEXT = "The army opened the bridge. Police closed two old schools. Crews built roads."
LABELS = [
    "open.01(ARG0='The army', ARG1='the bridge')",
    "close.01(ARG0='Police', ARG1='two old schools')",
    "build.01(ARG0='Crews', ARG1='roads')",
]


def labels(folder):
    return [str(verb) for each in brutus.load(folder).label(TEXT) for verb in each.propositions]


@pytest.mark.parametrize("version", [1, 2])
def test_a_released_model_labels_as_it_did(version):
    assert labels(HERE / f"version_{version}") == LABELS


def test_a_model_that_train_model_fitted_with_no_span_ranker_labels_by_projection(tmp_path):
    manifest = shutil.copytree(HERE / "version_2", tmp_path / "model") / "model.json"
    stored = json.loads(manifest.read_text())
    del stored["steps"]["chooser"]
    manifest.write_text(json.dumps(stored))
    assert labels(manifest.parent) == LABELS
