"""Treebanks joined with their roles, and the converted treebank."""
