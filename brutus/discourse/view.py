"""A batch of records as flat arrays, which every part of this step reads.

Tokens, sentences, propositions, arguments and documents are each numbered through the batch, and
-1 is none. A `first_x` array has one more item than its owners: owner `n` has `first_x[n]` up to
`first_x[n + 1]`.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brutus.core.arrays import Flags, Floats, Ints, concatenate_indexes, kernel, owners_of
from brutus.core.documents import Document
from brutus.core.parses import Parses
from brutus.core.strings import Strings


class Syntax(NamedTuple):
    """What the parser knows of a batch's tokens and the records do not hold."""

    head: Ints  # a token's number in the batch, -1 for a root
    relation: Ints  # into `relations`
    relations: list[str]  # Universal Dependencies', with subtypes such as nmod:poss
    forms: pa.Array  # the words as the parser saw them
    entities: Floats | None = None  # as in `Parses`, if the parser tags them

    @classmethod
    def of(cls, parses: Parses) -> Syntax:
        assert parses.dependencies
        head, relation = parses.dependencies
        forms = parses.words.to_arrow()
        return cls(head, relation.codes, list(relation.values), forms, parses.entities)

    @classmethod
    def concatenate(cls, parts: Sequence[Syntax]) -> Syntax:
        heads = [part.head for part in parts]
        relation = Strings.concatenate([Strings(part.relation, part.relations) for part in parts])
        entities = [part.entities for part in parts if part.entities is not None]
        return cls(
            concatenate_indexes(heads, map(len, heads)),
            relation.codes,
            list(relation.values),
            pa.concat_arrays([part.forms for part in parts]),
            np.concatenate(entities) if entities else None,
        )


@dataclass(frozen=True)
class Tokens:
    form: Strings
    lower: Strings  # the form in lower case
    lemma: Strings
    tag: Strings
    relation: Strings
    head: Ints
    start: Ints  # in the document's text
    end: Ints
    sentence: Ints
    document: Ints
    proposition: Ints  # the one that this token is the predicate of
    entities: Floats | None  # as in `Parses`

    @cached_property
    def starts_sentence(self) -> Flags:
        return np.diff(self.sentence, prepend=-1) != 0

    @cached_property
    def ends_sentence(self) -> Flags:
        return np.diff(self.sentence, append=-1) != 0

    @cached_property
    def follows_space(self) -> Flags:
        return (self.start != self.preceding(self.end)) | self.starts_sentence

    def preceding(self, values: np.ndarray) -> np.ndarray:
        """For each token, the value of the one before it in its sentence, or zero."""
        return np.concatenate([values[:1], values[:-1]]) * ~self.starts_sentence

    def following(self, values: np.ndarray) -> np.ndarray:
        """For each token, the value of the one after it in its sentence, or zero."""
        return np.concatenate([values[1:], values[:1]]) * ~self.ends_sentence

    @cached_property
    def extent(self) -> tuple[Ints, Ints]:
        """Where the phrase that each token heads starts and ends."""
        return _extents(self.head)


@dataclass(frozen=True)
class Sentences:
    first_token: Ints
    first_proposition: Ints
    document: Ints
    section: Strings


@dataclass(frozen=True)
class Propositions:
    token: Ints
    sentence: Ints
    lemma: Strings
    roleset: Strings
    kind: Strings
    passive: Flags
    negated: Flags
    modal: Strings
    parent: Ints  # a proposition
    first_argument: Ints


@dataclass(frozen=True)
class Arguments:
    proposition: Ints
    role: Strings
    token_start: Ints
    token_end: Ints
    preposition: Strings
    head: Ints  # the first of its heads
    first_head: Ints  # into `heads`
    heads: Ints  # tokens


@dataclass(frozen=True)
class View:
    tokens: Tokens
    sentences: Sentences
    propositions: Propositions
    arguments: Arguments
    documents: list[Document]  # those that have a sentence
    first_sentence: Ints  # of each document

    def dependent(self, relations: Collection[str]) -> Ints:
        """Each token's last dependent that has one of these relations."""
        head = self.tokens.head
        found = np.full(len(head), -1, np.int32)
        dependents = np.flatnonzero(self.tokens.relation.isin(relations) & (head >= 0))
        found[head[dependents]] = dependents
        return found


