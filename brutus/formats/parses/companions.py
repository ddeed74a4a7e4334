"""A second parser's output, read alongside the sentences that it belongs to."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from brutus.core.documents import NoParse
from brutus.core.errors import InputError
from brutus.core.sentences import Sentence
from brutus.formats.parses.alignment import spelling, with_view
from brutus.formats.parses.conll import locate_conll
from brutus.formats.parses.penn import locate_penn

REACH = 300  # how many sentences one file may lack in a row; all CCGbank lacks 274

Located = tuple[int, Sentence | InputError | NoParse]


class ViewFile:
    """Finds each sentence by its words, near where the last one was found."""

    def __init__(self, items: Iterable[Located], source: str) -> None:
        self._items = iter(items)
        self._source = source
        self._window: dict[int, tuple[str | None, Located]] = {}
        self._read = self._expected = 0

    def skip(self, count: int = 1) -> None:
        """Pass over the views of sentences that will not be asked for."""
        self._expected += count

    def attach(self, sentence: Sentence) -> Sentence | InputError | NoParse:
        """The sentence with its view, or else what the file has in the view's place."""
        wanted = spelling(sentence.words)
        for position in self._nearby():
            key, (_, item) = self._at(position)
            if key == wanted and isinstance(item, Sentence):
                self._expected = position + 1
                return with_view(sentence, item)
        _, (line, item) = self._at(self._expected)
        self._expected += 1
        if isinstance(item, InputError | NoParse):
            return item
        found = "the file has ended" if item is None else f"this is {_opening(item.words)}"
        cause = (
            f"expected a parse of {_opening(sentence.words)}, but {found}; "
            "parse the same sentences in the same order"
        )
        return InputError(self._source, line, cause)

    def _nearby(self) -> Iterator[int]:
        for distance in range(REACH):
            yield self._expected + distance
            yield self._expected - distance - 1

    def _at(
        self, position: int
    ) -> tuple[str | None, tuple[int | None, Sentence | InputError | NoParse | None]]:
        for line, item in islice(self._items, max(position + 1 - self._read, 0)):
            key = spelling(item.words) if isinstance(item, Sentence) else None
            self._window[self._read] = key, (line, item)
            self._window.pop(self._read - 2 * REACH, None)
            self._read += 1
        return self._window.get(position, (None, (None, None)))


def tree_view(lines: Iterable[str], source: str) -> ViewFile:
    return ViewFile(locate_penn(lines, source), source)


def dependency_view(lines: Iterable[str], source: str) -> ViewFile:
    return ViewFile(locate_conll(lines, source), source)


def _opening(words: Sequence[str]) -> str:
    return repr(" ".join(words[:8])[:60] + " ..." * (len(words) > 8))
