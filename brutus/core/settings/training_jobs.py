"""Settings of the jobs that lead from a treebank to a model."""

from typing import Annotated, Literal

from msgspec import Meta

from brutus.core.settings.fitting import FitSettings
from brutus.core.settings.loading import Settings


class FolderSettings(Settings, frozen=True):
    input: str
    output: str
    dependencies: str | None = None
    overwrite: bool = False
    # The open corpora's own releases disagree on up to 0.4% of their sentences.
    max_rejected_percent: Annotated[float, Meta(ge=0, le=100)] = 1.0


class ConvertSettings(FolderSettings, frozen=True):
    propbank: str | None = None


class ExtractSettings(FolderSettings, frozen=True):
    trees: str | None = None
    parser: str | None = None


class TrainSettings(FitSettings, frozen=True, kw_only=True):
    input: str
    output: str
    engine: Literal["driver", "spark"] = "driver"
    frames: str | None = None
    parser: str | None = None
    overwrite: bool = False
