"""Examples as the network's targets, in batches."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from brutus.parser.vocabulary import OUTSIDE, Vocabulary
from brutus.training.network.data.examples import (
    NO,
    PREDICATE_HEADS,
    UNNAMED_OR_OTHER,
    YES,
    Example,
)

UNKNOWN = -1
OUTSIDE_OR_OTHER = -2
ENTITY_TYPES = ("other", "person", "organization", "place")
_WORD_HEADS = ("tags", "supertags", "relations", "entity_tags")


def collect_vocabulary(
    examples: Iterable[Example], aliases: Mapping[str, Sequence[str]]
) -> Vocabulary:
    """Every label seen often enough to be learnt. `aliases` has the lemmas of rolesets."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        for head, labels in example.labels.items():
            counts[head].update(filter(None, labels))
        counts["brackets"].update(chain for _, _, chain in example.brackets)
        for proposition in example.propositions:
            counts["rolesets"][proposition.roleset] += 1
            counts["roles"].update(argument.role for argument in proposition.arguments)

    def common(head: str, default: str) -> list[str]:
        total = counts[head].total()
        least = min(4, 1 + total // 5000)
        if head in ("roles", "brackets"):  # scored for many pairs, so a rare label costs more
            least = max(least, total // 10_000)
        return sorted({default} | {label for label, n in counts[head].items() if n >= least})

    rolesets = sorted({"be.01", *counts["rolesets"]})
    return Vocabulary(
        tags=common("tags", "NN"),
        supertags=common("supertags", "N"),
        brackets=common("brackets", "S"),
        relations=common("relations", "dep"),
        rolesets=rolesets,
        role_tags=_bio_tags(common("roles", "ARG1")),
        entity_tags=_bio_tags(ENTITY_TYPES) if counts["entity_tags"] else [],
        roleset_lemmas=[roleset_lemmas(roleset, aliases) for roleset in rolesets],
    )


def roleset_lemmas(roleset: str, aliases: Mapping[str, Sequence[str]]) -> list[str]:
    """`take` for `take_over.01`, and `takeover` too if that is an alias."""
    names = roleset.partition(".")[0], *aliases.get(roleset, ())
    return sorted({name.partition("_")[0] for name in names})


def _bio_tags(labels: Iterable[str]) -> list[str]:
    return [OUTSIDE, *(f"{part}-{label}" for label in labels for part in "BI")]


class Senses:
    """Which rolesets a lemma may have. The network only ever chooses among those."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._rolesets: dict[str, list[int]] = {}
        for roleset, lemmas in enumerate(vocabulary.roleset_lemmas):
            for lemma in lemmas:
                self._rolesets.setdefault(lemma, []).append(roleset)

    def candidates(self, lemmas: Sequence[Sequence[str]]) -> np.ndarray:
        """Each predicate's rolesets, padded with `UNKNOWN`, given the lemmas that it may have."""
        rows = [sorted({n for x in own for n in self._rolesets.get(x, ())}) for own in lemmas]
        table = np.full((len(rows), max([1, *map(len, rows)])), UNKNOWN)
        for row, own in zip(table, rows, strict=True):
            row[: len(own)] = own
        return table


class Targets:
    """Builds what each head should answer for a batch; `UNKNOWN` where nobody knows."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._senses = Senses(vocabulary)
        self._lemmas = vocabulary.roleset_lemmas
        self._numbers = {
            head: defaultdict(lambda: UNKNOWN, {x: n for n, x in enumerate(labels)})
            for head in (*_WORD_HEADS, "brackets", "rolesets", "role_tags")
            for labels in [getattr(vocabulary, head)]
        }
        self._numbers["entity_tags"][UNNAMED_OR_OTHER] = OUTSIDE_OR_OTHER
        for head in PREDICATE_HEADS.values():
            self._numbers[head] = defaultdict(lambda: UNKNOWN, {NO: 0, YES: 1})

    def of(self, examples: Sequence[Example]) -> dict[str, np.ndarray]:
        lengths = np.array([len(example.words) for example in examples])
        shape = len(examples), lengths.max()
        answers = self._words_and_spans(examples, shape) | self._roles(examples, shape[1])
        return answers | {"lengths": lengths}

    def _words_and_spans(
        self, examples: Sequence[Example], shape: tuple[int, int]
    ) -> dict[str, np.ndarray]:
        heads = (*_WORD_HEADS, *PREDICATE_HEADS.values(), "arcs")
        arrays = {head: np.full(shape, UNKNOWN) for head in heads}
        spans = np.full((*shape, shape[1]), UNKNOWN)
        brackets = spans.copy()
        for row, example in enumerate(examples):
            length = len(example.words)
            for head, labels in example.labels.items():
                arrays[head][row, :length] = [self._numbers[head][label] for label in labels]
            if example.heads:
                arrays["arcs"][row, :length] = np.add(example.heads, 1)
            if example.brackets:
                spans[row][np.triu_indices(length)] = 0
            for start, end, chain in example.brackets:
                spans[row, start, end - 1] = 1
                brackets[row, start, end - 1] = self._numbers["brackets"][chain]
        arrays["relations"][arrays["arcs"] == UNKNOWN] = UNKNOWN
        return arrays | {"spans": spans, "brackets": brackets}

    def _roles(self, examples: Sequence[Example], width: int) -> dict[str, np.ndarray]:
        places, rolesets, role_tags = [], [], []
        number = self._numbers["role_tags"]
        for row, example in enumerate(examples):
            for proposition in example.propositions:
                tags = np.full(width, UNKNOWN)
                tags[: len(example.words)] = number[OUTSIDE]
                for argument in proposition.arguments:
                    tags[argument.start : argument.end] = number[f"I-{argument.role}"]
                    tags[argument.start] = number[f"B-{argument.role}"]
                places.append((row, proposition.verb))
                rolesets.append(self._numbers["rolesets"][proposition.roleset])
                role_tags.append(tags)
        candidates = self._senses.candidates([self._lemmas[number] for number in rolesets])
        return {
            "predicates": np.array(places, np.int64).reshape(-1, 2),
            "rolesets": (candidates == np.array(rolesets)[:, None]).argmax(1),
            "candidates": candidates,
            "role_tags": np.array(role_tags, np.int64),
        }
