"""What a reader finds at each position of an input file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from brutus.core.sentences import Sentence

IN_MEMORY = "<python>"  # the source of a document that came from no file

_REQUIRED: Any = None  # `text` follows fields that have defaults, so it needs one too


@dataclass(frozen=True, slots=True)
class Section:
    """A stretch of a document's characters that no sentence runs out of."""

    name: Literal["headline", "dateline", "body"]
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Document:
    """Text to label: `Document(text="Rates rose.", id="a1", date="2024-03-04")`.

    Input that is already tokens or parser output has a `sentence`, and its `text` is then those
    words joined by spaces.
    """

    source: str = IN_MEMORY
    index: int = 0  # position in the file, counting rejects and failed parses too
    id: str = ""
    text: str = _REQUIRED
    date: str | None = None
    meta: Mapping[str, str | None] = field(default_factory=dict)
    sections: tuple[Section, ...] = ()  # none: all of the text is body
    sentence: Sentence | None = None
    predicates: tuple[int, ...] | None = None  # given verbs of `sentence`, kept exactly
    line: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise TypeError(
                f"a Document's text must be a string, not {self.text!r:.40}; "
                'pass it by name, as in Document(text="Rates rose.")'
            )


@dataclass(frozen=True, slots=True)
class Reject:
    """A document, or the rest of a file, that could not be read or labelled."""

    source: str
    index: int
    line: int | None
    cause: str
    lasting: bool = True  # False: our code was at fault, not the input, so the next run tries again


@dataclass(frozen=True, slots=True)
class NoParse:
    """An outside parser's mark for a sentence that it gave up on."""

    source: str
    index: int
    line: int | None = None


Entry = Document | Reject | NoParse


class Bookmark(NamedTuple):
    """A place in an archive where reading can begin, without going through what lies before."""

    entry: int = 0  # the index of the first entry there
    offset: int = 0  # the byte to seek to, or the number of a zip's member
    skip: int = 0  # the inflated bytes to pass over from there