def view_of(records: pa.RecordBatch, syntax: Syntax, documents: Sequence[Document]) -> View:
    first_token, tokens = unnest(records["tokens"])
    first_proposition, propositions = unnest(records["propositions"])
    first_argument, arguments = unnest(propositions.field("arguments"))
    first_head, heads = unnest(arguments.field("heads"))
    first_sentence = np.union1d(np.flatnonzero(_ints(records["sentence"]) == 0), (0, len(records)))

    sentence, proposition = owners_of(first_proposition), owners_of(first_argument)
    shift = first_token[sentence]
    predicate = _ints(propositions.field("token")) + shift
    proposition_at = np.full(len(tokens), -1, np.int32)
    proposition_at[predicate] = np.arange(len(predicate))
    parent = _ints(propositions.field("parent"))
    head_tokens = _ints(heads) + shift[proposition][owners_of(first_head)]
    return View(
        Tokens(
            form=Strings.from_arrow(syntax.forms),
            lower=Strings.from_arrow(pc.utf8_lower(syntax.forms)),
            lemma=Strings.from_arrow(tokens.field("lemma")),
            tag=Strings.from_arrow(tokens.field("tag")),
            relation=Strings(syntax.relation, syntax.relations),
            head=syntax.head,
            start=_ints(tokens.field("start")),
            end=_ints(tokens.field("end")),
            sentence=owners_of(first_token),
            document=owners_of(first_token[first_sentence]),
            proposition=proposition_at,
            entities=syntax.entities,
        ),
        Sentences(
            first_token=first_token,
            first_proposition=first_proposition,
            document=owners_of(first_sentence),
            section=Strings.from_arrow(records["section"]),
        ),
        Propositions(
            token=predicate,
            sentence=sentence,
            lemma=Strings.from_arrow(propositions.field("lemma")),
            roleset=Strings.from_arrow(propositions.field("roleset")),
            kind=Strings.from_arrow(propositions.field("kind")),
            passive=Strings.from_arrow(propositions.field("voice")).equals("passive"),
            negated=propositions.field("negated").fill_null(False).to_numpy(zero_copy_only=False),
            modal=Strings.from_arrow(propositions.field("modal")),
            parent=np.where(parent < 0, parent, proposition_at[parent + shift]),
            first_argument=first_argument,
        ),
        Arguments(
            proposition=proposition,
            role=Strings.from_arrow(arguments.field("role")),
            token_start=_ints(arguments.field("token_start")) + shift[proposition],
            token_end=_ints(arguments.field("token_end")) + shift[proposition],
            preposition=Strings.from_arrow(arguments.field("preposition")),
            head=np.append(head_tokens, np.int32(-1))[
                np.where(np.diff(first_head) > 0, first_head[:-1], -1)
            ],
            first_head=first_head,
            heads=head_tokens,
        ),
        _with_sentences(documents, records.select(["source", "doc_index"]), first_sentence[:-1]),
        first_sentence.astype(np.int32),
    )


def unnest(lists: pa.ListArray) -> tuple[Ints, pa.Array]:
    """Where each list starts among all their items, and those items."""
    offsets = lists.offsets.to_numpy()
    return offsets - offsets[0], lists.values[offsets[0] : offsets[-1]]


@kernel
def _extents(head: Ints) -> tuple[Ints, Ints]:
    """The first token, and one past the last, at or below each of `head` [tokens]."""
    start, end = np.full(len(head), -1, np.int32), np.full(len(head), -1, np.int32)
    for token in range(len(head)):
        above = token
        while above >= 0 and start[above] < 0:
            start[above], above = token, head[above]
        above = last = len(head) - 1 - token
        while above >= 0 and end[above] < 0:
            end[above], above = last + 1, head[above]
    return start, end


def _ints(array: pa.Array) -> Ints:
    return array.fill_null(-1).to_numpy()


def _with_sentences(
    documents: Sequence[Document], keys: pa.RecordBatch, first_sentence: np.ndarray
) -> list[Document]:
    """A document with no words has no record, and is passed over."""
    if len(documents) == len(first_sentence):
        return list(documents)
    rest = (document for document in documents if document.text.strip() or document.sentence)
    return [
        next(each for each in rest if (each.source, each.index) == tuple(key.values()))
        for key in keys.take(first_sentence).to_pylist()
    ]
