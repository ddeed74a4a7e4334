"""Failures of storage itself.

None is an `OSError`, so a reader that turns a damaged file into a reject lets these through.
"""

from brutus.core.errors import BrutusError


class StorageError(BrutusError):
    """A disk or an object store failed."""


class MissingFileError(StorageError):
    """There is no such file."""


class ChangedFileError(StorageError):
    """A file is no longer at the version that was listed."""


class AccessError(StorageError):
    """Trying again cannot help: access is denied, the bucket is missing, the object archived."""
