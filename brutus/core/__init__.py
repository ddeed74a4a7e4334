"""Sentences, trees, propositions, records, settings and errors."""
