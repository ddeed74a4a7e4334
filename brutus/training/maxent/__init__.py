"""Fitting the maximum-entropy models."""
