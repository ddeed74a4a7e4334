"""Parses as text, for tests to write and compare."""

from brutus.formats.parses.candc_xml import read_candc_xml_entries
from brutus.formats.parses.escapes import escape_word
from brutus.formats.parses.penn import locate_penn


def read_penn(lines, source):
    return (item for _, item in locate_penn(lines, source))


def read_candc_xml(lines, source):
    return (item for _, item in read_candc_xml_entries(lines, source))


def format_penn(sentence):
    words, done = iter(sentence.words), []
    for label, arity in zip(sentence.tree.labels, sentence.tree.arities, strict=True):
        first = len(done) - arity
        inside = " ".join(done[first:]) if arity else escape_word(next(words))
        done[first:] = [f"({label} {inside})"]
    return f"(TOP {done[0]})\n"
