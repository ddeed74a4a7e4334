"""What the `news` model's teacher and student learn from."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from brutus.core.documents import Document
from brutus.core.sentences import Sentence
from brutus.core.settings.reading import ReadSettings
from brutus.formats.documents.sources import read_uri
from brutus.formats.propbank.frames import Roleset, read_all_frames
from brutus.formats.treebank.converted import read_treebank
from brutus.text.spelling import plain
from brutus.text.splitting import split_text
from brutus.training.maxent.parser_model import split_fold
from brutus.training.network.distillation import Course, Words
from brutus.training.network.targets import Lesson
from brutus.training.recipes.examples import unseen_examples
from brutus.training.recipes.open_corpora import OpenCorpora

# How often an epoch of each stage shows a sentence of each kind.
_SHOWN = {
    "student": {"taught": 1, "held_out": 0, "examples": 1, "news": 1},
    "final": {"taught": 1, "held_out": 2, "examples": 1, "news": 1},
}
_GOLD_SHOWN = 3  # with its own labels, beside the teacher's


class NewsText:
    def __init__(self, corpora: OpenCorpora, scored: Sequence[str]) -> None:
        """`scored` names sets, beside EWT's, that nothing may learn from."""
        self._corpora, self._scored_sets = corpora, scored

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
        return Course(shown, list(map(Lesson, gold * _GOLD_SHOWN)))

    @cached_property
    def _by_kind(self) -> dict[str, list[Words]]:
        """No sentence comes twice, and none is one that is scored."""
        kinds = {
            "held_out": [_plain(sentence) for sentence in self.held_out],
            "taught": [_plain(sentence) for sentence in self._halves[0]],
            "examples": [_plain(sentence) for sentence in self._examples],
            "news": self._news,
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
            tuple(plain(entry.text[start:end]) for start, end in spans)
            for name, settings in sources.items()
            for entry in read_uri(self._corpora.path(name), settings)
            if isinstance(entry, Document)
            for _, spans in split_text(entry.text, entry.sections)
        ]

    def _read(self, name: str) -> list[Sentence]:
        return list(read_treebank(self._corpora.treebank(name)))


def _plain(sentence: Sentence) -> Words:
    return tuple(map(plain, sentence.words))
