"""Names of files: absolute paths and `s3://` URIs. Keys are literal, never percent-encoded."""

import os
import re
from typing import NamedTuple

from brutus.core.errors import SettingsError

S3 = "s3://"
_HIDDEN = re.compile(r"(?:^|/)(?:[_.]|(?:thumbs\.db|desktop\.ini)$)|\$folder\$$", re.IGNORECASE)

Location = str | os.PathLike[str]


class File(NamedTuple):
    """A file as it was listed. Its version changes when it is written."""

    uri: str
    size: int
    version: str


def normalize(location: Location) -> str:
    """The one spelling of a location, with no slash at its end."""
    uri = os.fspath(location)
    scheme = re.match(r"([A-Za-z][A-Za-z0-9+.-]*)://", uri)
    rest = uri[scheme.end() :] if scheme else uri
    if not rest:
        raise SettingsError(f"{uri!r} names no file: give a path or s3://BUCKET/KEY")
    if not scheme or scheme[1].lower() == "file":
        return os.path.abspath(os.path.expanduser(rest))  # noqa: PTH100, PTH111
    if scheme[1].lower() in ("s3", "s3a"):
        return S3 + rest.rstrip("/")
    raise SettingsError(f"{uri}: {scheme[0]} is not supported; give a path or s3://BUCKET/KEY")


def join(folder: Location, *names: str) -> str:
    return "/".join([normalize(folder).rstrip("/"), *names])


def is_hidden(relative: str) -> bool:
    """Whether a path has a name that Hadoop or a desktop keeps for its own files."""
    return bool(_HIDDEN.search(relative))
