"""Training data as Arrow: one record per verb, holding its columns and what to predict.

Records hold columns and not conjoined features, so one extraction serves every choice of groups.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brutus.core.arrays import Flags, Floats, Hashes, Ints, offsets_of, owners_of
from brutus.core.errors import BrutusError
from brutus.core.parses import Parses
from brutus.core.propositions import AUXILIARY_ROLESETS
from brutus.core.sentences import Sentence
from brutus.core.strings import Strings
from brutus.core.versions import check_version
from brutus.features.batch import Batch
from brutus.features.candidates import Candidates
from brutus.features.extraction import Features, extract
from brutus.features.symbols import symbols
from brutus.features.targets import find_targets
from brutus.features.templates import VERB_COLUMNS, WORD_COLUMNS
from brutus.model.lexicon import lemma_of

FEATURE_FORMAT_VERSION = 1
_BATCH_SENTENCES = 300

Measurer = Callable[[Batch, Features], Mapping[str, Floats]]

# Spark has no unsigned integers, so symbols are stored signed. Positions are in the sentence.
_CANDIDATE = pa.struct(
    [
        *((name, pa.int32()) for name in ("word", "start", "end")),
        ("role", pa.string()),
        ("exact", pa.bool_()),
        ("columns", pa.struct([(name, pa.int64()) for name in WORD_COLUMNS])),
        ("measures", pa.list_(pa.float32())),
    ]
)
FEATURE_RECORD = pa.schema(
    [
        ("version", pa.int32()),
        ("sentence_id", pa.string()),
        ("sentence_hash", pa.int64()),
        ("token", pa.int32()),
        *((name, pa.string()) for name in ("word", "tag", "roleset", "mapping")),
        ("roles", pa.list_(pa.string())),
        ("relations", pa.list_(pa.string())),  # of the sentence, which show its dependency scheme
        ("columns", pa.struct([(name, pa.int64()) for name in VERB_COLUMNS])),
        ("measure_names", pa.list_(pa.string())),
        ("candidates", pa.list_(_CANDIDATE)),
    ]
)


class Examples(NamedTuple):
    """Feature records read back as arrays."""

    features: Features
    sentence: Hashes  # [verbs]
    roleset: np.ndarray  # [verbs], of strings
    mapping: np.ndarray  # [verbs], of strings
    role: np.ndarray  # [candidates], of strings, "" for none
    exact: Flags  # [candidates]

    def of_verbs(self, keep: Flags) -> Examples:
        kept = keep[self.features.candidates.verb]
        of_verb = self.sentence[keep], self.roleset[keep], self.mapping[keep]
        return Examples(self.features.of_verbs(keep), *of_verb, self.role[kept], self.exact[kept])


def feature_records(
    sentences: Sequence[Sentence], parses: Parses | None = None, measures: Measurer | None = None
) -> pa.RecordBatch:
    """A record for each gold verb of each sentence that has a derivation, or has one in `parses`.

    `measures` adds real-valued columns.
    """
    if not parses:
        parses = Parses.of(sentences := [s for s in sentences if s.derivation and s.propositions])
    batch = Batch(parses)
    gold = [proposition for s in sentences for proposition in s.propositions or ()]
    owner = owners_of(offsets_of(len(s.propositions or ()) for s in sentences))
    token = np.array([proposition.verb for proposition in gold], np.int32)
    verbs, rolesets = batch.first_word[owner] + token, [p.roleset for p in gold]
    features = extract(batch, verbs, Strings.of(map(lemma_of, rolesets)))
    if measures:
        features = features._replace(measures=measures(batch, features))
    # An auxiliary teaches only that it is one.
    main = np.array([roleset not in AUXILIARY_ROLESETS for roleset in rolesets], np.bool_)
    features = features.of_candidates(main[features.candidates.verb])
    targets = find_targets(batch, features, gold)

    of, *positions = features.candidates
    candidates = pa.StructArray.from_arrays(
        [
            *(position - batch.sentence_start[verbs[of]] for position in positions),
            pa.array(targets.role, pa.string()),
            targets.exact,
            _struct(WORD_COLUMNS, features.of_word, len(of)),
            pa.ListArray.from_arrays(
                np.arange(len(of) + 1, dtype=np.int32) * len(features.measures),
                np.array(list(features.measures.values()), np.float32).T.ravel(),
            ),
        ],
        fields=list(_CANDIDATE),
    )
    sentence_hash = symbols(f"{s.id} {s.words} {s.derivation}" for s in sentences)
    relations = [sorted(set(s.dependencies.relations if s.dependencies else ())) for s in sentences]
    columns = {
        "version": [FEATURE_FORMAT_VERSION] * len(gold),
        "sentence_id": [sentences[index].id for index in owner.tolist()],
        "sentence_hash": sentence_hash.view(np.int64)[owner],
        "token": token,
        "word": batch.words.at(verbs).tolist(),
        "tag": batch.tags.at(verbs).tolist(),
        "roleset": rolesets,
        "mapping": targets.mapping,
        "roles": [[argument.role for argument in p.arguments] for p in gold],
        "relations": [relations[index] for index in owner],
        "columns": _struct(VERB_COLUMNS, features.of_verb, len(gold)),
        "measure_names": [list(features.measures)] * len(gold),
        "candidates": pa.ListArray.from_arrays(
            offsets_of(np.bincount(of, minlength=len(gold))), candidates
        ),
    }
    return pa.RecordBatch.from_pydict(columns, FEATURE_RECORD)


def feature_table(sentences: Iterable[Sentence]) -> pa.Table:
    """The records of any number of sentences."""
    return pa.Table.from_batches(map(feature_records, in_runs(sentences)), FEATURE_RECORD)


def in_runs[Item](sentences: Iterable[Item]) -> Iterator[list[Item]]:
    """As many at a time as make a good batch."""
    sentences = iter(sentences)
    while run := list(islice(sentences, _BATCH_SENTENCES)):
        yield run


def _struct(names: Sequence[str], columns: Mapping[str, Hashes], rows: int) -> pa.StructArray:
    absent = np.zeros(rows, np.uint64)
    return pa.StructArray.from_arrays([columns.get(n, absent).view(np.int64) for n in names], names)


def read_examples(records: pa.Table) -> Examples:
    """The records as arrays, in an order of their own, so that a fit never depends on theirs."""
    _check(records)
    records = records.sort_by([("sentence_hash", "ascending"), ("token", "ascending")])
    listed = records["candidates"].combine_chunks()
    candidates = listed.flatten()
    of: Ints = pc.list_parent_indices(listed).to_numpy().astype(np.int32)
    names, measures = _measures(records, candidates)
    rolesets = records["roleset"].to_numpy()
    features = Features(
        np.array(records["token"]),
        Strings.of(map(lemma_of, rolesets)),
        Candidates(of, *(np.array(candidates.field(name)) for name in ("word", "start", "end"))),
        _arrays(records["columns"].combine_chunks()),
        _arrays(candidates.field("columns")),
        dict(zip(names, measures.T, strict=True)),
    )
    return Examples(
        features,
        records["sentence_hash"].to_numpy().view(np.uint64),
        rolesets,
        records["mapping"].to_numpy(),
        np.array(candidates.field("role").fill_null("")),
        np.array(candidates.field("exact")),
    )


def _measures(records: pa.Table, candidates: pa.StructArray) -> tuple[list[str], Floats]:
    """Their names, and values [candidates, measures]. A record without them has zeros."""
    lists = pc.unique(pc.binary_join(records["measure_names"].cast(pa.list_(pa.string())), " "))
    names, *others = [joined.split() for joined in lists.to_pylist() if joined] or [[]]
    if others:
        raise BrutusError("the feature records differ in their measures: extract them all alike")
    stored, values = (
        candidates.field("measures"),
        np.zeros((len(candidates), len(names)), np.float32),
    )
    measured = pc.list_value_length(stored).to_numpy() > 0
    values[measured] = stored.flatten().to_numpy().reshape(measured.sum(), len(names))
    return names, values


def _arrays(struct: pa.StructArray) -> dict[str, Hashes]:
    return {
        field.name: struct.field(field.name).to_numpy().view(np.uint64) for field in struct.type
    }


def _check(records: pa.Table) -> None:
    if not records.num_rows:
        raise BrutusError("there are no feature records: extract them from a converted treebank")
    if not set(FEATURE_RECORD.names) <= set(records.schema.names):
        raise BrutusError("these are not feature records: give the output of extract_features")
    check_version("the feature records", pc.max(records["version"]).as_py(), FEATURE_FORMAT_VERSION)
