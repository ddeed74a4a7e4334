"""Making the folder's files match a commit. Any driver may do so, any number of times."""

import msgspec

import brutus
from brutus import storage
from brutus.core.records import RECORD_FORMAT_VERSION
from brutus.core.settings.running import RunSettings
from brutus.corpus.ledger import MANIFEST, SUCCESS, Ledger, entry_number, staged_name
from brutus.corpus.state import LEDGER_FORMAT_VERSION, Head, Snapshot, total
from brutus.corpus.summary import Summary


def withdraw_success(ledger: Ledger) -> None:
    storage.delete([ledger.uri(SUCCESS)])


def publish(ledger: Ledger, head: Head, snapshot: Snapshot) -> None:
    """Put the commit's parts in place of the old ones, and delete what its plan left behind."""
    names = set(ledger.names())
    parts = {part.name for part in snapshot.parts}
    kept = parts.union(model.file for model in snapshot.recipe.models) if snapshot.recipe else parts
    dead = sorted(
        name for name in names - kept if (entry_number(name, head) or head.number) < head.number
    )
    leaving = [name for name in dead if "/" not in name]
    arriving = sorted(name for name in parts - names if staged_name(name) in names)
    if leaving or arriving:
        withdraw_success(ledger)
    storage.delete(map(ledger.uri, leaving))
    storage.move({ledger.uri(staged_name(name)): ledger.uri(name) for name in arriving})
    storage.delete(ledger.uri(name) for name in dead if "/" in name)


def conclude(
    ledger: Ledger, head: Head, snapshot: Snapshot, settings: RunSettings, summary: Summary
) -> None:
    """Write the manifest, and last of all `_SUCCESS`, if the run has earned it."""
    if not summary.succeeded:
        withdraw_success(ledger)
    _place(ledger, head, MANIFEST, _manifest(snapshot, settings, summary))
    if summary.succeeded:
        _place(ledger, head, SUCCESS, b"")


def _place(ledger: Ledger, head: Head, name: str, data: bytes) -> None:
    """By way of `_brutus`, so that a crash leaves nothing half-written among the parts."""
    storage.move({ledger.uri(ledger.stage(head.number, "marker", data)): ledger.uri(name)})


def _manifest(snapshot: Snapshot, settings: RunSettings, summary: Summary) -> bytes:
    copies = snapshot.recipe.models if snapshot.recipe else ()
    manifest = {
        "format_version": LEDGER_FORMAT_VERSION,
        "record_format_version": RECORD_FORMAT_VERSION,
        "brutus": brutus.__version__,
        "committed": snapshot.committed,
        "models": [copy for copy in copies if copy.name in snapshot.models],
        "settings": settings,
        "inputs": len(snapshot.inputs),
        "counts": total(known.counts for known in snapshot.inputs.values())._asdict(),
        "last_run": {
            "succeeded": summary.succeeded,
            "started": summary.started,
            "seconds": round(summary.seconds, 1),
            "inputs_listed": summary.inputs,
            "inputs_labelled": summary.inputs_labelled,
            "inputs_gone": summary.gone,
            "inputs_pruned": summary.pruned,
            "changed_during_run": summary.changed,
            "kept_older_rows": summary.outdated,
            "counts": summary.labelled._asdict(),
        },
        "parts": [part.name for part in snapshot.parts if not part.holds_rejects],
        "rejects": [part.name for part in snapshot.parts if part.holds_rejects],
    }
    return msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"
