"""Names of files: absolute paths with forward slashes, and `s3://` URIs with literal keys."""

import os
import re
from typing import NamedTuple
from urllib.parse import unquote

from brutus.core.errors import SettingsError

S3 = "s3://"
_HIDDEN = re.compile(r"(?:^|/)(?:[_.]|(?:thumbs\.db|desktop\.ini)$)|\$folder\$$", re.IGNORECASE)
_ADVICE = "give a path or s3://BUCKET/KEY"

Location = str | os.PathLike[str]


class File(NamedTuple):
    """A file as it was listed. Its version changes when it is written."""

    uri: str
    size: int
    version: str


def normalize(location: Location) -> str:
    """The canonical form of a location, with no slash at its end."""
    uri = os.fspath(location)
    prefix = None if os.path.splitdrive(uri)[0] else re.match(r"([^/]+):(/+)", uri)
    scheme = prefix[1].lower() if prefix else None
    rest = uri[prefix.end() :] if prefix else uri
    if not rest:
        raise SettingsError(f"{uri!r} names no file: {_ADVICE}")
    if not prefix:
        return _absolute(uri)
    if scheme == "file":
        return _file_path(uri, rest, has_host=prefix[2] == "//")
    if scheme not in ("s3", "s3a"):
        raise SettingsError(f"{uri}: {prefix[0]} is not supported; {_ADVICE}")
    if prefix[2] != "//":
        raise SettingsError(f"{uri}: write {scheme}://{rest}, and as a string, not a pathlib.Path")
    return S3 + rest.rstrip("/")


def _absolute(path: str) -> str:
    return os.path.abspath(os.path.expanduser(path)).replace(os.sep, "/")  # noqa: PTH100, PTH111


def _file_path(uri: str, path: str, has_host: bool) -> str:
    if has_host and not os.path.splitdrive(path)[0]:
        host, _, below = path.partition("/")
        if host in (".", "..", "~"):
            return _absolute(path)
        if host.lower() != "localhost":
            raise SettingsError(f"{uri}: {host} would be a host; write file:///PATH, or the path")
        path = below
    path = path if os.path.splitdrive(path)[0] else f"/{path}"
    # Path.as_uri() percent-encodes a name, and Hadoop does not.
    return _absolute(path if os.path.lexists(path) else unquote(path))


def join(folder: Location, *names: str) -> str:
    return "/".join([normalize(folder).rstrip("/"), *names])


def is_hidden(relative: str) -> bool:
    """Whether a path has a name that Hadoop or a desktop keeps for its own files."""
    return bool(_HIDDEN.search(relative))
