"""Annotated sentences as the network's targets, in batches."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np

from brutus.core.sentences import Sentence
from brutus.parser.brackets import labelled_spans
from brutus.parser.inputs import is_parsable
from brutus.parser.lemma_rules import lemma_rule
from brutus.parser.vocabulary import OUTSIDE, Vocabulary

UNKNOWN = -1
RECASED = 0.03  # the share of sentences shown in capitals, and again in title case, as headlines

Reading = Callable[[Sequence[Sequence[str]]], np.ndarray]  # a method of `PieceReader`


@dataclass(frozen=True, slots=True)
class Lesson:
    sentence: Sentence
    all_verbs: bool = True  # a frame file's example labels one verb and ignores the others


def learnable(lessons: Iterable[Lesson]) -> list[Lesson]:
    return [lesson for lesson in lessons if is_parsable(lesson.sentence.words)]


def _word_labels(sentence: Sentence) -> dict[str, Sequence[str]]:
    rules = [
        lemma_rule(word, lemma) if lemma else ""
        for word, lemma in zip(sentence.words, sentence.lemmas or (), strict=False)
    ]
    return {
        "tags": sentence.tags or (),
        "lemma_rules": rules,
        "supertags": sentence.derivation.leaves() if sentence.derivation else (),
        "relations": sentence.dependencies.relations if sentence.dependencies else (),
    }


def collect_vocabulary(sentences: Iterable[Sentence]) -> Vocabulary:
    """Every label seen often enough to be learnt."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for head, labels in _word_labels(sentence).items():
            counts[head].update(filter(None, labels))
        counts["brackets"].update(labelled_spans(sentence.tree).values() if sentence.tree else ())
        for proposition in sentence.propositions or ():
            counts["rolesets"][proposition.roleset] += 1
            counts["roles"].update(argument.role for argument in proposition.arguments)

    def common(head: str, default: str) -> list[str]:
        least = 1 if head == "rolesets" else min(4, 1 + counts[head].total() // 5000)
        return sorted({default} | {label for label, n in counts[head].items() if n >= least})

    return Vocabulary(
        tags=common("tags", "NN"),
        lemma_rules=common("lemma_rules", "keep||"),
        supertags=common("supertags", "N"),
        brackets=common("brackets", "S"),
        relations=common("relations", "dep"),
        rolesets=common("rolesets", "be.01"),
        role_tags=[OUTSIDE, *(f"{b}-{role}" for role in common("roles", "ARG1") for b in "BI")],
    )


def verbs_of(vocabulary: Vocabulary) -> tuple[dict[str, int], list[int]]:
    """A number for each verb, and that of each roleset's verb."""
    verbs = [roleset.split(".")[0].split("_")[0] for roleset in vocabulary.rolesets]
    numbers = {verb: number for number, verb in enumerate(dict.fromkeys(verbs))}
    return numbers, [numbers[verb] for verb in verbs]


def group_by_length(
    lessons: Sequence[Lesson], words: int, rng: random.Random
) -> list[list[Lesson]]:
    """Shuffled batches of about `words` words, each of like lengths so that little is padding."""
    batches: list[list[Lesson]] = [[]]
    for lesson in sorted(lessons, key=lambda one: len(one.sentence.words) + rng.random() * 1.5):
        if batches[-1] and (len(batches[-1]) + 1) * (len(lesson.sentence.words) + 2) > words:
            batches.append([])
        batches[-1].append(lesson)
    rng.shuffle(batches)
    return batches


class Targets:
    """Builds a batch's input and what each head should answer; `UNKNOWN` where nobody knows."""

    def __init__(self, vocabulary: Vocabulary, read: Reading) -> None:
        self._read = read
        self._numbers = {
            head: defaultdict(lambda: UNKNOWN, {label: n for n, label in enumerate(labels)})
            for head, labels in msgspec.structs.asdict(vocabulary).items()
        }

    def of(self, lessons: Sequence[Lesson], rng: random.Random) -> dict[str, np.ndarray]:
        sentences = []
        for lesson in lessons:
            sentence, words = lesson.sentence, recased(lesson.sentence.words, rng)
            same = words == sentence.words
            sentences.append(sentence if same else replace(sentence, words=words, lemmas=None))
        lengths = np.array([len(sentence.words) for sentence in sentences])
        shape = len(sentences), lengths.max()
        inputs = self._read([sentence.words for sentence in sentences])
        answers = self._syntax(sentences, shape) | self._roles(lessons, shape)
        return answers | {"inputs": inputs, "lengths": lengths}

    def _syntax(self, sentences: list[Sentence], shape: tuple[int, int]) -> dict[str, np.ndarray]:
        heads = ("tags", "lemma_rules", "supertags", "relations", "arcs")
        arrays = {head: np.full(shape, UNKNOWN) for head in heads}
        spans = np.full((*shape, shape[1]), UNKNOWN)
        brackets = spans.copy()
        for row, sentence in enumerate(sentences):
            length = len(sentence.words)
            for head, labels in _word_labels(sentence).items():
                arrays[head][row, : len(labels)] = [self._numbers[head][one] for one in labels]
            if sentence.dependencies:
                arrays["arcs"][row, :length] = np.add(sentence.dependencies.heads, 1)
            if sentence.tree:
                spans[row][np.triu_indices(length)] = 0
                for (start, end), chain in labelled_spans(sentence.tree).items():
                    spans[row, start, end - 1] = 1
                    brackets[row, start, end - 1] = self._numbers["brackets"][chain]
        return arrays | {"spans": spans, "brackets": brackets}

    def _roles(self, lessons: Sequence[Lesson], shape: tuple[int, int]) -> dict[str, np.ndarray]:
        verbs = np.full(shape, UNKNOWN)
        places, rolesets, role_tags = [], [], []
        number = self._numbers["role_tags"]
        for row, lesson in enumerate(lessons):
            sentence, length = lesson.sentence, len(lesson.sentence.words)
            if lesson.all_verbs and sentence.propositions is not None:
                verbs[row, :length] = 0
            for proposition in sentence.propositions or ():
                verbs[row, proposition.verb] = 1
                tags = np.full(shape[1], UNKNOWN)
                tags[:length] = number[OUTSIDE]
                for argument in proposition.arguments:
                    tags[argument.start : argument.end] = number[f"I-{argument.role}"]
                    tags[argument.start] = number[f"B-{argument.role}"]
                places.append((row, proposition.verb))
                rolesets.append(self._numbers["rolesets"][proposition.roleset])
                role_tags.append(tags)
        return {
            "verbs": verbs,
            "verb_places": np.array(places, np.int64).reshape(-1, 2),
            "rolesets": np.array(rolesets, np.int64),
            "role_tags": np.array(role_tags, np.int64),
        }


def recased(words: tuple[str, ...], rng: random.Random) -> tuple[str, ...]:
    if (draw := rng.random()) >= 2 * RECASED:
        return words
    return tuple(word.upper() if draw < RECASED else word[:1].upper() + word[1:] for word in words)
