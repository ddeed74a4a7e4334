import shutil
from dataclasses import replace
from itertools import product

import pytest

from brutus.core.sentences import Sentence
from brutus.model.folder import BUNDLED, load_model
from tests.labels import annotated_by


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    torch = pytest.importorskip("torch", reason="needs the train extra")
    transformers = pytest.importorskip("transformers", reason="needs the train extra")
    folder = tmp_path_factory.mktemp("bert")
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 96, "num_attention_heads": 4}
    config = transformers.BertConfig(num_hidden_layers=2, **sizes)
    transformers.BertModel(config).save_pretrained(folder)
    shutil.copy(BUNDLED / "news/parser/tokenizer.json", folder)
    return folder


@pytest.fixture(scope="session")
def toy_treebank():
    """Sixty sentences that the bundled model labelled."""
    sentences = [
        Sentence(tuple(f"{agent} {verb} {patient} .".split()))
        for agent, verb, patient in product(
            ["Crews", "Police", "The army", "Officials said the council", "Farmers"],
            ["closed", "opened", "built", "destroyed"],
            ["roads", "the bridge", "two old schools"],
        )
    ]
    labelled = annotated_by(load_model("news"), sentences)
    return [replace(sentence, id=f"own.{n}") for n, sentence in enumerate(labelled, 1)]
