"""What the `news` model's teacher and student learn from."""

import random
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from brutus.core.documents import Document
from brutus.core.sentences import Sentence
from brutus.core.settings.parsing import NewsSettings
from brutus.core.settings.reading import ReadSettings
from brutus.formats.frames import Roleset, read_all_frames
from brutus.formats.sources import read_uri
from brutus.formats.treebank import read_treebank
from brutus.text.spelling import plain
from brutus.training.distillation import Course
from brutus.training.examples import unseen_examples
from brutus.training.lessons import Lesson
from brutus.training.open_corpora import OpenCorpora
from brutus.training.parser_model import split_fold
from brutus.training.raw_text import Words, as_typed, load_sentences, sentences_of
from brutus.training.writer import write_text

# How often an epoch of each stage shows a sentence of each kind.
_SHOWN = {
    "student": {"taught": 1, "held_out": 0, "examples": 1, "news": 1, "written": 1},
    "final": {"taught": 3, "held_out": 6, "examples": 1, "news": 1, "written": 1},
}
_GOLD_SHOWN = {"student": 2, "final": 6}  # with their own labels, beside the teacher's
# The open news is mostly of politics and war, so these lead the writer to business.
_DATELINES = ("NEW YORK", "LONDON", "TOKYO", "CHICAGO", "WASHINGTON", "FRANKFURT", "TORONTO")
_BUSINESS = (
    "Shares of the company fell after it said",
    "The bank said its quarterly profit, which",
    "Stock prices closed higher in heavy trading as",
    "The insurer agreed to sell its stake in",
    "Bond yields rose on Tuesday as investors who",
    "The manufacturer named a new chief executive, who",
    "Federal regulators, citing losses at the lender,",
    "Oil and grain futures were mixed, traders said",
    "The Commerce Department reported that orders for",
    "A federal judge ruled that the firm, which",
    "Lawmakers approved a spending bill that would",
    "Analysts had expected the retailer, whose sales",
)


class NewsText:
    def __init__(self, corpora: OpenCorpora, settings: NewsSettings, scored: Sequence[str]) -> None:
        """`scored` names sets, beside EWT's, that nothing may learn from."""
        self._corpora, self._settings, self._scored_sets = corpora, settings, scored

    @cached_property
    def frames(self) -> list[Roleset]:
        return list(read_all_frames(self._corpora.frames))

    @property
    def gold(self) -> list[Sentence]:
        return [*self._halves[0], *self.held_out]

    @cached_property
    def held_out(self) -> list[Sentence]:
        """The gold sentences that the student sees only in its final stage."""
        return self._halves[1] + self._read("masc")

    def lessons(self) -> list[Lesson]:
        examples = [Lesson(example, all_verbs=False) for example in self._examples]
        return [*map(Lesson, self.gold * 2), *examples]

    def sentences(self) -> list[Words]:
        return [words for own in self._by_kind.values() for words in own]

    def course(self, stage: str) -> Course:
        times = [_SHOWN[stage][kind] for kind in self._by_kind]
        shown = np.repeat(times, list(map(len, self._by_kind.values())))
        gold = self.gold if stage == "final" else self._halves[0]
        return Course(shown, list(map(Lesson, gold * _GOLD_SHOWN[stage])))

    def written(self) -> list[Path]:
        """Two fifths go on from web text, two from news, and one from our own business openings."""
        rng, taught = random.Random(0), self._halves[0]
        web = [first.words + second.words for first, second in pairwise(taught)]
        real = [*rng.choices(web, k=40_000), *rng.choices(self._news, k=40_000)]
        business = [f"{city} -- {words}" for city in _DATELINES for words in _BUSINESS]
        openings = [*map(as_typed, real), *rng.choices(business, k=20_000)]
        folder = self._corpora.work / "news" / "written"
        return write_text(self._settings.writer, openings, self._settings.written_words, folder)

    @cached_property
    def _by_kind(self) -> dict[str, list[Words]]:
        """No sentence comes twice, and none is one that is scored."""
        kinds = {
            "held_out": [_plain(sentence) for sentence in self.held_out],
            "taught": [_plain(sentence) for sentence in self._halves[0]],
            "examples": [_plain(sentence) for sentence in self._examples],
            "news": self._news,
            "written": [words for file in self.written() for words in load_sentences(file)],
        }
        seen = set(map(_plain, self._scored))
        for kind, sentences in kinds.items():
            kinds[kind] = [words for words in dict.fromkeys(sentences) if words not in seen]
            seen.update(sentences)
        return kinds

    @cached_property
    def _halves(self) -> tuple[list[Sentence], list[Sentence]]:
        return split_fold(self._read("ewt-train"), 1, 2)

    @cached_property
    def _scored(self) -> list[Sentence]:
        sets = [*map(self._corpora.treebank, ("ewt-dev", "ewt-test")), *self._scored_sets]
        return [sentence for uri in sets for sentence in read_treebank(uri)]

    @cached_property
    def _examples(self) -> list[Sentence]:
        return unseen_examples(self.frames, self._scored)

    @cached_property
    def _news(self) -> list[Words]:
        sources = {
            "news/wikinews.jsonl": ReadSettings(),
            "news/voa-sentences.txt": ReadSettings(input_format="lines"),
        }
        return [
            words
            for name, settings in sources.items()
            for entry in read_uri(self._corpora.path(name), settings)
            if isinstance(entry, Document)
            for words in sentences_of(entry.text, entry.sections)
        ]

    def _read(self, name: str) -> list[Sentence]:
        return list(read_treebank(self._corpora.treebank(name)))


def _plain(sentence: Sentence) -> Words:
    return tuple(map(plain, sentence.words))
