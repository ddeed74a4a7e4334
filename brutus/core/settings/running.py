"""The settings of a corpus run."""

import re
from typing import Annotated, Literal

import msgspec

from brutus.core.errors import SettingsError
from brutus.core.settings.reading import ReadSettings

OutputFormat = Literal["parquet", "jsonl"]


class RunSettings(ReadSettings, frozen=True):
    input: str = ""
    output: str = ""
    trees: str | None = None
    dependencies: str | None = None
    model: str | None = None  # None: the folder's own copy, or else the bundled defaults
    format: OutputFormat = "parquet"
    max_rejected: int | str = 0  # a number of documents, or a share such as "0.5%"
    prune: bool = False
    overwrite: bool = False
    dry_run: bool = False
    # The most uncompressed input in one part, and so the most that a crash can cost a core.
    unit_megabytes: Annotated[float, msgspec.Meta(gt=0)] = 4.0

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("input", "output"):
            if not getattr(self, name):
                raise SettingsError(f"give --{name}, or `{name}` in the configuration file")
        if not re.fullmatch(r"\d+|\d*\.?\d+%", str(self.max_rejected)):
            raise SettingsError(
                f"--max-rejected {self.max_rejected}: give a count such as 10 or a share such as 1%"
            )

    @property
    def reading(self) -> ReadSettings:
        return ReadSettings(**{key: getattr(self, key) for key in ReadSettings.__struct_fields__})

    def allows(self, rejects: int, documents_in: int) -> bool:
        limit = str(self.max_rejected)
        if limit.endswith("%"):
            return 100 * rejects <= float(limit[:-1]) * documents_in
        return rejects <= int(limit)
