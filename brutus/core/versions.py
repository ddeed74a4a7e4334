"""The one check of a stored format's version."""

from brutus.core.errors import InputError, ModelError


class NewerFormatError(InputError, ModelError):
    """Callers catch it as either, by whether they opened data or a model."""


def check_version(source: str, found: int, newest: int) -> None:
    """Refuse what a later Brutus stored. `newest` is the version that this one writes."""
    if found > newest:
        cause = f"format version {found} is newer than this Brutus reads ({newest}); upgrade Brutus"
        raise NewerFormatError(source, None, cause)
