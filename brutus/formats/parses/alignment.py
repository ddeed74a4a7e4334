"""Moving a parse onto another tokenisation of its sentence.

Treebanks and parsers agree on a sentence's letters and digits. They differ in where they cut
words and in which punctuation they keep.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from brutus.core.sentences import DependencyTree, Sentence
from brutus.core.trees import Tree
from brutus.formats.parses.penn import UNNAMED

_NOT_LETTERS = re.compile(r"[\W_]+")
_QUOTE = re.compile("[`'\"‘’“”]+")


class Alignment(NamedTuple):
    """How the words of a sentence and of its view match. -1 is no match."""

    owners: list[int]  # per word of the sentence, the last word of the view that it overlaps
    homes: list[int]  # the reverse


def spelling(words: Sequence[str]) -> str:
    """The letters and digits in lower case, which are the same in every tokenisation."""
    return _NOT_LETTERS.sub("", "".join(words)).casefold()


def with_view(sentence: Sentence, view: Sentence) -> Sentence:
    """The sentence with the view's tree or dependencies. They must have the same `spelling`."""
    alignment = align(sentence.words, view.words)
    tags = sentence.tags
    if view.tags and not tags:
        tags = tuple(
            view.tags[owner] if owner >= 0 else "''" if _QUOTE.fullmatch(word) else ","
            for word, owner in zip(sentence.words, alignment.owners, strict=True)
        )
    sentence = replace(sentence, tags=tags)
    if view.tree and tags:
        sentence = replace(sentence, tree=_move_tree(view.tree, alignment, tags))
    if view.dependencies:
        sentence = replace(sentence, dependencies=_move_dependencies(view.dependencies, alignment))
    if view.lemmas and not sentence.lemmas:
        lemmas = tuple(
            view.lemmas[owner] if owner >= 0 and view.words[owner] == word else ""
            for word, owner in zip(sentence.words, alignment.owners, strict=True)
        )
        sentence = replace(sentence, lemmas=lemmas)
    return sentence


def align(words: Sequence[str], others: Sequence[str]) -> Alignment:
    """Walk both tokenisations together, keeping count of the letters passed in each."""
    owners, homes = [-1] * len(words), [-1] * len(others)
    sizes, other_sizes = ([len(spelling([word])) for word in side] for side in (words, others))
    word = other = passed = other_passed = 0
    while word < len(words) and other < len(others):
        size, other_size = sizes[word], other_sizes[other]
        if size and other_size:
            owners[word], homes[other] = other, word
            end, other_end = passed + size, other_passed + other_size
            steps = end <= other_end, other_end <= end
        elif passed != other_passed:  # a hyphen, say, that the other side has inside a word
            steps = not size, not other_size
            if size:
                homes[other] = word
            else:
                owners[word] = other
        elif _QUOTE.sub("'", words[word]) == _QUOTE.sub("'", others[other]):
            owners[word], homes[other] = other, word
            steps = True, True
        else:  # punctuation that one side lacks; of two marks, a quote is the likelier
            ours = not size and bool(other_size or _QUOTE.fullmatch(words[word]))
            steps = ours, not ours
        word, passed = word + steps[0], passed + size * steps[0]
        other, other_passed = other + steps[1], other_passed + other_size * steps[1]
    return Alignment(owners, homes)


def _move_tree(tree: Tree, alignment: Alignment, tags: Sequence[str]) -> Tree:
    """Pieces of a split word become sisters, and a word that the tree lacks attaches high."""
    owned = Counter(alignment.owners)
    lacking: Counter[int] = Counter()  # by the leaf that they precede
    following = len(alignment.homes)
    for owner in reversed(alignment.owners):
        following = following if owner < 0 else owner
        lacking[following] += owner < 0
    labels: list[str] = []
    arities: list[int] = []
    became: list[int] = []  # per old node, the number of nodes that now stand in its place
    spans = tree.spans()
    word = 0

    def add_leaves(new: Sequence[str]) -> None:
        nonlocal word
        labels.extend(new)
        arities.extend([0] * len(new))
        word += len(new)

    for node, children in enumerate(tree.children()):
        start = spans[node][0]
        if not children:
            add_leaves([*tags[word : word + lacking[start]], *[tree.labels[node]] * owned[start]])
            became.append(owned[start])
            continue
        arity = sum(became[child] for child in children)
        arity += sum(lacking[spans[child][0]] for child in children[1:])
        became.append(int(arity > 0))
        labels += [tree.labels[node]] * became[-1]
        arities += [arity] * became[-1]
    has_root = bool(tree.arities[-1] and became[-1])
    label, arity = (labels.pop(), arities.pop()) if has_root else (UNNAMED, became[-1])
    arity += lacking[0] + len(tags) - word
    add_leaves(tags[word:])
    if arity == 1 and not has_root:
        return Tree(tuple(labels), tuple(arities))
    return Tree((*labels, label), (*arities, arity))


def _move_dependencies(tree: DependencyTree, alignment: Alignment) -> DependencyTree:
    """A joined word takes the head of its highest piece; a split word is headed by its last."""
    owners, homes = alignment
    ancestors: list[list[int]] = []
    for head in tree.heads:
        ancestors.append([])
        while head >= 0:
            ancestors[-1].append(head)
            head = tree.heads[head]
    edges: dict[int, tuple[int, str]] = {}
    for other in sorted(range(len(homes)), key=lambda other: len(ancestors[other])):
        head = next((homes[above] for above in ancestors[other] if homes[above] >= 0), -1)
        if homes[other] >= 0:
            edges.setdefault(homes[other], (head, tree.relations[other]))
    root = next(iter(edges), -1)
    for word, owner in enumerate(owners):
        edges.setdefault(word, (root, "punct") if owner < 0 else (homes[owner], "dep"))
    enhanced = dict.fromkeys(
        (homes[head] if head >= 0 else -1, homes[dependent], relation)
        for head, dependent, relation in tree.enhanced
        if homes[dependent] >= 0 and (head < 0 or homes[head] not in (-1, homes[dependent]))
    )
    heads, relations = zip(*(edges[word] for word in range(len(owners))), strict=True)
    return DependencyTree(heads, relations, tuple(enhanced))
