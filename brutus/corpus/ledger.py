"""The files of an output folder.

    part-ENTRY-UNIT-ID.parquet   records
    _rejects-ENTRY-UNIT-ID       rejects, as JSON Lines
    _manifest, _SUCCESS
    _ledger/_ENTRY               create-only, and never deleted, so no number is taken twice
    _brutus/_ENTRY-...           plans, snapshots, receipts, models, and parts not yet published

A name holds the number of the entry that it was written for. So a driver at commit N, however far
behind the others, can delete what has a number up to N and is not in N: no later commit has it.
"""

import re
import secrets
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import accumulate

import msgspec

from brutus import storage
from brutus.core.versions import check_version
from brutus.corpus.state import LEDGER_FORMAT_VERSION, Head, Plan, Receipt, Snapshot, Unit
from brutus.formats import job_folder
from brutus.formats.job_folder import MANIFEST, SUCCESS, FolderError

_RESTORE = "restore it from a backup, or label into a new folder"
_ENTRY = re.compile(r"_ledger/_(\d+)")
_WORKING = re.compile(r"(?:_brutus|_ledger)/_(\d+)-.+")
_PUBLISHED = re.compile(
    r"(part|_rejects)-((\d+)-\d+-([0-9a-f]{8})[0-9a-f]{12})(\.parquet|\.jsonl)?"
)


class _Versioned(msgspec.Struct):
    format_version: int


@dataclass(frozen=True)
class Ledger:
    folder: str

    def uri(self, name: str) -> str:
        return f"{self.folder}/{name}"

    def files(self, subfolder: str = "") -> dict[str, storage.File]:
        return job_folder.list_names(self.folder, subfolder)

    def head(self) -> Head:
        entries = [int(entry[1]) for entry in map(_ENTRY.fullmatch, self.files("_ledger")) if entry]
        if not entries:
            return Head(0, secrets.token_hex(4))
        data = storage.read_bytes(self._entry(max(entries)))
        version = self._decode(data, _Versioned).format_version
        check_version(self.uri("_ledger"), version, LEDGER_FORMAT_VERSION)
        return self._decode(data, Head)

    def refuse_foreign_files(self, overwrite: bool) -> None:
        """With --overwrite, only those that readers would take for results."""
        names, head = self.files(), self.head()  # in this order, so the head knows every part
        job_folder.refuse_foreign_files(
            self.folder,
            names,
            lambda name: _is_ours(name, head) or (overwrite and not name.startswith("part-")),
        )

    def has_moved(self, head: Head) -> bool:
        return storage.stat(self._entry(head.number + 1)) is not None

    def stage_plan(self, head: Head, plan: Plan, units: Sequence[Unit]) -> str:
        return self.stage(head, "plan", msgspec.json.Encoder().encode_lines([plan, *units]))

    def append_plan(self, head: Head, staged: str) -> bool:
        """False if another driver appended first."""
        return self._append(Head(head.number + 1, head.folder_id, head.snapshot, staged))

    def append_commit(self, head: Head, snapshot: Snapshot) -> bool:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        data = msgspec.json.encode(msgspec.structs.replace(snapshot, committed=now))
        name = self.stage(head, "snapshot", zlib.compress(data, level=1))
        return self._append(Head(head.number + 1, head.folder_id, name))

    def snapshot(self, head: Head) -> Snapshot:
        if head.snapshot is None:
            return Snapshot()
        return self._decode(storage.read_bytes(self.uri(head.snapshot)), Snapshot, compressed=True)

    def plan(self, head: Head) -> Plan:
        return self._plan_line(head, 0, Plan)

    def unit(self, head: Head, offset: int) -> Unit:
        return self._plan_line(head, offset, Unit)

    def units(self, head: Head) -> tuple[list[Unit], list[int]]:
        """A plan's units, and the offsets at which tasks find them."""
        lines = storage.read_bytes(self.uri(str(head.plan))).splitlines(keepends=True)
        return [self._decode(line, Unit) for line in lines[1:]], [*accumulate(map(len, lines))]

    def claim(self, head: Head, unit: int, receipt: Receipt) -> None:
        """Make an attempt the unit's one result, unless another attempt already is."""
        storage.create(self.uri(_receipt(head, unit)), msgspec.json.encode(receipt))

    def is_claimed(self, head: Head, unit: int) -> bool:
        return storage.stat(self.uri(_receipt(head, unit))) is not None

    def has_receipts(self, head: Head) -> bool:
        start = _receipt(head, 0).rstrip("0")
        return any(name.startswith(start) for name in self.files("_brutus"))

    def receipts(self, head: Head, units: Iterable[int]) -> dict[int, Receipt]:
        """Those of these units that are done."""
        present = self.files("_brutus")
        done = [unit for unit in units if _receipt(head, unit) in present]
        stored = storage.read_all([self.uri(_receipt(head, unit)) for unit in done])
        return {unit: self._decode(data, Receipt) for unit, data in zip(done, stored, strict=True)}

    def incomplete(self, cause: Exception) -> FolderError:
        return FolderError(
            f"{self.folder}: a file of the run is missing ({cause}). On a cluster the output must "
            f"be in S3, or on a disk that every machine mounts. If it was deleted, {_RESTORE}"
        )

    def stage(self, head: Head, kind: str, data: bytes) -> str:
        name = working_name(head, kind)
        storage.write_bytes(self.uri(name), data)
        return name

    def _entry(self, number: int) -> str:
        return self.uri(f"_ledger/_{number:06}")

    def _append(self, head: Head) -> bool:
        return storage.create(self._entry(head.number), msgspec.json.encode(head))

    def _plan_line[Stored](self, head: Head, offset: int, kind: type[Stored]) -> Stored:
        with storage.open_read(self.uri(str(head.plan))) as stream:
            stream.seek(offset)
            return self._decode(stream.readline(), kind)

    def _decode[Stored](self, data: bytes, kind: type[Stored], compressed: bool = False) -> Stored:
        try:
            return msgspec.json.decode(zlib.decompress(data) if compressed else data, type=kind)
        except (msgspec.DecodeError, zlib.error) as error:
            raise FolderError(
                f"{self.folder}: the ledger is damaged ({error}); {_RESTORE}"
            ) from error


def _receipt(head: Head, unit: int) -> str:
    return f"_brutus/_{head.number:06}-receipt-{unit:06}"


def working_name(head: Head, kind: str) -> str:
    """A new name for a file of the entry after `head`."""
    return f"_brutus/_{head.number + 1:06}-{kind}-{secrets.token_hex(6)}"


def part_name(head: Head, unit: int, suffix: str | None) -> str:
    """A name that no other attempt has: for records in the format `suffix`, or else for rejects."""
    entry = head.number if head.plan else head.number + 1  # the plan, or a commit that has none
    stem = f"{entry:06}-{unit:06}-{head.folder_id}{secrets.token_hex(6)}"
    return f"part-{stem}.{suffix}" if suffix else f"_rejects-{stem}"


def staged_name(part: str) -> str:
    return f"_brutus/_{part.partition('-')[2].partition('.')[0]}"


def entry_number(name: str, head: Head) -> int | None:
    """The entry for which one of this folder's parts or working files was written."""
    if working := _WORKING.fullmatch(name):
        return int(working[1])
    published = _PUBLISHED.fullmatch(name)
    return int(published[3]) if published and published[4] == head.folder_id else None


def _is_ours(name: str, head: Head) -> bool:
    if name == SUCCESS or (name == MANIFEST and head.number) or _ENTRY.fullmatch(name):
        return True
    return entry_number(name, head) is not None
