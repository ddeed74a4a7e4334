"""Brutus, a semantic role labeler for newswire collections."""

__version__ = "0.1.0"
