"""What an output folder remembers.

Lists that grow with the input are stored as bare arrays, so a new field goes last, with a default.
"""

from collections.abc import Iterable
from operator import itemgetter
from typing import NamedTuple

from msgspec import Struct, field

from brutus.core.documents import Bookmark
from brutus.core.settings.reading import ReadSettings
from brutus.core.settings.running import OutputFormat
from brutus.storage import File

LEDGER_FORMAT_VERSION = 2


class Counts(NamedTuple):
    documents: int = 0  # labelled
    rejects: int = 0
    no_parses: int = 0
    sentences: int = 0
    words: int = 0
    foreign: int = 0  # of the labelled documents, those that are not English
    failures: int = 0  # of the rejects, those that Brutus failed on, which are tried again


def total(counts: Iterable[Counts]) -> Counts:
    rows = list(counts)  # zip(*rows) would make an iterator for each of a million inputs
    return Counts(*(sum(map(itemgetter(field), rows)) for field in range(len(Counts._fields))))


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


class Shard(NamedTuple):
    """A range of a source's entries."""

    source: Source
    weight: int  # uncompressed bytes, measured or guessed
    start: int = 0
    stop: int | None = None
    bookmark: Bookmark = Bookmark()
    retried: tuple[int, ...] = ()  # the failed entries among them, if the rest are stored already


# What one receipt and one part are for: some whole files, or one shard of a big one.
Unit = list[Shard]


class ModelCopy(Struct, frozen=True):
    name: str  # as it was asked for: a bundled name or a URI
    fingerprint: str
    file: str = ""  # the folder's archive of it


class Spec(Struct, frozen=True):
    """The models and settings of a folder: everything but the input that decides its rows."""

    models: tuple[ModelCopy, ...]  # one for all documents, or each bundled default
    format: OutputFormat
    reading: ReadSettings
    trees: bool
    dependencies: bool


class Plan(Struct, frozen=True):
    """Labeling to be done. Its units are stored after it, a line each."""

    spec: Spec = field(name="recipe")
    input: str
    afresh: bool  # its rows go into the draft
    brutus: str | None = None  # the version that cut the files; another may count entries otherwise


class Part(NamedTuple):
    """A file of records or of rejects, and the inputs that it has any of."""

    name: str
    sources: list[str]
    size: int | None = None  # in bytes; ledger format 1 did not record it
    record_format: int = 1

    @property
    def holds_rejects(self) -> bool:
        return self.name.startswith("_")


class Digest(NamedTuple):
    """Hashes of an input's documents, which do not depend on its name or compression."""

    read: int = 0  # their sum
    failed: int = 0  # the part of `read` that a retry will read again
    # Landmarks, of which a file that grew or was edited nearly always keeps one. 0 is none.
    first: int = 0
    least: int = 0


class Receipt(Struct, frozen=True):
    """The one attempt at a unit that counts."""

    counts: dict[str, Counts]  # of each input that was still at its listed version
    parts: list[Part]
    models: set[str]
    digests: dict[str, Digest] = {}
    runtimes: set[str] = set()  # versions of ONNX Runtime


class Input(NamedTuple):
    version: str  # empty once some of its documents have passed to another input
    counts: Counts
    outdated: bool = False  # the rows are an older version's, as this one could not replace them
    digest: Digest | None = None  # of the documents that the rows came from
    since: int = 0  # the entry that brought those documents
    withheld: int = 0  # this version's good documents, if its rejects kept them out
    lost: int = 0  # sentences that were in a lost part
    is_inherited: bool = False  # from ledger format 1, whose readers knew fewer kinds of file

    @property
    def has_rows(self) -> bool:
        return bool(self.counts.sentences or self.lost)

    def with_rows(self, rows: Counts) -> Input:
        """With the counts of other records, and its own of the entries that give no record."""
        old = self.counts
        counts = rows._replace(rejects=old.rejects, no_parses=old.no_parses, failures=old.failures)
        return self._replace(counts=counts)


class Loss(Struct, frozen=True):
    """A part that was deleted or cut short, remembered in case someone restores it."""

    salvaged: dict[str, int]  # each input's leading rows of it that are in other parts now
    size: int | None = None  # of the damaged file that they came from


class Snapshot(Struct, frozen=True):
    """All that a commit says the folder holds."""

    spec: Spec | None = field(name="recipe", default=None)
    inputs: dict[str, Input] = {}
    parts: list[Part] = []
    models: set[str] = set()  # those of the spec that were used
    committed: str | None = None
    runtimes: set[str] = set()
    losses: dict[str, Loss] = {}
    draft: Snapshot | None = None  # what an --overwrite has ready, with its parts still staged

    @property
    def has_rows(self) -> bool:
        return any(known.has_rows for known in self.inputs.values())

    def draft_for(self, spec: Spec) -> Snapshot:
        return self.draft if self.draft and self.draft.spec == spec else Snapshot(spec)


class Head(Struct, frozen=True):
    """An entry of the ledger: a plan on top of a snapshot, or a commit of a new snapshot."""

    number: int
    folder_id: str  # in every part's name, which tells ours from another folder's
    snapshot: str | None = None
    plan: str | None = None
    format_version: int = LEDGER_FORMAT_VERSION
