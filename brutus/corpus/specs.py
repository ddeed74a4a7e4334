"""Choosing a run's spec: a folder keeps the model and settings that it was begun with."""

import codecs

import msgspec

from brutus import storage
from brutus.core.settings.running import RunSettings
from brutus.corpus.ledger import Ledger
from brutus.corpus.models import requested_models
from brutus.corpus.state import Head, ModelCopy, Snapshot, Spec
from brutus.formats.job_folder import FolderError
from brutus.model.folder import BUNDLED_NAMES

_ADVICE = "use another --output, or --overwrite to start afresh"


def choose_spec(
    settings: RunSettings, ledger: Ledger, head: Head, snapshot: Snapshot, may_restart: bool
) -> tuple[Spec, bool]:
    """The spec to go on with, and whether it starts the folder afresh."""
    stored, used, begun = snapshot.spec, snapshot.models, snapshot.draft and snapshot.draft.spec
    if head.plan:
        plan = ledger.plan(head)
        stored, begun = (stored, plan.spec) if plan.afresh else (plan.spec, begun)
        if plan.afresh and not snapshot.has_rows:
            stored, used = plan.spec, set()
    if stored and not (may_restart and settings.overwrite):
        try:
            return _continued(settings, stored, used), False
        except FolderError:
            # After a first try with a mistyped field or an unfit model, there is nothing to lose.
            if not may_restart or snapshot.has_rows or (head.plan and ledger.has_receipts(head)):
                raise
    asked = _spec(settings, requested_models(settings.model))
    return begun if begun and _are_alike(begun, asked) else asked, True


def _continued(settings: RunSettings, stored: Spec, used: set[str]) -> Spec:
    """The folder's spec, if it gives the rows that these settings ask for."""
    was, now = _flags(stored), _flags(_spec(settings, ()))
    if changes := [
        f"--{flag} {was[flag]}, not {now[flag]}" for flag in was if was[flag] != now[flag]
    ]:
        raise FolderError(f"{settings.output} was labelled with {'; '.join(changes)}: {_ADVICE}")
    if settings.model is None:
        return stored
    same = _copies_of(settings.model, stored.models)
    if not same or used - {same[0].name}:
        names = " and ".join(sorted(used or {model.name for model in stored.models}))
        raise FolderError(
            f"{settings.output} was labelled with its copy of {names}, and --model "
            f"{settings.model} is another model: leave out --model, {_ADVICE}"
        )
    return _spec(settings, same[:1])


def _are_alike(one: Spec, other: Spec) -> bool:
    first, second = ([model.fingerprint for model in spec.models] for spec in (one, other))
    return first == second and _flags(one) == _flags(other)


def _copies_of(name: str, copies: tuple[ModelCopy, ...]) -> tuple[ModelCopy, ...]:
    """A bundled name means its copy even after an upgrade, and so does a folder that is gone."""
    named = tuple(copy for copy in copies if copy.name == name)
    if named and (name in BUNDLED_NAMES or not storage.stat(storage.join(name, "model.json"))):
        return named
    [asked] = requested_models(name)
    return tuple(copy for copy in copies if copy.fingerprint == asked.fingerprint)


def _spec(settings: RunSettings, models: tuple[ModelCopy, ...]) -> Spec:
    views = bool(settings.trees), bool(settings.dependencies)
    return Spec(models, settings.format, settings.reading, *views)


def _flags(spec: Spec) -> dict[str, str]:
    values = msgspec.structs.asdict(spec.reading) | {
        "encoding": codecs.lookup(spec.reading.encoding).name,
        "format": spec.format,
        "trees": spec.trees,
        "dependencies": spec.dependencies,
    }
    return {name.replace("_", "-"): _spell(value) for name, value in values.items()}


def _spell(value: object) -> str:
    if not value:
        return "unset"
    return "set" if value is True else repr(list(value) if isinstance(value, tuple) else value)
