"""Brutus, a semantic role labeler."""
