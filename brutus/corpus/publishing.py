"""Making the folder's files match a commit. Any driver may do so, any number of times."""

import brutus
from brutus import storage
from brutus.core.records import RECORD_FORMAT_VERSION
from brutus.core.settings.running import RunSettings
from brutus.corpus.committing import Commit
from brutus.corpus.ledger import Ledger, entry_number, staged_name
from brutus.corpus.state import LEDGER_FORMAT_VERSION, Head, Snapshot, total
from brutus.corpus.summary import Summary
from brutus.formats import job_folder
from brutus.formats.job_folder import MANIFEST, SUCCESS, withdraw_success


def publish(ledger: Ledger, head: Head, snapshot: Snapshot) -> None:
    """Put the commit's parts in place of the old ones, and delete what no commit needs."""
    files, kept = ledger.files(), {head.snapshot, *_needed_names(snapshot)}
    dead = sorted(n for n in files.keys() - kept if 0 < (entry_number(n, head) or 0) <= head.number)
    leaving = [name for name in dead if "/" not in name]
    renamed = {
        staged_name(part.name): part.name
        for part in snapshot.parts
        if part.name not in files and staged_name(part.name) in files
    }
    # A damaged part is put out of its readers' way. It may hold more than we could salvage.
    damaged = {
        name: _damaged_name(name)
        for name, loss in snapshot.losses.items()
        if name in files and files[name].size == loss.size
    }
    if leaving or renamed or damaged:
        job_folder.replace_parts(ledger.folder, leaving, damaged | renamed)
    storage.delete(ledger.uri(name) for name in dead if "/" in name)


def has_leftovers(commit: Commit) -> bool:
    """Whether there are files for an entry that was never made. One more commit clears them."""
    head = commit.head
    numbers = (entry_number(name, head) or 0 for name in commit.files)
    return bool(head.number) and max(numbers, default=0) > head.number


def _needed_names(snapshot: Snapshot) -> list[str]:
    names = [part.name for part in snapshot.parts]
    names += [name for lost in snapshot.losses for name in (lost, _damaged_name(lost))]
    for held in filter(None, [snapshot, snapshot.draft]):
        names += [model.file for model in held.spec.models] if held.spec else []
    return names + [staged_name(p.name) for p in (snapshot.draft.parts if snapshot.draft else [])]


def _damaged_name(part: str) -> str:
    return f"{staged_name(part)}-damaged"


def conclude(
    ledger: Ledger, head: Head, snapshot: Snapshot, settings: RunSettings, summary: Summary
) -> None:
    """Write the manifest, and last of all `_SUCCESS`, if the run has earned it."""
    if not summary.succeeded:
        withdraw_success(ledger.folder)
    _place(ledger, head, MANIFEST, _manifest(snapshot, settings, summary))
    if summary.succeeded:
        _place(ledger, head, SUCCESS, b"")


def _place(ledger: Ledger, head: Head, name: str, data: bytes) -> None:
    """By way of `_brutus`, so that a crash leaves nothing half-written among the parts."""
    storage.move({ledger.uri(ledger.stage(head, "marker", data)): ledger.uri(name)})


def _manifest(snapshot: Snapshot, settings: RunSettings, summary: Summary) -> bytes:
    copies = snapshot.spec.models if snapshot.spec else ()
    parts = [part for part in snapshot.parts if not part.holds_rejects]
    manifest = {
        "format_version": LEDGER_FORMAT_VERSION,
        "record_format_version": min(
            (part.record_format for part in parts), default=RECORD_FORMAT_VERSION
        ),
        "brutus": brutus.__version__,
        "onnxruntime": sorted(snapshot.runtimes),
        "committed": snapshot.committed,
        "models": [copy for copy in copies if copy.name in snapshot.models],
        "settings": settings,
        "inputs": len(snapshot.inputs),
        "counts": total(known.counts for known in snapshot.inputs.values())._asdict(),
        "lost_sentences": {uri: known.lost for uri, known in snapshot.inputs.items() if known.lost},
        "last_run": {
            "succeeded": summary.succeeded,
            "started": summary.started,
            "seconds": round(summary.seconds, 1),
            "inputs_listed": summary.inputs,
            "inputs_labelled": summary.inputs_labelled,
            "inputs_gone": summary.gone,
            "inputs_pruned": summary.pruned,
            "inputs_renamed": summary.renamed,
            "changed_during_run": summary.changed,
            "kept_older_rows": [*summary.outdated, *summary.emptied],
            "lost_parts": summary.lost_parts,
            "counts": summary.labelled._asdict(),
        },
        "parts": [part.name for part in parts],
        "sizes": {part.name: part.size for part in parts},
        "rejects": [part.name for part in snapshot.parts if part.holds_rejects],
    }
    return job_folder.encode_manifest(manifest)
