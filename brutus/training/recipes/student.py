"""The stages that train the `news` model's student."""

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
from brutus.training.network.data.soft_targets import list_batches
from brutus.training.network.distillation import Distillation, Mix
from brutus.training.network.network import Network
from brutus.training.network.pretrained import Pretrained
from brutus.training.network.pruning import shrinking_shapes
from brutus.training.recipes.generated_text import BUSINESS, INFORMAL
from brutus.training.recipes.news_text import NEWS, OTHER
from brutus.training.recipes.stages import Stage
from brutus.training.recipes.teacher import (
    NETWORK,
    development_scores,
    gold_halves,
    pretrained_hashes,
    read_examples,
    read_vocabulary,
    training_report,
)

# The passes that an epoch makes over each source.
_LABELLED = {NEWS: 0.7, BUSINESS: 0.5, INFORMAL: 0.5, OTHER: 0.35}
_GOLD = {
    "frame_examples": 0.4,
    "qanom": 0.2,
    "masc_entities": 0.3,
    "wikigold": 0.5,
    "named_text": 0.3,
    "wsj": 0.1,
    "lorelei": 0.15,
    "bolt": 0.15,
}
_FIRST_HALF, _LAST_HALF = 1.0, 3.0
_MIX = {"labelled": _LABELLED, "gold": _GOLD, "treebanks": (_FIRST_HALF, _LAST_HALF)}
_FINAL_RATE = 0.4  # of the student's learning rates


def student_stages(
    examples: Stage, teacher: Stage, labels: Stage, settings: RecipeSettings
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

    def mix(last_half: float = 0) -> Mix:
        halves = zip(gold_halves(examples), (_FIRST_HALF, last_half), strict=True)
        gold = [Dataset(read_examples(examples, name), share) for name, share in _GOLD.items()]
        labelled = [
            ([one for shard in shards for one in list_batches(shard)], share)
            for pool, share in _LABELLED.items()
            for shards in [sorted(labels.folder().glob(f"{pool}-*.zip"))]
        ]
        return Mix(labelled, gold + [Dataset(*half) for half in halves])

    def prune(folder: Path) -> None:
        shapes = shrinking_shapes(short, settings.pruning_steps)
        torch.manual_seed(short.seed)
        network = Network(read_vocabulary(examples), shapes[0])
        network.encoder.load_pretrained(Pretrained(short.encoder))
        rolesets = read_checkpoint(teacher.folder() / NETWORK)["weights"]["rolesets.weight"]
        network.rolesets.load_state_dict({"weight": rolesets})
        own = mix()
        for step, shape in enumerate(shapes[:-1]):
            distillation = Distillation(network, replace(shape, seed=shape.seed - 1 - step), own)
            report = partial(development_scores, examples, shape)
            distillation.train(pruned.key, folder / f"step-{step}.pt", report)
            network = distillation.pruned(shapes[step + 1])
        save_checkpoint(folder / NETWORK, **describe(network, shapes[-1]))

    def continued(name: str, parent: Stage, own: StudentSettings, last_half: float) -> Stage:
        def build(folder: Path) -> object:
            network, shape = load_network(parent.folder() / NETWORK)
            assert isinstance(shape, StudentSettings)
            run = replace(shape, **{key: getattr(own, key) for key in RUN_SETTINGS})
            report = partial(development_scores, examples, run)
            Distillation(network, run, mix(last_half)).train(stage.key, folder / NETWORK, report)
            return training_report(examples, folder)

        stage = Stage(examples.work, name, build, {"settings": own}, [parent])
        return stage

    short = replace(student, epochs=settings.pruning_epochs)
    inputs = {"settings": short, "steps": settings.pruning_steps, "mix": _MIX}
    inputs["encoder"] = pretrained_hashes(student.encoder)
    pruned = Stage(examples.work, "pruned", prune, inputs, [labels])
    trained = continued("student", pruned, student, 0)
    return pruned, trained, continued("final", trained, final, _LAST_HALF)
