"""Fitting the word list and the two small models of `brutus.discourse`."""
