"""The newswire set: sections 00-01 of the Wall Street Journal, for scoring only.

PropBank's open skeletons have the labels. NLTK's Penn Treebank sample has the words, which are for
non-commercial use, so the two are joined on the user's machine.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from brutus.core.sentences import Sentence
from brutus.formats.files import read_lines
from brutus.formats.parses.penn import Node, read_raw_trees, sentence_of
from brutus.formats.propbank.gold_conll import read_gold_conll
from brutus.formats.treebank.files import or_raise


def newswire_sentences(skeletons: Path, trees: Path) -> Iterator[Sentence]:
    """Those whose words fit their skeleton, with the propositions of auxiliaries too."""
    for file in sorted(skeletons.glob("0[01]/*.gold_skel")):
        source = str(trees / f"{file.stem}.mrg")
        labelled = or_raise(read_gold_conll(read_lines(str(file)), str(file), auxiliaries=True))
        raw_trees = or_raise(raw for _, raw in read_raw_trees(read_lines(source), source))
        for skeleton, raw in zip(labelled, raw_trees, strict=True):
            assert isinstance(raw, Node)
            if words := _fitted(sentence_of(raw, "").words, skeleton.tags or ()):
                yield replace(skeleton, words=words)


def _fitted(words: Sequence[str], tags: Sequence[str]) -> tuple[str, ...] | None:
    """The words, cut at hyphens and slashes where the skeleton is; None if they still differ."""
    tokens: list[str] = []
    for word in words:
        next_tag = "".join(tags[len(tokens) + 1 : len(tokens) + 2])
        is_cut = next_tag in ("HYPH", "SYM") and not word.startswith("-")
        tokens += filter(None, re.split("([-/])", word)) if is_cut else [word]
    return tuple(tokens) if [tag == "," for tag in tags] == [t == "," for t in tokens] else None
