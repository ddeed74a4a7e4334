"""The error of a parse that breaks its format."""


class MalformedError(ValueError):
    """What is wrong with one tree or derivation. Any other `ValueError` is a bug of ours."""
