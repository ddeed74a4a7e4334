"""Feature records of the built-in parser's parses, with its encoder's scores as measures."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import pyarrow as pa

from brutus.core.arrays import Floats
from brutus.core.sentences import Sentence
from brutus.features.batch import Batch
from brutus.features.extraction import Features
from brutus.features.records import FEATURE_RECORD, feature_records, in_runs
from brutus.labeling.measures import encoder_measures
from brutus.labeling.tagged_spans import RoleTags
from brutus.parser.evidence import Evidence
from brutus.parser.inputs import is_parsable
from brutus.parser.parser import Parse, Parser
from brutus.text.spelling import plain


def parse_held_out(parser: Parser, sentences: Iterable[Sentence]) -> list[Parse]:
    """Automatic parses of the sentences that have roles, each with its gold propositions."""
    usable = [
        sentence for sentence in sentences if sentence.propositions and is_parsable(sentence.words)
    ]
    parses = parser.parse([tuple(map(plain, sentence.words)) for sentence in usable])
    return [
        Parse(replace(parsed, propositions=gold.propositions, id=gold.id), evidence)
        for gold, (parsed, evidence) in zip(usable, parses, strict=True)
    ]


def parsed_records(parses: Iterable[Parse]) -> pa.Table:
    """The records of what `parse_held_out` gives."""
    batches = []
    for some in in_runs(parses):
        sentences, evidence = zip(*some, strict=True)
        batches.append(feature_records(sentences, partial(_measures, evidence)))
    return pa.Table.from_batches(batches, FEATURE_RECORD)


def _measures(
    evidence: Sequence[Evidence], batch: Batch, features: Features
) -> Mapping[str, Floats]:
    return encoder_measures(batch, RoleTags(batch, evidence, features.verbs), features.candidates)
