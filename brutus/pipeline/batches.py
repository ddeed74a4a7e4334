"""Bounded runs of work."""

from collections.abc import Callable, Iterable, Iterator

from brutus.core.documents import Document, Entry

BATCH_WORDS = 12_000
_CHARACTERS_PER_WORD = 6
_LEAST_WORDS = 4  # so that a run of empty entries is bounded too


def batches_of_entries(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    return batches(entries, _estimate_words, BATCH_WORDS)


def batches[Item](
    items: Iterable[Item], words: Callable[[Item], int], limit: int
) -> Iterator[list[Item]]:
    """Runs of items, each ending with the one that brings it to `limit` words."""
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += max(words(item), _LEAST_WORDS)
        if size >= limit:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _estimate_words(entry: Entry) -> int:
    if not isinstance(entry, Document):
        return 0
    kept = sum(len(value or "") for value in entry.meta.values())
    return (len(entry.text) + kept) // _CHARACTERS_PER_WORD
