"""The stages that train the `news` model's student."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
from msgspec.structs import replace

from brutus.core.settings.parsing import RUN_SETTINGS, RecipeSettings, StudentSettings
from brutus.training.network.checkpoints import (
    describe,
    load_network,
    read_checkpoint,
    save_checkpoint,
)
from brutus.training.network.data.datasets import Dataset
from brutus.training.network.distillation import Distillation, Mix
from brutus.training.network.network import Network
from brutus.training.network.pretrained import Pretrained
from brutus.training.network.pruning import shrinking_shapes
from brutus.training.recipes.material import Material
from brutus.training.recipes.stages import Stage
from brutus.training.recipes.teacher import (
    NETWORK,
    development_scores,
    gold_halves,
    pretrained_hashes,
    read_vocabulary,
    training_report,
)

# An epoch's passes over each half of the treebanks.
_HALVES, _FINAL_HALVES = (2, 0), (2, 3)
_FINAL_RATE = 0.4  # of the student's learning rates


def student_stages(
    examples: Stage, material: Material, settings: RecipeSettings
) -> tuple[Stage, Stage, Stage]:
    """`pruned`, `student` and `final`. Only the last sees the last half of the treebanks."""
    student = settings.student
    final = replace(
        student,
        epochs=settings.final_epochs,
        encoder_rate=student.encoder_rate * _FINAL_RATE,
        head_rate=student.head_rate * _FINAL_RATE,
        seed=student.seed + 1,
    )

    def mix(passes: Sequence[float]) -> Mix:
        labelled, gold = material.read()
        return Mix(labelled, [*gold, *map(Dataset, gold_halves(examples), passes, strict=True)])

    def prune(folder: Path) -> None:
        shapes = shrinking_shapes(short, settings.pruning_steps)
        torch.manual_seed(short.seed)
        network = Network(read_vocabulary(examples), shapes[0])
        network.encoder.load_pretrained(Pretrained(short.encoder))
        if material.teacher:
            weights = read_checkpoint(material.teacher.folder() / NETWORK)["weights"]
            network.rolesets.load_state_dict({"weight": weights["rolesets.weight"]})
        own = mix(_HALVES)
        for step, shape in enumerate(shapes[:-1]):
            distillation = Distillation(network, replace(shape, seed=shape.seed - 1 - step), own)
            report = partial(development_scores, examples, shape)
            distillation.train(pruned.key, folder / f"step-{step}.pt", report)
            network = distillation.pruned(shapes[step + 1])
        save_checkpoint(folder / NETWORK, **describe(network, shapes[-1]))

    def continued(name: str, parent: Stage, own: StudentSettings, passes: Sequence[float]) -> Stage:
        def build(folder: Path) -> object:
            network, shape = load_network(parent.folder() / NETWORK)
            assert isinstance(shape, StudentSettings)
            run = replace(shape, **{key: getattr(own, key) for key in (*RUN_SETTINGS, "muon")})
            report = partial(development_scores, examples, run)
            Distillation(network, run, mix(passes)).train(stage.key, folder / NETWORK, report)
            return training_report(examples, folder)

        stage = Stage(examples.work, name, build, {"settings": own, "halves": passes}, [parent])
        return stage

    short = replace(
        student,
        epochs=settings.pruning_epochs,
        batch_words=settings.pruning_batch_words,
        encoder_rate=settings.pruning_rate,
        muon=False,
    )
    inputs = {"settings": short, "steps": settings.pruning_steps, "halves": _HALVES}
    inputs |= {"encoder": pretrained_hashes(student.encoder), "passes": material.passes}
    pruned = Stage(examples.work, "pruned", prune, inputs, material.stages)
    trained = continued("student", pruned, student, _HALVES)
    return pruned, trained, continued("final", trained, final, _FINAL_HALVES)
