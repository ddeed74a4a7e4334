"""Local files and S3 behind one interface."""

from brutus.storage.errors import AccessError, ChangedFileError, MissingFileError, StorageError
from brutus.storage.files import (
    check_create,
    create,
    delete,
    list_files,
    list_folder,
    move,
    open_read,
    open_write,
    read_all,
    read_bytes,
    stat,
    write_bytes,
)
from brutus.storage.local import is_unfinished
from brutus.storage.uris import File, Location, join, normalize

__all__ = [
    "AccessError",
    "ChangedFileError",
    "File",
    "Location",
    "MissingFileError",
    "StorageError",
    "check_create",
    "create",
    "delete",
    "is_unfinished",
    "join",
    "list_files",
    "list_folder",
    "move",
    "normalize",
    "open_read",
    "open_write",
    "read_all",
    "read_bytes",
    "stat",
    "write_bytes",
]
