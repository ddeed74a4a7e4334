"""The manifest of a training job's folder."""

from typing import Literal

from brutus import storage
from brutus.core.errors import InputError
from brutus.core.versions import check_version
from brutus.formats.job_folder import SUCCESS, Manifest, check_parts, decode_manifest

FORMAT_VERSION = 1

Kind = Literal["converted treebank", "feature records"]


class TrainingManifest(Manifest, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    kind: str = "labelled records"  # the one job that names no kind
    sources: tuple[str, ...] = ()


def read_manifest(folder: str, kind: Kind) -> TrainingManifest | None:
    """The manifest of a finished run, or None if no job wrote this folder."""
    if not (manifest := decode_manifest(folder, TrainingManifest)):
        return None
    if manifest.kind != kind:
        raise InputError(folder, None, f"expected {kind}, but the folder holds {manifest.kind}")
    check_version(folder, manifest.format_version, FORMAT_VERSION)
    if not storage.stat(storage.join(folder, SUCCESS)):
        raise InputError(folder, None, "the job that wrote this did not succeed; run it again")
    check_parts(folder, manifest, storage.list_folder(folder))
    return manifest
