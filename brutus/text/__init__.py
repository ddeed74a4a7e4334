"""Sentence and word splitting with offsets."""
