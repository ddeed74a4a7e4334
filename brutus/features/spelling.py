"""Features written out as the paper prints them, for debugging and for explanations."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from brutus.core.parses import Parses
from brutus.core.sentences import Sentence
from brutus.core.strings import Strings
from brutus.features.batch import Batch
from brutus.features.candidates import project
from brutus.features.symbols import MARKS, Column, Sequences, symbol
from brutus.features.templates import FEATURES, PAPER
from brutus.features.verb_columns import verb_columns
from brutus.features.word_columns import word_columns


def spell_columns(batch: Batch, verb: int, lemma: str) -> dict[int, dict[str, str]]:
    """The columns of the verb itself and of each of its candidates, by word. "" is absent."""
    verbs = np.array([verb], np.int32)
    spellings = MARKS | {symbol(text): text for text in (*batch.strings(), lemma)}
    of_verb = {
        name: _spell(column, spellings)[0]
        for name, column in verb_columns(batch, verbs, Strings.of([lemma])).items()
    }
    projections = project(batch, verbs)
    of_word = {
        name: _spell(column, spellings)
        for name, column in word_columns(batch, verbs, projections).items()
    }
    return {verb: of_verb} | {
        word: of_verb | {name: values[row] for name, values in of_word.items()}
        for row, word in enumerate(projections.candidates.word.tolist())
    }


def spell_template(template: str, columns: Mapping[str, str]) -> str | None:
    """A template's value, or None if it does not fire."""
    values = [columns.get(name, "") for name in template.split()]
    return " & ".join(values) if all(values) else None


def name_template(template: str, step: str) -> str:
    """The paper's number and name for one of its templates, and the columns for one of ours."""
    columns = " & ".join(name.replace("_", " ") for name in template.split())
    for feature in PAPER:
        if step in feature.steps and template in feature.templates:
            which = f" ({columns})" if len(feature.templates) > 1 else ""
            return f"{feature.number}. {feature.name}{which}"
    return columns


def spell_features(sentence: Sentence, verb: int, word: int, lemma: str) -> dict[int, list[str]]:
    """The values of the paper's features, by number, for one word and verb.

    With `word == verb`, only the features that read no target word are given.
    """
    columns = spell_columns(Batch(Parses.of([sentence])), verb, lemma)[word]
    spelt = {
        feature.number: [v for t in feature.templates if (v := spell_template(t, columns))]
        for feature in FEATURES
    }
    return {number: values for number, values in spelt.items() if number and values}


def _spell(column: Column, spellings: Mapping[int, str]) -> list[str]:
    if not isinstance(column, Sequences):
        return [spellings[value] for value in column.tolist()]
    rows: list[list[str]] = [[] for _ in range(column.rows)]
    parts: Iterable[Sequence[int]] = zip(column.row, column.joint, column.item, strict=True)
    for row, joint, item in parts:
        rows[row] += spellings[int(joint)], spellings[int(item)]
    return ["".join(row[1:]) or "none" if all(row) else "" for row in rows]
