"""The recipe of the `news` model. Each stage leaves its result, and is skipped if that is there.

1. `teacher`: a large parser learns all the gold data.
2. `student`: a small parser learns half of EWT, and the teacher's reading of all the news. The
   maxent models are fitted to its parses of the gold sentences that it has not seen.
3. `final`: the student goes on, now with those sentences too.
"""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import msgspec
import pyarrow as pa

from brutus.core.settings.parsing import NewsSettings
from brutus.features.records import feature_table
from brutus.formats.treebank.converted import read_treebank
from brutus.model.folder import load_model, save_with_parser
from brutus.parser.parser import Parse, Parser
from brutus.training.maxent.adagrad import fit_by_adagrad
from brutus.training.maxent.card import write_card
from brutus.training.maxent.parsed_records import parse_held_out
from brutus.training.maxent.parser_model import fit_to_parses
from brutus.training.network.distillation import Teacher
from brutus.training.network.export import export_parser
from brutus.training.network.supervision import train_network
from brutus.training.recipes.news_text import NewsText
from brutus.training.recipes.open_corpora import OpenCorpora

_FINAL_RATE = 0.5  # of the student's learning rates
_DATA = (
    "English Web Treebank, training split: Universal Dependencies and PropBank (CC BY-SA 4.0)",
    "MASC's trees (Open American National Corpus) with PropBank's roles (CC BY-SA 4.0)",
    "OntoNotes' news trees and roles without their words, from PropBank (CC BY-SA 4.0)",
    "PropBank's frame files and their examples (CC BY-SA 4.0)",
    "Model-labelled: Wikinews articles (CC BY 2.5), Voice of America sentences from the Groningen "
    "Meaning Bank (public domain), and the sentences of the corpora and examples above",
)
_NOTES = """\
## The parser

`parser/` holds an int8 encoder, with heads for tags, lemmas, supertags, CFG spans, dependencies,
verbs, rolesets and role tags. It began as `{student.encoder}`. The
model-labelled data were labelled by a teacher fine-tuned from `{teacher.encoder}`.
MiniLM is under the Apache 2.0 licence and RoBERTa under MIT.

The model is for English verbs, and is meant for news. Its scores are in `docs/accuracy.md`; the
figures above are of the paper's steps alone, mostly on gold trees. Like its training data, it may
be shared under CC BY-SA 4.0."""


class NewsRecipe:
    def __init__(self, corpora: OpenCorpora, settings: NewsSettings, scored: Sequence[str]):
        self._corpora, self._settings, self._work = corpora, settings, corpora.work / "news"
        self.text = NewsText(corpora, scored)

    def build(self, output: Path) -> None:
        model = load_model(self.labeler())
        notes = _NOTES.format(**msgspec.structs.asdict(self._settings))
        card = write_card(model.description, "The `news` model", notes)
        save_with_parser(replace(model, card=card), self.parser("final"), output)

    def network(self, stage: str) -> Path:
        """The checkpoint of `teacher`, `student` or `final`."""

        def build(folder: Path) -> None:
            # Unlike a stage's unfinished folder, this outlasts a crash.
            checkpoint, settings = self._work / f"{stage}.pt", self._settings.student
            if stage == "teacher":
                train_network(self.text.lessons(), self._settings.teacher, checkpoint)
            elif stage == "student":
                self._teacher.teach(self.text.course(stage), settings, checkpoint)
            else:
                settings = msgspec.structs.replace(
                    settings,
                    epochs=self._settings.final_epochs,
                    encoder_rate=settings.encoder_rate * _FINAL_RATE,
                    head_rate=settings.head_rate * _FINAL_RATE,
                )
                parent = self.network("student")
                self._teacher.teach(self.text.course(stage), settings, checkpoint, parent)
            folder.mkdir()
            checkpoint.rename(folder / "network.pt")

        return self._stage(stage, build) / "network.pt"

    def parser(self, stage: str) -> Path:
        def build(folder: Path) -> None:
            export_parser(self.network(stage), self.text.gold, folder)

        return self._stage(f"{stage}-parser", build)

    def labeler(self) -> Path:
        """Maxent models fitted to the student's output, with that parser."""

        def build(folder: Path) -> None:
            model = fit_to_parses(
                self.held_out_parses(),
                self._settings.fitting,
                engine=fit_by_adagrad,
                gold=[self.wordless],
                frames=self.text.frames,
                data=_DATA,
            )
            save_with_parser(model, self.parser("student"), folder)

        return self._stage("student-model", build)

    def held_out_parses(self) -> list[Parse]:
        return parse_held_out(Parser(self.parser("student")), self.text.held_out)

    @cached_property
    def _teacher(self) -> Teacher:
        encoder = self._settings.student.encoder
        return Teacher(self.network("teacher"), self.text.sentences(), encoder)

    @cached_property
    def wordless(self) -> pa.Table:
        return feature_table(read_treebank(self._corpora.treebank("wordless")))

    def _stage(self, name: str, build: Callable[[Path], None]) -> Path:
        folder, unfinished = self._work / name, self._work / f"{name}.unfinished.d"
        if not folder.exists():
            shutil.rmtree(unfinished, ignore_errors=True)
            build(unfinished)
            unfinished.rename(folder)
        return folder
