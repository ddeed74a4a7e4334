"""Brutus, a semantic role labeler for newswire collections.

>>> labeler = brutus.load()
>>> print(labeler.label("Crews shut the roads."))
"""

import importlib
import os
from typing import TYPE_CHECKING, Any

from brutus.core.documents import Document, Reject
from brutus.core.errors import BrutusError, InputError, ModelError, SettingsError

if TYPE_CHECKING:
    from brutus import spark as spark
    from brutus.api.labeler import Labeler, load
    from brutus.api.reading import read
    from brutus.api.results import (
        Argument,
        Mention,
        Proposition,
        Sentence,
        Sentences,
        Speaker,
        Token,
    )
    from brutus.api.tables import read_table

# ONNX Runtime queues telemetry unless this is set before it is imported. Every process that runs
# our code, a pool's worker and a Spark executor too, comes through here first.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__version__ = "0.3.0"

__all__ = [
    "Argument",
    "BrutusError",
    "Document",
    "InputError",
    "Labeler",
    "Mention",
    "ModelError",
    "Proposition",
    "Reject",
    "Sentence",
    "Sentences",
    "SettingsError",
    "Speaker",
    "Token",
    "load",
    "read",
    "read_table",
]

_MODULES = {"Labeler": "labeler", "load": "labeler", "read": "reading", "read_table": "tables"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `import brutus` loads neither Numba, Arrow nor Spark."""
    if name == "spark":
        return importlib.import_module("brutus.spark")
    if name not in __all__:
        raise AttributeError(f"module 'brutus' has no attribute {name!r}")
    return getattr(importlib.import_module(f"brutus.api.{_MODULES.get(name, 'results')}"), name)


def __dir__() -> list[str]:
    return [*__all__, "spark"]
