"""Three plain views of a split text."""

from itertools import pairwise

from brutus.text.splitting import split_document


def sentences(text):
    """Each sentence's forms, joined by spaces."""
    splits = split_document(text)
    return [" ".join(each.forms[a:b]) for each in splits for a, b in pairwise(each.first_word)]


def slices(text):
    """Each word as it stands in the text."""
    splits = split_document(text)
    return [text[a:b] for each in splits for a, b in zip(each.start, each.end, strict=True)]


def sections(text, given=()):
    """Each sentence's section, and the sentence as it stands in the text."""
    return [
        (name, text[each.start[a] : each.end[b - 1]])
        for each in split_document(text, given)
        for name, (a, b) in zip(each.section, pairwise(each.first_word), strict=True)
    ]
