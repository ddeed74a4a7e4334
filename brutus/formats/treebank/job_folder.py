"""The folder that a training job writes: its parts, a manifest, its rejects and `_SUCCESS`."""

import re
from collections.abc import Iterable
from typing import Literal

import msgspec

from brutus import storage
from brutus.core.errors import InputError, SettingsError

FORMAT_VERSION = 1
MANIFEST, REJECTS, SUCCESS = "_manifest", "_rejects", "_SUCCESS"

Kind = Literal["converted treebank", "feature records"]

_OURS = re.compile(rf"part-\d+\.\w+|{MANIFEST}|{REJECTS}|{SUCCESS}|_brutus-unfinished-\w+")


class Manifest(msgspec.Struct, frozen=True):
    kind: str
    format_version: int = FORMAT_VERSION
    sources: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    counts: dict[str, int] = {}


def part_name(number: int) -> str:
    return f"part-{number:05}"


def begin_folder(folder: str, kind: Kind, inputs: Iterable[str], overwrite: bool) -> None:
    """Empty the folder of an earlier run's files. Refuse it if it holds anything else."""
    folder = storage.normalize(folder)
    if storage.stat(folder):
        raise SettingsError(f"{folder} is a file; give a new or empty folder as --output")
    if any(uri.startswith(f"{folder}/") for uri in inputs):
        raise SettingsError(f"{folder} holds the input; give another folder as --output")
    listed = (file.uri[len(folder) + 1 :] for file in storage.list_folder(folder))
    names = [name for name in listed if not name.startswith(".")]
    is_ours = MANIFEST in names and _read(folder).kind == kind
    if foreign := [name for name in names if not (is_ours and _OURS.fullmatch(name))]:
        raise SettingsError(
            f"{folder} holds {foreign[-1]}, which this job did not write; "
            "give a new or empty folder as --output"
        )
    if SUCCESS in names and not overwrite:
        raise SettingsError(f"{folder} holds a finished run; add --overwrite to replace it")
    storage.delete([storage.join(folder, SUCCESS)] if SUCCESS in names else [])
    storage.delete(storage.join(folder, name) for name in set(names) - {MANIFEST, SUCCESS})
    write_manifest(folder, Manifest(kind))


def write_manifest(folder: str, manifest: Manifest) -> None:
    text = msgspec.json.format(msgspec.json.encode(manifest))
    storage.write_bytes(storage.join(folder, MANIFEST), text + b"\n")


def read_manifest(folder: str, kind: Kind) -> Manifest | None:
    """The manifest of a finished run, or None if no job wrote this folder."""
    if not storage.stat(storage.join(folder, MANIFEST)):
        return None
    manifest = _read(folder)
    if manifest.kind != kind:
        raise InputError(folder, None, f"expected {kind}, but the folder holds {manifest.kind}")
    if not storage.stat(storage.join(folder, SUCCESS)):
        raise InputError(folder, None, "the job that wrote this did not succeed; run it again")
    present = {file.uri for file in storage.list_folder(folder)}
    for name in manifest.parts:
        if storage.join(folder, name) not in present:
            raise InputError(folder, None, f"{name} is missing; run the job that wrote it again")
    return manifest


def _read(folder: str) -> Manifest:
    uri = storage.join(folder, MANIFEST)
    try:
        manifest = msgspec.json.decode(storage.read_bytes(uri), type=Manifest)
    except msgspec.DecodeError as error:
        raise InputError(uri, None, f"the manifest is damaged: {error}") from error
    if manifest.format_version > FORMAT_VERSION:
        version = manifest.format_version
        cause = f"format version {version} is newer than {FORMAT_VERSION}; upgrade Brutus"
        raise InputError(uri, None, cause)
    return manifest
