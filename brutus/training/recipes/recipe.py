"""The recipe of the bundled models, as stages. `docs/recipe.md` says what each one does."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import msgspec

from brutus.core.settings.parsing import RecipeSettings
from brutus.features.records import feature_table
from brutus.formats.propbank.gold_conll import without_auxiliaries
from brutus.model.folder import load_model, save_model, save_with_parser
from brutus.model.model import Model
from brutus.parser.parser import Parser
from brutus.training.maxent.card import write_card
from brutus.training.maxent.parsed_records import parse_held_out
from brutus.training.maxent.parser_model import fit_to_parses
from brutus.training.network.export import export_parser
from brutus.training.recipes import credits
from brutus.training.recipes.annotation import annotated_stage, completed_stage
from brutus.training.recipes.ccg import ccg_stage
from brutus.training.recipes.ccg_parser import ccg_parser_stage
from brutus.training.recipes.generated_text import generated_stage
from brutus.training.recipes.material import from_annotator, from_teacher
from brutus.training.recipes.news_text import generated_text_stage, labels_stage, text_stage
from brutus.training.recipes.open_corpora import OpenCorpora
from brutus.training.recipes.stages import Stage
from brutus.training.recipes.student import student_stages
from brutus.training.recipes.teacher import NETWORK, examples_stage, teacher_stage


class Recipe:
    """A model's stages are made when they are asked for, so `ccg` needs only its own corpora."""

    def __init__(self, corpora: OpenCorpora, settings: RecipeSettings) -> None:
        self._corpora = corpora
        # A default of 10 becomes the 10.0 that a file gives, so that both have one key.
        self._settings = msgspec.convert(msgspec.to_builtins(settings), RecipeSettings)

    @cached_property
    def news(self) -> dict[str, Stage]:
        corpora, settings = self._corpora, self._settings
        examples = examples_stage(corpora, settings.passes, settings.entity_teacher)
        if settings.teacher:
            teacher = teacher_stage(examples, settings.passes, settings.teacher)
            generated = generated_stage(examples, settings.writer)
            texts = [
                text_stage(corpora, examples, settings.shards),
                generated_text_stage(corpora, generated, settings.shards),
            ]
            labels = labels_stage(texts, teacher, settings.student.batch_words)
            earlier = [teacher, generated, *texts, labels]
            material = from_teacher(examples, teacher, labels)
        else:
            annotated = annotated_stage(corpora, settings.annotator)
            completed = completed_stage(examples, settings.annotator)
            earlier = [annotated, completed]
            material = from_annotator(examples, annotated, completed)
        pruned, student, final = student_stages(examples, material, settings)
        parser, final_parser = self._exported(student), self._exported(final, settings.noun_bias)
        needs = [parser, corpora.treebank("wordless")]
        labeler = Stage(corpora.work, "labeler", self._fit, {"fitting": settings.fitting}, needs)
        stages = examples, *earlier, pruned, student, parser, labeler
        return {stage.name: stage for stage in (*stages, final, final_parser)}

    def write_news(self, output: Path) -> None:
        """The maxent models that were fitted to the student's parses, with the final parser."""
        labeler, parser = self.news["labeler"], self.news["final-parser"]
        model = _finished("news", *credits.of_news(self._settings), labeler, parser)
        save_with_parser(model, parser.folder() / "parser", output)

    def write_ccg(self, output: Path) -> None:
        parsing = ccg_parser_stage(self._corpora, self._settings.ccg_parser)
        stage = ccg_stage(self._corpora, parsing)
        save_model(_finished("ccg", credits.CCG_DATA, credits.CCG_NOTES, stage), output)

    def _exported(self, network: Stage, noun_bias: float = 0) -> Stage:
        def build(folder: Path) -> None:
            gold = [sentence for half in self._corpora.halves() for sentence in half]
            export_parser(network.folder() / NETWORK, gold, folder / "parser", noun_bias=noun_bias)

        inputs = {"noun_bias": noun_bias}
        return Stage(network.work, f"{network.name}-parser", build, inputs, [network])

    def _fit(self, folder: Path) -> None:
        parser = self.news["student-parser"].folder() / "parser"
        held_out = map(without_auxiliaries, self._corpora.halves()[1])
        model = fit_to_parses(
            parse_held_out(Parser(parser), held_out, nonverbal=True),
            self._settings.fitting,
            gold=[feature_table(self._corpora.sentences("wordless"))],
            frames=self._corpora.frames(),
        )
        save_with_parser(model, parser, folder / "model")


def _finished(name: str, data: Sequence[str], notes: str, *stages: Stage) -> Model:
    """The first stage's model, with its card, and the provenance of all the stages."""
    provenance = {key: record for stage in stages for key, record in stage.provenance().items()}
    model = load_model(stages[0].folder() / "model")
    description = msgspec.structs.replace(
        model.description, data=tuple(data), provenance=provenance
    )
    card = write_card(description, f"The `{name}` model", notes)
    return replace(model, description=description, card=card)
