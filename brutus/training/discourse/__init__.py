"""Fitting the two small models of `brutus.discourse`."""
