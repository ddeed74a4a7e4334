"""The built-in parser's parses of gold sentences, and their feature records."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from brutus.core.arrays import Floats, Ints, offsets_of
from brutus.core.parses import Parses
from brutus.core.propositions import KINDS
from brutus.core.sentences import Sentence
from brutus.core.strings import Strings
from brutus.features.batch import Batch
from brutus.features.extraction import Features
from brutus.features.records import FEATURE_RECORD, feature_records
from brutus.labeling.encoder_features import encoder_features
from brutus.labeling.role_tags import RoleTags
from brutus.parser.inputs import is_parsable
from brutus.parser.parser import Parser
from brutus.text.spelling import plain

_RUN = 50  # sentences; neighbours share their topic and names, so they go in the same fold


class ParsedRun(NamedTuple):
    """Gold sentences with the parser's reading of them, given their predicates and kinds."""

    gold: list[Sentence]
    parses: Parses
    given: Ints  # [words], 1 for a predicate


def parse_held_out(
    parser: Parser, sentences: Iterable[Sentence], run: int = _RUN, nonverbal: bool = False
) -> list[ParsedRun]:
    """Those that have roles and can be parsed, in runs. There are three or more, if possible."""
    kept = (one if nonverbal else replace(one, nonverbal=()) for one in sentences)
    usable = [one for one in kept if one.all_propositions and is_parsable(one.words)]
    run = max(1, min(run, len(usable) // 3))
    return [_parsed(parser, usable[first : first + run]) for first in range(0, len(usable), run)]


def _parsed(parser: Parser, gold: list[Sentence]) -> ParsedRun:
    first_word = offsets_of(len(sentence.words) for sentence in gold)
    words = Strings.of(map(plain, chain.from_iterable(sentence.words for sentence in gold)))
    kinds = np.full(len(words), -1, np.int32)
    for sentence, offset in zip(gold, first_word.tolist(), strict=False):
        for proposition in (*sentence.nonverbal, *(sentence.propositions or ())):
            kinds[offset + proposition.verb] = KINDS.index(proposition.kind)
    parses = parser.parse(words, first_word, given := (kinds >= 0).astype(np.int32))
    assert parses.scores
    scores = parses.scores._replace(kinds=kinds[parses.scores.predicates])
    return ParsedRun(gold, parses._replace(scores=scores), given)


def parsed_records(runs: Iterable[ParsedRun]) -> pa.Table:
    """With the role tagger's scores as measures."""
    batches = [feature_records(run.gold, run.parses, _measures) for run in runs]
    return pa.Table.from_batches(batches, FEATURE_RECORD)


def _measures(batch: Batch, features: Features) -> Mapping[str, Floats]:
    assert batch.scores
    # The tagger has each predicate once and in order, and gold propositions need not.
    number = np.searchsorted(batch.scores.predicates, features.verbs).astype(np.int32)
    candidates = features.candidates._replace(verb=number[features.candidates.verb])
    return encoder_features(batch, RoleTags(batch, batch.scores), candidates)
