"""Finding and opening the files of a treebank."""

import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import TypeVar

from brutus import storage
from brutus.core.errors import InputError

Item = TypeVar("Item")


def read_lines(file: storage.File | str) -> Iterator[str]:
    """The lines of a UTF-8 file, which may be gzipped."""
    uri = file if isinstance(file, str) else file.uri
    with storage.open_read(file) as stream:
        plain = gzip.GzipFile(fileobj=stream) if uri.lower().endswith(".gz") else stream
        try:
            yield from io.TextIOWrapper(plain, "utf-8-sig")
        except UnicodeDecodeError as error:
            raise InputError(uri, None, "this is not UTF-8 text; save it as UTF-8") from error
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(uri, None, f"the gzip file is damaged: {error}") from error


def or_raise(items: Iterable[Item | InputError]) -> Iterator[Item]:
    """A reader's items, for a caller that cannot go on after a bad one."""
    for item in items:
        if isinstance(item, InputError):
            raise item
        yield item


def list_with_suffix(uri: str, *suffixes: str) -> list[storage.File]:
    """The one file that `uri` names, or else those under it that have one of the suffixes."""
    files = storage.list_files(uri)
    if [file.uri for file in files] != [storage.normalize(uri)]:
        files = [file for file in files if suffix_of(file.uri) in suffixes]
    if not files:
        raise InputError(uri, None, f"there is no {' or '.join(suffixes)} file; check the path")
    return files


def suffix_of(uri: str) -> str:
    """`.gold_skel` for `a/wsj.gold_skel.gz`."""
    return PurePosixPath(uri.lower().removesuffix(".gz")).suffix


def stem_of(uri: str) -> str:
    """`wsj_0001` for `00/wsj_0001.mrg.gz`, fit for use in a sentence's id."""
    name = PurePosixPath(re.sub(r"(?i)\.gz$", "", uri)).stem
    return re.sub(r"[\s,]|^#", "_", name)
