"""Derivations, trees and dependencies, as treebanks and parsers write them."""
