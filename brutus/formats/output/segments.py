"""A proposition laid over its sentence, as the exports and the displays show it."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

Record = Mapping[str, Any]  # a record, or a part of one, as plain Python


class Stretch(NamedTuple):
    role: str | None  # `V` for the verb, and None for words outside the proposition
    start: int
    end: int


def stretches(proposition: Record, length: int) -> Iterator[Stretch]:
    """Stretches that cover a sentence of `length` words, from left to right."""
    marked = [
        Stretch(a["role"], a["token_start"], a["token_end"]) for a in proposition["arguments"]
    ]
    marked.append(Stretch("V", proposition["token"], proposition["token"] + 1))
    covered = 0
    for stretch in sorted(marked, key=lambda stretch: stretch.start):
        if stretch.start > covered:
            yield Stretch(None, covered, stretch.start)
        yield stretch
        covered = stretch.end
    if covered < length:
        yield Stretch(None, covered, length)
