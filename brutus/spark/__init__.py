"""Brutus on Spark: `label` and `propositions` for DataFrames, and `label_corpus` for folders."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from brutus.spark.corpus import label_corpus
    from brutus.spark.dataframes import label, propositions

__all__ = ["label", "label_corpus", "propositions"]


def __getattr__(name: str) -> Any:
    """Imported when first used, so that a task loads only what its own job needs."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "corpus" if name == "label_corpus" else "dataframes"
    return getattr(importlib.import_module(f"{__name__}.{module}"), name)
