"""Errors that a user can act on. Commands print them without a stack trace."""


class BrutusError(Exception):
    """Something is wrong with what Brutus was given; the message says what to do."""


class SettingsError(BrutusError):
    """A flag or configuration file is wrong."""


class ModelError(BrutusError):
    """A model is missing, damaged, too new, or unfit for the input."""


class InputError(BrutusError):
    """A place in an input file cannot be read. Lines count from 1."""

    def __init__(self, source: str, line: int | None, cause: str) -> None:
        super().__init__(source, line, cause)
        self.source, self.line, self.cause = source, line, cause

    def __str__(self) -> str:
        place = self.source if self.line is None else f"{self.source}, line {self.line}"
        return f"{place}: {self.cause}"
