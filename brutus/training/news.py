"""The recipe of the `news` model. Each stage leaves a folder, and is skipped if that is there.

1. `draft`: a quick small parser on half of EWT, and maxent models on its parses of the rest.
2. `teacher`: a large parser on all the gold data, labeling with the draft's maxent models.
3. The teacher labels news text and completes the frame files' examples.
4. `student`: the draft goes on with those; the final maxent models are fitted to its parses of
   the gold sentences that it has still not seen.
5. `final`: the student goes on with all the gold data, beside half of the model-labelled data.
"""

import random
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path

import pyarrow as pa

from brutus.core.documents import Document
from brutus.core.sentences import Sentence
from brutus.core.settings.parsing import NewsSettings
from brutus.core.settings.reading import ReadSettings
from brutus.features.records import feature_table
from brutus.formats.frames import Roleset, read_all_frames
from brutus.formats.sources import read_uri
from brutus.formats.treebank import read_treebank
from brutus.model.folder import load_model
from brutus.parser.parser import Parse
from brutus.text.spelling import plain
from brutus.text.splitting import split_text
from brutus.training.adagrad import fit_by_adagrad
from brutus.training.card import write_card
from brutus.training.descent import train_network
from brutus.training.distillation import teach
from brutus.training.examples import unseen_examples
from brutus.training.export import export_parser
from brutus.training.lessons import Lesson
from brutus.training.open_corpora import OpenCorpora
from brutus.training.parser_model import (
    fit_to_parses,
    parse_held_out,
    save_with_parser,
    split_fold,
)

_LONGEST_TAUGHT = 80  # words; longer "sentences" are mostly lists and tables
_DATA = (
    "English Web Treebank, training split: Universal Dependencies and PropBank (CC BY-SA 4.0)",
    "MASC's trees (Open American National Corpus) with PropBank's roles (CC BY-SA 4.0)",
    "OntoNotes' news trees and roles without their words, from PropBank (CC BY-SA 4.0)",
    "PropBank's frame files and their examples (CC BY-SA 4.0)",
    "Model-labelled: Wikinews articles (CC BY 2.5), Voice of America sentences from the Groningen "
    "Meaning Bank (public domain), and the parses and other verbs of the frame files' examples",
)
_NOTES = """\
## The parser

`parser/` holds an int8 encoder fine-tuned from `{student}`, with heads for tags, lemmas, supertags,
CFG spans, dependencies, verbs, rolesets and role tags. The model-labelled data were labelled by a
teacher fine-tuned from `{teacher}`. MiniLM is under the Apache 2.0 licence and RoBERTa under MIT.

The model is for English verbs, and is meant for news. Its scores are in `docs/accuracy.md`; the
figures above are of the paper's steps alone, mostly on gold trees. Like its training data, it may
be shared under CC BY-SA 4.0."""


class NewsRecipe:
    def __init__(self, corpora: OpenCorpora, settings: NewsSettings, held_out: Sequence[str]):
        self._corpora, self._settings, self._held_out = corpora, settings, held_out
        self._work = corpora.work / "news"

    def build(self, output: Path) -> None:
        model = load_model(self.labeler("student"))
        notes = _NOTES.format(
            student=self._settings.final.encoder, teacher=self._settings.teacher.encoder
        )
        card = write_card(model.description, "The `news` model", notes)
        save_with_parser(replace(model, card=card), self.parser("final"), output)

    def parser(self, name: str) -> Path:
        """The parser of one of the four training stages."""

        def build(folder: Path) -> None:
            parent = {"student": "draft", "final": "student"}.get(name)
            parents = [self.parser(parent).with_suffix(".pt")] if parent else []
            checkpoint = self._work / f"{name}.pt"
            train_network(self._lessons(name), getattr(self._settings, name), checkpoint, parents)
            export_parser(checkpoint, (s.derivation for s in self._gold if s.derivation), folder)

        return self._stage(name, build)

    def labeler(self, parser: str) -> Path:
        """Maxent models fitted to a parser's output."""

        def build(folder: Path) -> None:
            model = fit_to_parses(
                self.held_out_parses(parser),
                self._settings.fitting,
                engine=fit_by_adagrad,
                gold=[self._wordless],
                frames=self.frames,
                data=_DATA,
            )
            save_with_parser(model, self.parser(parser), folder)

        return self._stage(f"{parser}-model", build)

    def held_out_parses(self, parser: str) -> list[Parse]:
        """Of the gold sentences that neither the draft nor the student has seen."""
        return parse_held_out(self.parser(parser), self._halves[1] + self._read("masc"))

    def _lessons(self, stage: str) -> list[Lesson]:
        if stage == "teacher":
            examples = [Lesson(example, all_verbs=False) for example in self._examples]
            return [*map(Lesson, self._gold * 2), *examples]
        if stage == "final":
            return list(map(Lesson, self._gold * 3 + self._taught[::-2]))
        return list(map(Lesson, self._halves[0] + (self._taught if stage == "student" else [])))

    def _stage(self, name: str, build: Callable[[Path], None]) -> Path:
        folder, unfinished = self._work / name, self._work / f"{name}.unfinished.d"
        if not folder.exists():
            shutil.rmtree(unfinished, ignore_errors=True)
            build(unfinished)
            unfinished.rename(folder)
        return folder

    def _read(self, name: str) -> list[Sentence]:
        return list(read_treebank(self._corpora.treebank(name)))

    @cached_property
    def _halves(self) -> tuple[list[Sentence], list[Sentence]]:
        return split_fold(self._read("ewt-train"), 1, 2)

    @cached_property
    def _gold(self) -> list[Sentence]:
        return [*self._halves[0], *self._halves[1], *self._read("masc")]

    @cached_property
    def _wordless(self) -> pa.Table:
        return feature_table(read_treebank(self._corpora.treebank("wordless")))

    @cached_property
    def frames(self) -> list[Roleset]:
        return list(read_all_frames(self._corpora.frames))

    @cached_property
    def _examples(self) -> list[Sentence]:
        sets = [*map(self._corpora.treebank, ("ewt-dev", "ewt-test")), *self._held_out]
        return unseen_examples(self.frames, (s for uri in sets for s in read_treebank(uri)))

    @cached_property
    def _taught(self) -> list[Sentence]:
        def build(folder: Path) -> None:
            save_with_parser(load_model(self.labeler("draft")), self.parser("teacher"), folder)

        voa = self._news("news/voa-sentences.txt", ReadSettings(input_format="lines"))
        random.Random(0).shuffle(voa)
        totals = accumulate(len(sentence.words) for sentence in voa)
        voa = voa[: sum(total <= self._settings.voa_words for total in totals)]
        sentences = [*self._examples, *self._news("news/wikinews.jsonl", ReadSettings()), *voa]
        short = [sentence for sentence in sentences if len(sentence.words) <= _LONGEST_TAUGHT]
        numbered = [replace(sentence, id=f"taught.{n}") for n, sentence in enumerate(short, 1)]
        return teach(self._stage("teacher-model", build), numbered, self._work / "taught")

    def _news(self, name: str, settings: ReadSettings) -> list[Sentence]:
        def sentences() -> Iterator[tuple[str, ...]]:
            for entry in read_uri(self._corpora.path(name), settings):
                if isinstance(entry, Document):
                    for _, spans in split_text(entry.text, entry.sections):
                        yield tuple(plain(entry.text[start:end]) for start, end in spans)

        return [Sentence(words) for words in dict.fromkeys(sentences())]
