"""The stage that trains a small parser, on whose output the `ccg` model is calibrated."""

from pathlib import Path

import torch

from brutus.core.settings.parsing import ParserSettings
from brutus.formats.propbank.gold_conll import without_auxiliaries
from brutus.training.network.data.datasets import Dataset
from brutus.training.network.data.examples import example_of
from brutus.training.network.data.targets import collect_vocabulary
from brutus.training.network.export import export_parser
from brutus.training.network.network import Network
from brutus.training.network.supervision import train_on_gold
from brutus.training.recipes.open_corpora import OpenCorpora
from brutus.training.recipes.stages import Stage
from brutus.training.recipes.teacher import NETWORK, pretrained_hashes


def ccg_parser_stage(corpora: OpenCorpora, settings: ParserSettings) -> Stage:
    def build(folder: Path) -> None:
        learnt, _ = corpora.halves()
        examples = [example_of(without_auxiliaries(sentence)) for sentence in learnt]
        torch.manual_seed(settings.seed)
        network = Network(collect_vocabulary(examples, {}), settings)
        train_on_gold(
            network, settings, [Dataset(examples)], data=stage.key, checkpoint=folder / NETWORK
        )
        export_parser(folder / NETWORK, learnt, folder / "parser")

    inputs = {"settings": settings, "encoder": pretrained_hashes(settings.encoder)}
    treebanks = [corpora.treebank(name) for name in ("ewt-train", "masc")]
    stage = Stage(corpora.work, "ccg-parser", build, inputs, treebanks)
    return stage
