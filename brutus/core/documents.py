"""What a reader finds at each position of an input file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from brutus.core.sentences import Sentence


@dataclass(frozen=True, slots=True)
class Section:
    """A stretch of a document's characters that no sentence runs out of."""

    name: Literal["headline", "dateline", "body"]
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Document:
    """Text to label.

    Input that is already tokens or parser output has a `sentence`, and its `text` is then those
    words joined by spaces.
    """

    source: str
    index: int  # position in the file, counting rejects and failed parses too
    id: str
    text: str
    date: str | None = None
    meta: Mapping[str, str | None] = field(default_factory=dict)
    sections: tuple[Section, ...] = ()  # none: all of the text is body
    sentence: Sentence | None = None
    predicates: tuple[int, ...] | None = None  # given verbs of `sentence`, kept exactly
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Reject:
    """A document, or the rest of a file, that could not be read or labelled."""

    source: str
    index: int
    line: int | None
    cause: str


@dataclass(frozen=True, slots=True)
class NoParse:
    """An outside parser's mark for a sentence that it gave up on."""

    source: str
    index: int
    line: int | None = None


Entry = Document | Reject | NoParse
