"""The built-in parser's parses of gold sentences, and their feature records."""

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from brutus.core.arrays import Floats, Ints, offsets_of
from brutus.core.parses import Parses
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
    """Gold sentences with the parser's reading of them, given their predicates."""

    gold: list[Sentence]
    parses: Parses
    given: Ints  # [words], 1 for a predicate


def parse_held_out(
    parser: Parser, sentences: Iterable[Sentence], run: int = _RUN
) -> list[ParsedRun]:
    """Those that have roles and can be parsed, in runs. There are three or more, if possible."""
    usable = [one for one in sentences if one.propositions and is_parsable(one.words)]
    run = max(1, min(run, len(usable) // 3))
    return [_parsed(parser, usable[first : first + run]) for first in range(0, len(usable), run)]


def _parsed(parser: Parser, gold: list[Sentence]) -> ParsedRun:
    first_word = offsets_of(len(sentence.words) for sentence in gold)
    words = Strings.of(map(plain, chain.from_iterable(sentence.words for sentence in gold)))
    given = np.zeros(len(words), np.int32)
    for sentence, offset in zip(gold, first_word, strict=False):
        given[[offset + proposition.verb for proposition in sentence.propositions or ()]] = 1
    return ParsedRun(gold, parser.parse(words, first_word, given), given)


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
