"""Training a small network to give a large one's distributions, on text with no labels."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from brutus.core.arrays import Ints
from brutus.core.settings.parsing import StudentSettings
from brutus.parser.inputs import PieceReader, is_parsable
from brutus.parser.lemma_rules import apply_rule
from brutus.training.network.checkpoints import load_network, read_checkpoint
from brutus.training.network.loop import DEVICE, descend, schedule
from brutus.training.network.losses import Questions, head_logits, student_loss, treebank_loss
from brutus.training.network.network import Network
from brutus.training.network.pretrained import tokenizer_file
from brutus.training.network.targets import UNKNOWN, Lesson, Targets, learnable, recased, verbs_of

_READ_AT_ONCE = 40_000 if DEVICE.type == "cuda" else 1000  # words
_LIKELY = -1.0  # the log-odds from which a verb's roles, or a bracket's label, are taught


Words = tuple[str, ...]
_Task = Callable[[Network], Tensor]  # one step's loss


class Course(NamedTuple):
    """One epoch of a student's work."""

    shown: Ints  # how often it has each sentence of the teacher's text
    lessons: Sequence[Lesson] = ()  # gold sentences, learnt from their own labels


class _Group(NamedTuple):
    """The sentences of one length."""

    numbers: Ints  # [sentences], their places in the text
    spellings: Tensor  # the student's input
    vectors: Tensor  # [sentences, words + 2, width], the teacher's
    lemmas: Tensor  # [sentences, words], the number of each verb's lemma


class Teacher:
    """A trained network that has read a text. It keeps each word's vector, at 2 bytes a unit."""

    def __init__(self, checkpoint: Path, text: Sequence[Words], student_encoder: str) -> None:
        network, settings = load_network(checkpoint)
        self._network = network.to(DEVICE).requires_grad_(False)
        self._verbs, verb_of_roleset = verbs_of(network.vocabulary)
        self._verb_of_roleset = torch.tensor(verb_of_roleset, device=DEVICE)
        self._own_reader = PieceReader(tokenizer_file(settings.encoder), remembered=None)
        self._student_reader = PieceReader(tokenizer_file(student_encoder), remembered=None)
        self._targets = Targets(network.vocabulary, self._student_reader.spellings)
        self._hash = sha256("\n".join(map(" ".join, text)).encode()).digest()
        self._groups = {
            length: self._read(np.array(numbers), [text[number] for number in numbers])
            for length, numbers in tqdm(_by_length(text), "reading", mininterval=5)
        }

    def teach(
        self,
        course: Course,
        settings: StudentSettings,
        checkpoint: Path,
        parent: Path | None = None,
    ) -> None:
        """Leave a student in `checkpoint`."""
        torch.manual_seed(settings.seed)
        student = Network(self._network.vocabulary, settings)
        student.load_state_dict(
            read_checkpoint(parent)["weights"] if parent else self._heads_that_fit(student), False
        )
        rng = random.Random(settings.seed)
        tasks = schedule(lambda: self._epoch(course, settings.batch_words, rng), settings.epochs)
        data = self._hash + course.shown.tobytes() + msgspec.msgpack.encode(course.lessons)
        descend(
            student,
            settings,
            steps=len(tasks),
            losses=lambda first: (task(student) for task in tasks[first:]),
            data=sha256(data).hexdigest(),
            checkpoint=checkpoint,
        )

    def _read(self, numbers: Ints, sentences: list[Words]) -> _Group:
        network, length = self._network, len(sentences[0])
        shape = len(sentences), length + 2, network.encoder.width
        vectors = torch.empty(shape, dtype=torch.bfloat16, device=DEVICE)
        lemmas = np.full((len(sentences), length), UNKNOWN, np.int32)
        rules, at_once = network.vocabulary.lemma_rules, _READ_AT_ONCE // (length + 2)
        for first in range(0, len(sentences), at_once):
            some = sentences[first : first + at_once]
            marked = network.encode(torch.from_numpy(self._own_reader.rows(some)).to(DEVICE))
            vectors[first : first + at_once] = marked
            row, word = torch.where(network.verbs(marked[:, 1:-1])[:, :, 0] > _LIKELY)
            rule = network.lemma_rules(marked[row, word + 1]).argmax(1)
            row, word, rule = torch.stack([row, word, rule]).tolist()
            lemmas[first : first + at_once][row, word] = [
                self._verbs.get(apply_rule(rules[edit], some[sentence][place]) or "", UNKNOWN)
                for sentence, place, edit in zip(row, word, rule, strict=True)
            ]
        # The student alone sees a headline's capitals, and learns to read through them.
        rng = random.Random(length)
        spellings = self._student_reader.spellings([recased(words, rng) for words in sentences])
        on_device = (torch.tensor(array, device=DEVICE) for array in (spellings, lemmas))
        return _Group(numbers, next(on_device), vectors, next(on_device))

    def _heads_that_fit(self, student: Network) -> dict[str, Tensor]:
        own = student.state_dict()
        return {
            name: weights
            for name, weights in self._network.state_dict().items()
            if not name.startswith("encoder.") and weights.shape == own[name].shape
        }

    def _epoch(self, course: Course, words: int, rng: random.Random) -> list[_Task]:
        tasks: list[_Task] = []
        for length, group in self._groups.items():
            rows = np.repeat(np.arange(len(group.numbers)), course.shown[group.numbers]).tolist()
            parts = _dealt(rows, words // (length + 2), rng)
            tasks += (partial(self._distance, group, part) for part in parts)
        lessons = learnable(course.lessons)
        for length, places in _by_length(lesson.sentence.words for lesson in lessons):
            for part in _dealt(places, words // (length + 2), rng):
                tasks.append(partial(self._mistakes, [lessons[at] for at in part], rng.random()))
        rng.shuffle(tasks)
        return tasks

    def _mistakes(self, lessons: list[Lesson], seed: float, student: Network) -> Tensor:
        batch = self._targets.of(lessons, random.Random(seed))
        return treebank_loss(student, batch, self._verb_of_roleset)

    def _distance(self, group: _Group, places: list[int], student: Network) -> Tensor:
        rows = torch.tensor(places, device=DEVICE)
        scores = self._network.score(group.vectors[rows].float())
        verbs = torch.where(scores.verbs > _LIKELY)
        asked = Questions(
            torch.full_like(rows, scores.verbs.shape[1]),
            torch.where((scores.spans > _LIKELY).triu()),
            scores.arcs.argmax(2),
            verbs,
            group.lemmas[rows][verbs][:, None] == self._verb_of_roleset,
        )
        answers = head_logits(self._network, scores, asked)
        return student_loss(head_logits(student, student(group.spellings[rows]), asked), answers)


def _by_length(sentences: Iterable[Words]) -> list[tuple[int, list[int]]]:
    places = defaultdict(list)
    for place, words in enumerate(sentences):
        if is_parsable(words):
            places[len(words)].append(place)
    return sorted(places.items())


def _dealt(items: list[int], size: int, rng: random.Random) -> list[list[int]]:
    """Shuffled into even batches of at most `size`."""
    rng.shuffle(items)
    hands = -(-len(items) // max(1, size))
    return [items[hand::hands] for hand in range(hands)]
