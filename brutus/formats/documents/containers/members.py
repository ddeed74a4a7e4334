"""The files inside a zip or tar archive."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Hidden files, as in a folder, and the notes and code lists that corpora are shipped with.
_NOT_INPUT = re.compile(
    r"(?:^|/)(?:_|\.(?!\.?/)|(?:readme|licen[cs]e|md5sums?)(?:\.\w+)?$)|\.(?:dtd|xsd)$"
    r"|(?:^|/)(?:topic|region|industry)_codes\.txt$"  # RCV1's, and then those of Reuters-21578
    r"|(?:^|/)(?:all-\w+-strings\.lc|cat-descriptions_\d+|feldman-cia-worldfactbook-data)\.txt$",
    re.IGNORECASE,
)


class Member(NamedTuple):
    name: str
    chunks: Iterator[bytes]  # to be read before the next member is asked for
    restart: tuple[int, int]  # as in `Pending`


def is_input(name: str) -> bool:
    return not _NOT_INPUT.search(name)


def member_source(archive: str, name: str) -> str:
    return f"{archive}/{name.removeprefix('./')}"
