"""A proposition laid over its sentence, as the exports and the displays show it."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

Record = Mapping[str, Any]  # a record, or a part of one, as plain Python


class Segment(NamedTuple):
    role: str | None  # `V` for the predicate, and None for words outside the proposition
    start: int
    end: int


def verbs_of(record: Record) -> list[Record]:
    """The propositions for a format that has no place for nouns and adjectives."""
    return [proposition for proposition in record["propositions"] if proposition["kind"] == "verb"]


def segments(proposition: Record, length: int) -> Iterator[Segment]:
    """Segments that cover a sentence of `length` words, from left to right."""
    marked = [
        Segment(a["role"], a["token_start"], a["token_end"]) for a in proposition["arguments"]
    ]
    marked.append(Segment("V", proposition["token"], proposition["token"] + 1))
    covered = 0
    for segment in sorted(marked, key=lambda segment: segment.start):
        if segment.start > covered:
            yield Segment(None, covered, segment.start)
        yield segment
        covered = segment.end
    if covered < length:
        yield Segment(None, covered, length)
