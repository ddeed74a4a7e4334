"""What each role means, from PropBank's frame files."""

import re
from collections.abc import Mapping

from brutus import storage
from brutus.core.errors import SettingsError
from brutus.core.propositions import base_role
from brutus.formats.propbank.frames import Roleset, read_frames

_ROLESET_ID = re.compile(rb"""<roleset\b[^>]*?\bid=["']([^"']+)""")


class Glosses:
    """The frame files under a folder. Of their thousands, only those asked about are parsed."""

    def __init__(self, folder: str) -> None:
        self._file_of = {
            roleset.decode(): file.uri
            for file in storage.list_files(folder)
            if file.uri.endswith(".xml")
            for roleset in _ROLESET_ID.findall(storage.read_bytes(file.uri))
        }
        self._rolesets: dict[str, Roleset] = {}
        if not self._file_of:
            raise SettingsError(
                f"--frames {folder}: no frame files there; "
                "give a clone of github.com/propbank/propbank-frames"
            )

    def of(self, roleset: str) -> Mapping[str, str]:
        """The meaning of each numbered role of a roleset, and under `V` that of the predicate."""
        if roleset not in self._rolesets and (uri := self._file_of.get(roleset)):
            self._rolesets |= {
                one.id: one for one in read_frames(storage.read_bytes(uri), uri, examples=False)
            }
        found = self._rolesets.get(roleset)
        return {**found.roles, "V": found.name} if found else {}


def gloss(glosses: Glosses | None, roleset: str, role: str) -> str:
    """A meaning, such as "end point" for `ARG4` of `rise.01`; empty where none is known."""
    return glosses.of(roleset).get(base_role(role), "") if glosses else ""
