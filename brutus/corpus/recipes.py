"""The model and settings that a folder was begun with, and keeps to."""

import codecs

import msgspec

from brutus import storage
from brutus.core.settings.running import RunSettings
from brutus.corpus.ledger import FolderError, Ledger
from brutus.corpus.models import requested_models
from brutus.corpus.state import Head, ModelCopy, Recipe, Snapshot
from brutus.model.folder import BUNDLED_NAMES

_ADVICE = "use another --output, or --overwrite to start afresh"


def choose_recipe(
    settings: RunSettings, ledger: Ledger, head: Head, snapshot: Snapshot, may_restart: bool
) -> tuple[Recipe, bool]:
    """The recipe to go on with, and whether it starts the folder afresh."""
    stored, used = snapshot.recipe, snapshot.models
    if head.plan:
        plan = ledger.plan(head)
        stored, used = plan.recipe, set() if plan.afresh else used
    if stored and not (may_restart and settings.overwrite):
        try:
            return _continued(settings, stored, used), False
        except FolderError:
            # After a first try with a mistyped field or an unfit model, there is nothing to lose.
            has_rows = any(known.counts.documents for known in snapshot.inputs.values())
            if not may_restart or has_rows or (head.plan and ledger.has_receipts(head)):
                raise
    return _recipe(settings, requested_models(settings.model)), True


def _continued(settings: RunSettings, stored: Recipe, used: set[str]) -> Recipe:
    """The folder's recipe, if it gives the rows that these settings ask for."""
    was, now = _flags(stored), _flags(_recipe(settings, ()))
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
    return _recipe(settings, same[:1])


def are_alike(one: Recipe, other: Recipe) -> bool:
    first, second = ([model.fingerprint for model in recipe.models] for recipe in (one, other))
    return first == second and _flags(one) == _flags(other)


def _copies_of(name: str, copies: tuple[ModelCopy, ...]) -> tuple[ModelCopy, ...]:
    """A bundled name means its copy even after an upgrade, and so does a folder that is gone."""
    named = tuple(copy for copy in copies if copy.name == name)
    if named and (name in BUNDLED_NAMES or not storage.stat(storage.join(name, "model.json"))):
        return named
    [asked] = requested_models(name)
    return tuple(copy for copy in copies if copy.fingerprint == asked.fingerprint)


def _recipe(settings: RunSettings, models: tuple[ModelCopy, ...]) -> Recipe:
    views = bool(settings.trees), bool(settings.dependencies)
    return Recipe(models, settings.format, settings.reading, *views)


def _flags(recipe: Recipe) -> dict[str, str]:
    values = msgspec.structs.asdict(recipe.reading) | {
        "encoding": codecs.lookup(recipe.reading.encoding).name,
        "format": recipe.format,
        "trees": recipe.trees,
        "dependencies": recipe.dependencies,
    }
    return {name.replace("_", "-"): _spell(value) for name, value in values.items()}


def _spell(value: object) -> str:
    if not value:
        return "unset"
    return "set" if value is True else repr(list(value) if isinstance(value, tuple) else value)
