"""Penn trees to CCGbank-style derivations, after Hockenmaier and Steedman (2007)."""

from dataclasses import replace

from brutus.ccg.rules import unexplained_steps
from brutus.convert.analysis import analyse
from brutus.convert.brackets import rebracket
from brutus.convert.categories import own_category
from brutus.convert.derivations import derive
from brutus.convert.evidence import marked_tree
from brutus.convert.gaps import open_gaps
from brutus.core.errors import BrutusError
from brutus.core.sentences import Sentence
from brutus.formats.parses.penn import EMPTY, Node


class ConversionError(BrutusError):
    """This tree has no derivation under the grammar's rules."""


def convert(sentence: Sentence, raw: Node | None = None) -> Sentence:
    """The sentence with a derivation of all its words.

    Only its tree is needed. Its words, propositions and dependencies, and `raw`, which is the
    same tree with traces and function tags, are further evidence.
    """
    if sentence.tree is None:
        raise ConversionError("the sentence has no tree")
    has_traces = raw is not None and any(leaf.label == EMPTY for leaf in raw.leaves())
    try:
        root = marked_tree(sentence, raw)
        if root.children:
            rebracket(root)
        analyse(root)
        open_gaps(root, has_traces)
        derivation = derive(root, own_category(root)).flatten()
    except RecursionError:
        raise ConversionError("the tree is too deep, or has too long a list") from None
    if steps := unexplained_steps(derivation):
        parent, *children = steps[0]
        raise ConversionError(f"no rule makes {parent} from {' and '.join(children)}")
    return replace(sentence, derivation=derivation)
