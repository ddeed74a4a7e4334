"""Fitting. The only code that imports torch."""
