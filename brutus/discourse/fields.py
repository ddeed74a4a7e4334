"""The records' `mentions`, `names` and `speaker`, as Arrow columns."""

import numpy as np
import pyarrow as pa

from brutus.core.arrays import Ints, offsets_by_owner, owners_of, ranges
from brutus.core.records import MENTION, SPEAKER
from brutus.discourse.names.classifier import PLACE, TYPES
from brutus.discourse.names.mentions import HE
from brutus.discourse.names.references import Reading, References
from brutus.discourse.view import View

_KINDS = ("name", "pronoun", "description")
_BEFORE_A_DESCRIPTION = frozenset({"case", "punct", "cc", "mark", "cop", "nsubj", "advmod", "aux"})


def mention_column(reading: Reading, references: References) -> pa.ListArray:
    view, names, entities, mentions, _ = reading
    tokens = view.tokens
    is_other = (references.entity >= 0) & (mentions.category >= 0) & ~mentions.is_title
    is_other[names.head] = False
    others = np.flatnonzero(is_other)
    is_pronoun = mentions.category[others] >= HE
    # A description runs from its determiner to its head.
    outside = np.flatnonzero(tokens.relation.isin(_BEFORE_A_DESCRIPTION) & (tokens.head >= 0))
    outside = outside[(outside < tokens.head[outside]) & ~tokens.lower.equals("-")[outside]]
    opening = tokens.extent[0].copy()
    np.maximum.at(opening, tokens.head[outside], outside + 1)

    head = np.concatenate([names.head, others])
    start = np.concatenate([names.start, np.where(is_pronoun, others, opening[others])])
    end = np.concatenate([names.end, others + 1])
    kind = np.concatenate([np.zeros(len(names.head), np.intp), 2 - is_pronoun])
    order = np.lexsort((-end, start))
    head, start, end, kind = head[order], start[order], end[order], kind[order]
    entity, sentence = references.entity[head], tokens.sentence[head]
    shift = view.sentences.first_token[sentence]
    columns = [
        pa.array(start - shift, pa.int32()),
        pa.array(end - shift, pa.int32()),
        *_spans(view, start, end),
        pa.array(_KINDS).take(kind),
        pa.array(TYPES).take(entities.type[entity]),
        _names(reading, entity),
        pa.array(np.minimum(references.confidence[head], 1).astype(np.float64).round(2)),
    ]
    return pa.ListArray.from_arrays(
        offsets_by_owner(sentence, len(view.sentences.document)),
        pa.StructArray.from_arrays(columns, fields=list(MENTION)),
    )


def names_column(reading: Reading, references: References) -> pa.ListArray:
    """Of each argument."""
    arguments = reading.view.arguments
    entity = _of_heads(reading, references, arguments.heads)
    argument = owners_of(arguments.first_head)
    # "Securities and Exchange Commission" may have two heads.
    repeats = (np.diff(entity, prepend=-1) == 0) & (np.diff(argument, prepend=-1) == 0)
    kept = (entity >= 0) & ~repeats
    first = offsets_by_owner(argument[kept], len(arguments.head))
    return pa.ListArray.from_arrays(first, _names(reading, entity[kept]))


def speaker_column(reading: Reading, references: References) -> pa.StructArray:
    """Of each proposition."""
    view, said = reading.view, reading.said
    start, end, head = np.array(said.sources, np.int32).reshape(-1, 3).T
    columns = [*_spans(view, start, end), _names(reading, _of_heads(reading, references, head))]
    source = said.nearest[view.propositions.token]
    speakers = pa.StructArray.from_arrays(columns, fields=list(SPEAKER))
    return speakers.take(pa.array(source, mask=source < 0))


def _of_heads(reading: Reading, references: References, heads: Ints) -> Ints:
    """Their entities. The parser may take the town of "the Lima, Ohio, plant" for its head."""
    tokens, names = reading.view.tokens, reading.names
    is_place = reading.entities.type[reading.entities.of_name] == PLACE
    is_comma = tokens.lower.equals(",")
    precedes_noun = is_comma & tokens.following(tokens.tag.isin({"NN", "JJ"}))
    towns = np.flatnonzero(
        tokens.preceding(tokens.lower.isin({"the", "a", "an", "its", "'s"}))[names.start[:-1]]
        & (names.start[1:] == names.end[:-1] + 1)
        & tokens.following(is_comma)[names.end[:-1] - 1]
        & tokens.following(precedes_noun)[names.end[1:] - 1]
        & is_place[1:]
    )
    addresses = ranges(names.start[towns], names.end[towns + 1])[1]
    return np.where(np.isin(heads, addresses), -1, references.entity[heads])


def _names(reading: Reading, entity: Ints) -> pa.Array:
    return pa.array(reading.entities.name, pa.string()).take(pa.array(entity, mask=entity < 0))


def _spans(view: View, start: Ints, end: Ints) -> list[pa.Array]:
    """The offsets and the text of these runs of tokens."""
    left, right = view.tokens.start[start], view.tokens.end[end - 1]
    rows = zip(view.tokens.document[start].tolist(), left.tolist(), right.tolist(), strict=True)
    texts = [view.documents[document].text[first:last] for document, first, last in rows]
    return [pa.array(left, pa.int32()), pa.array(right, pa.int32()), pa.array(texts, pa.string())]
