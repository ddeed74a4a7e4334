"""What an output folder remembers. Lists that grow with the input are stored as bare arrays."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct, field

from brutus.core.settings.reading import ReadSettings
from brutus.core.settings.running import OutputFormat
from brutus.storage import File

LEDGER_FORMAT_VERSION = 1


class Counts(NamedTuple):
    documents: int = 0  # labelled
    rejects: int = 0
    no_parses: int = 0
    sentences: int = 0
    words: int = 0


def total(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))


class Source(NamedTuple):
    """An input file as it was listed, with the files that hold its other views."""

    file: File
    trees: File | None = None
    dependencies: File | None = None

    @property
    def uri(self) -> str:
        return self.file.uri

    @property
    def version(self) -> str:
        return "+".join([file.version for file in self if file])


class Piece(NamedTuple):
    """A range of a source's entries."""

    source: Source
    weight: int  # uncompressed bytes, measured or guessed
    start: int = 0
    stop: int | None = None


# What one receipt and one part are for: some whole files, or one piece of a big one.
Unit = list[Piece]


class ModelCopy(Struct, frozen=True):
    name: str  # as it was asked for: a bundled name or a URI
    fingerprint: str
    file: str = ""  # the folder's archive of it


class Recipe(Struct, frozen=True):
    """Everything but the input that decides the rows."""

    models: tuple[ModelCopy, ...]  # one for all documents, or each bundled default
    format: OutputFormat
    reading: ReadSettings
    trees: bool
    dependencies: bool


class Plan(Struct, frozen=True):
    """The work between two commits. Its units are stored after it, a line each."""

    recipe: Recipe
    input: str
    afresh: bool  # the commit keeps nothing of the one before
    pruned: list[str]


class Part(NamedTuple):
    """A published file of records or of rejects, and the inputs that it has any of."""

    name: str
    sources: list[str]

    @property
    def holds_rejects(self) -> bool:
        return self.name.startswith("_")


class Receipt(Struct, frozen=True):
    """The one attempt at a unit that counts."""

    counts: dict[str, Counts]  # of each input that was still at its listed version
    parts: list[Part]
    models: set[str]


class Input(NamedTuple):
    version: str
    counts: Counts
    outdated: bool = False  # this version is wholly unreadable, so the rows are an older one's


class Snapshot(Struct, frozen=True):
    """All that a commit says the folder holds."""

    recipe: Recipe | None = None
    inputs: dict[str, Input] = field(default_factory=dict)
    parts: list[Part] = field(default_factory=list)
    models: set[str] = field(default_factory=set)  # those of the recipe that were used
    committed: str | None = None


class Head(Struct, frozen=True):
    """An entry of the ledger: a plan on top of a snapshot, or a commit of a new snapshot."""

    number: int
    folder_id: str  # in every part's name, which tells ours from another folder's
    snapshot: str | None = None
    plan: str | None = None
    format_version: int = LEDGER_FORMAT_VERSION
