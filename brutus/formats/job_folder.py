"""What the output folders of all jobs share: parts, a `_manifest` that lists them, `_SUCCESS`."""

from collections.abc import Callable, Iterable, Mapping

import msgspec

from brutus import storage
from brutus.core.errors import InputError, SettingsError

MANIFEST, SUCCESS = "_manifest", "_SUCCESS"


class FolderError(SettingsError):
    """The output folder cannot take this run."""


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    """The keys that every job's manifest has."""

    format_version: int = 1
    counts: dict[str, int] = {}
    parts: tuple[str, ...] = ()
    sizes: dict[str, int] = {}  # each part's bytes; 0.2.0 did not record them


def list_names(folder: str, subfolder: str = "") -> dict[str, storage.File]:
    files = storage.list_folder(f"{folder}/{subfolder}")
    return {file.uri[len(folder) + 1 :]: file for file in files}


def refuse_foreign_files(
    folder: str, names: Iterable[str], is_allowed: Callable[[str], bool]
) -> None:
    """Dotfiles are always allowed, since desktops leave them everywhere."""
    if storage.stat(folder):
        raise FolderError(f"{folder} is a file; --output names a folder")
    for name in names:
        if "/." not in f"/{name}" and not is_allowed(name):
            raise FolderError(
                f"{folder} holds {name}, which this job did not write: "
                "move it, or use another --output"
            )


def withdraw_success(folder: str) -> None:
    storage.delete([f"{folder}/{SUCCESS}"])


def replace_parts(folder: str, leaving: Iterable[str], renamed: Mapping[str, str]) -> None:
    """The old files go first, so that no reader sees a row twice."""
    withdraw_success(folder)
    storage.delete(f"{folder}/{name}" for name in leaving)
    storage.move({f"{folder}/{old}": f"{folder}/{new}" for old, new in renamed.items()})


def encode_manifest(manifest: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"


def decode_manifest[Contents: Manifest](folder: str, kind: type[Contents]) -> Contents | None:
    """None if the folder has no manifest."""
    if not storage.stat(uri := storage.join(folder, MANIFEST)):
        return None
    try:
        return msgspec.json.decode(storage.read_bytes(uri), type=kind)
    except msgspec.DecodeError as error:
        raise InputError(uri, None, f"the manifest is damaged: {error}") from error


def check_parts(folder: str, manifest: Manifest, files: Iterable[storage.File]) -> None:
    """Refuse a folder whose `files` lack a part, or have one that is cut short or not its own."""
    start = storage.join(folder, "")
    sizes = {file.uri.removeprefix(start): file.size for file in files}
    for name in manifest.parts:
        size = sizes.pop(name, None)
        if size is None:
            raise lost_rows(folder, f"{name} is missing")
        if size != (written := manifest.sizes.get(name, size)):
            raise lost_rows(folder, f"{name} has {size:,} bytes, but was written with {written:,}")
    if strays := [name for name in sizes if name.startswith("part-") and "/" not in name]:
        raise InputError(
            folder,
            None,
            f"{min(strays)} is not in {MANIFEST}, and may hold rows that were replaced; move it "
            "out, or copy the folder again into an empty one",
        )


def lost_rows(folder: str, evidence: str) -> InputError:
    return InputError(folder, None, f"{evidence}; restore it, or run the job that wrote it again")
