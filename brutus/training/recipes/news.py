"""The recipe of the bundled models, as stages. `docs/training.md` says what each one does."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import msgspec

from brutus.core.sentences import Sentence
from brutus.core.settings.parsing import NewsSettings
from brutus.features.records import feature_table
from brutus.formats.propbank.frames import read_all_frames
from brutus.formats.propbank.gold_conll import without_auxiliaries
from brutus.model.folder import load_model, save_model, save_with_parser
from brutus.model.model import Model
from brutus.parser.inputs import is_parsable
from brutus.parser.parser import Parser
from brutus.training.maxent.card import write_card
from brutus.training.maxent.parsed_records import parse_held_out
from brutus.training.maxent.parser_model import fit_to_parses, split_fold
from brutus.training.network.export import export_parser
from brutus.training.recipes import credits
from brutus.training.recipes.ccg import CCG_SETTINGS, fit_ccg_model
from brutus.training.recipes.news_text import labels_stage, text_stage
from brutus.training.recipes.open_corpora import FRAMES, OpenCorpora
from brutus.training.recipes.stages import Stage
from brutus.training.recipes.student import student_stages
from brutus.training.recipes.teacher import NETWORK, examples_stage, teacher_stage


class Recipe:
    def __init__(self, corpora: OpenCorpora, settings: NewsSettings) -> None:
        self._corpora, self._settings = corpora, settings
        examples = examples_stage(corpora, settings.passes)
        teacher = teacher_stage(examples, settings.passes, settings.teacher)
        text = text_stage(corpora, examples, settings.shards)
        labels = labels_stage(text, teacher, settings.student.batch_words)
        pruned, student, final = student_stages(examples, teacher, labels, settings)
        parser, final_parser = self._exported(student), self._exported(final)
        needs = [parser, corpora.treebank("wordless")]
        labeler = Stage(corpora.work, "labeler", self._fit, {"fitting": settings.fitting}, needs)
        ccg = Stage(corpora.work, "ccg", self._fit_ccg, {"fitting": CCG_SETTINGS}, needs)
        stages = examples, teacher, text, labels, pruned, student, parser, labeler, ccg, final
        self.stages = {stage.name: stage for stage in (*stages, final_parser)}

    def write_news(self, output: Path) -> None:
        """The maxent models that were fitted to the student's parses, with the final parser."""
        labeler, parser = self.stages["labeler"], self.stages["final-parser"]
        notes = credits.NEWS_NOTES.format(
            student=self._settings.student.encoder, teacher=self._settings.teacher.encoder
        )
        model = _finished("news", credits.NEWS_DATA, notes, labeler, parser)
        save_with_parser(model, parser.folder() / "parser", output)

    def write_ccg(self, output: Path) -> None:
        save_model(
            _finished("ccg", credits.CCG_DATA, credits.CCG_NOTES, self.stages["ccg"]), output
        )

    @cached_property
    def halves(self) -> tuple[list[Sentence], list[Sentence]]:
        """The gold sentences that `student` has learnt, and those that only `final` has.

        They are the sentences of `gold_halves`.
        """
        ewt, masc = (
            self._corpora.sentences(name, auxiliaries=True) for name in ("ewt-train", "masc")
        )
        first, last = split_fold([s for s in ewt if is_parsable(s.words)], 1, 2)
        return first, last + masc

    def _exported(self, network: Stage) -> Stage:
        def build(folder: Path) -> None:
            gold = [sentence for half in self.halves for sentence in half]
            export_parser(network.folder() / NETWORK, gold, folder / "parser")

        return Stage(network.work, f"{network.name}-parser", build, {}, [network])

    def _fit(self, folder: Path) -> None:
        parser = self.stages["student-parser"].folder() / "parser"
        model = fit_to_parses(
            parse_held_out(Parser(parser), map(without_auxiliaries, self.halves[1])),
            self._settings.fitting,
            gold=[feature_table(self._corpora.sentences("wordless"))],
            frames=read_all_frames(str(self._corpora.path(FRAMES)), examples=False),
        )
        save_with_parser(model, parser, folder / "model")

    def _fit_ccg(self, folder: Path) -> None:
        learnt, unseen = self.halves
        model = fit_ccg_model(
            learnt + self._corpora.sentences("wordless", auxiliaries=True),
            unseen,
            Parser(self.stages["student-parser"].folder() / "parser"),
            read_all_frames(str(self._corpora.path(FRAMES)), examples=False),
        )
        save_model(model, folder / "model")


def _finished(name: str, data: Sequence[str], notes: str, *stages: Stage) -> Model:
    """The first stage's model, with its card, and the provenance of all the stages."""
    provenance = {key: record for stage in stages for key, record in stage.provenance().items()}
    model = load_model(stages[0].folder() / "model")
    description = msgspec.structs.replace(
        model.description, data=tuple(data), provenance=provenance
    )
    card = write_card(description, f"The `{name}` model", notes)
    return replace(model, description=description, card=card)
