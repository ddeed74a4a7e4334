"""Cutting a training job into shares, and adding up what became of their sentences."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import msgspec

from brutus import storage
from brutus.core.errors import BrutusError, InputError
from brutus.core.settings.training_jobs import FolderSettings
from brutus.formats.treebank.job_folder import REJECTS, SUCCESS, Kind, Manifest, write_manifest

SHARE_BYTES = 4 << 20
REJECTED = "rejected"
_GZIP_RATIO = 15
_ERRORS_SHOWN = 5

Item = TypeVar("Item")


class Share(NamedTuple):
    """Some of the input's files, and which of each file's sentences to take."""

    number: int
    files: slice
    hand: int
    hands: int

    def take(self, items: Iterable[Item]) -> Iterator[Item]:
        return islice(items, self.hand, None, self.hands)


class Executor(NamedTuple):
    """Where shares run: by default one after another, in this process."""

    map: Callable[[Callable[[Share], Any], Sequence[Share]], Iterable[Any]] = map
    cores: int = 1


@dataclass
class Report:
    """Every sentence is counted under exactly one outcome."""

    outcomes: Counter[str] = field(default_factory=Counter)
    errors: list[tuple[str, InputError]] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)

    def note(self, outcome: str, error: InputError) -> None:
        self.outcomes[outcome] += 1
        self.errors.append((outcome, error))

    def __str__(self) -> str:
        lines = [f"{self.outcomes.total():>9,} sentences"]
        lines += [f"{count:>9,} {outcome}" for outcome, count in self.outcomes.most_common()]
        rejects = [str(error) for outcome, error in self.errors if outcome == REJECTED]
        return "\n".join(lines + rejects[:_ERRORS_SHOWN])


def plan_shares(files: Sequence[storage.File], cores: int) -> list[Share]:
    """Small files go together. A large one is dealt out by sentence, since gzip cannot be cut."""
    shares: list[Share] = []
    first = total = 0
    for end, file in enumerate(files, 1):
        total += file.size * (_GZIP_RATIO if file.uri.endswith(".gz") else 1)
        if total >= SHARE_BYTES or end == len(files):
            hands = max(1, min(cores, total // SHARE_BYTES))
            for hand in range(hands):
                shares.append(Share(len(shares), slice(first, end), hand, hands))
            first, total = end, 0
    return shares


def finish_folder(
    settings: FolderSettings, kind: Kind, sources: Iterable[str], reports: Iterable[Report]
) -> Report:
    """Record the shares' reports, and mark the folder finished unless too much was lost."""
    total = Report()
    for report in reports:
        total.outcomes += report.outcomes
        total.errors += report.errors
        total.parts += report.parts
    rows = [
        {"outcome": outcome, "source": error.source, "line": error.line, "cause": error.cause}
        for outcome, error in total.errors
    ]
    rejects = storage.join(settings.output, REJECTS)
    storage.write_bytes(rejects, msgspec.json.Encoder().encode_lines(rows))
    manifest = Manifest(
        kind, sources=tuple(sources), parts=tuple(total.parts), counts=dict(total.outcomes)
    )
    write_manifest(settings.output, manifest)
    used = sum(count for name, count in total.outcomes.items() if not name.startswith("skipped"))
    if 100 * total.outcomes[REJECTED] > settings.max_rejected_percent * used:
        raise BrutusError(
            f"over {settings.max_rejected_percent:g}% of the sentences were rejected; mend those "
            f"listed in {rejects}, or raise --max-rejected-percent\n{total}"
        )
    if not total.parts:
        raise BrutusError(f"{settings.input} has no sentence that this job can use\n{total}")
    storage.write_bytes(storage.join(settings.output, SUCCESS), b"")
    return total
