"""Listing and naming the files of a treebank."""

import re
from collections.abc import Iterable, Iterator

from brutus import storage
from brutus.core.errors import InputError
from brutus.formats.files import suffix_of, uncompressed_name


def or_raise[Item](items: Iterable[Item | InputError]) -> Iterator[Item]:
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


def stem_of(uri: str) -> str:
    """`wsj_0001` for `00/wsj_0001.mrg.gz`, fit for use in a sentence's id."""
    return re.sub(r"[\s,]|^#", "_", uncompressed_name(uri).stem)
