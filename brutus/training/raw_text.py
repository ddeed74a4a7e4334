"""Text with no labels, as the sentences that the parser would be given."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from brutus.core.documents import Section
from brutus.text.spelling import plain
from brutus.text.splitting import split_text

Words = tuple[str, ...]

_NEEDLESS_SPACE = re.compile(r" (?=[.,;:!?%)]|n't|'\w)|(?<=[($]) |(?<=\w) (-) (?=\w)")


def sentences_of(text: str, sections: Sequence[Section] = ()) -> Iterator[Words]:
    for _, spans in split_text(text, sections):
        yield tuple(plain(text[start:end]) for start, end in spans)


def as_typed(words: Iterable[str]) -> str:
    """Roughly the text that gave these words."""
    return re.sub(r'" (.*?) "', r'"\1"', _NEEDLESS_SPACE.sub(r"\1", " ".join(words)))


def save_sentences(passages: Iterable[str], file: Path) -> None:
    """A sentence a line. Each passage was cut short, so its last sentence is left out."""
    with (unfinished := file.with_suffix(".unfinished")).open("w", encoding="utf-8") as lines:
        for passage in passages:
            whole = list(sentences_of(passage.replace("\n", "\n\n")))[:-1]
            lines.writelines(" ".join(words) + "\n" for words in whole)
    unfinished.replace(file)


def load_sentences(file: Path) -> list[Words]:
    with file.open(encoding="utf-8") as lines:
        return [tuple(map(sys.intern, line.split())) for line in lines]
