"""The working tree of a sentence, marked with whatever its corpus knows."""

from itertools import count

from brutus.convert.phrases import Phrase
from brutus.core.propositions import Proposition, base_role, is_core
from brutus.core.sentences import DependencyTree, Sentence
from brutus.formats.parses.penn import EMPTY, Node

_AUXILIARY_LEMMAS = {
    word: lemma
    for lemma, words in {
        "have": "have has had having 've ’ve ve",
        "be": "be am is are was were been being 'm 're",
        "do": "do does did",
    }.items()
    for word in words.split()
}

_FUNCTIONS_OF_RELATIONS = {
    "nsubj": "SBJ",
    "nsubj:pass": "SBJ",
    "csubj": "SBJ",
    "expl": "SBJ",
    "vocative": "VOC",
    "advcl": "ADV",
    "obl:unmarked": "ADV",
    "nmod:unmarked": "ADV",
    "obl:tmod": "TMP",
    "nmod:tmod": "TMP",
}


def marked_tree(sentence: Sentence, raw: Node | None) -> Phrase:
    root = _from_raw(raw) if raw else _from_bare(sentence)
    words = root.words()
    lemmas = sentence.lemmas or [""] * len(words)
    for leaf, word, lemma in zip(words, sentence.words, lemmas, strict=True):
        leaf.word = word.lower()
        leaf.lemma = lemma.lower() or _AUXILIARY_LEMMAS.get(leaf.word, "")
    for proposition in sentence.propositions or ():
        _mark_proposition(root, words[proposition.verb], proposition)
    if sentence.dependencies:
        _mark_relations(root, sentence.dependencies)
        for head, dependent, relation in sentence.dependencies.enhanced:
            if relation == "obj" and dependent < head:
                _mark_object(words[head], dependent + 1)
    return root


def _from_bare(sentence: Sentence) -> Phrase:
    tree = sentence.tree
    assert tree is not None
    phrases: list[Phrase] = []
    for label, span, children in zip(tree.labels, tree.spans(), tree.children(), strict=True):
        phrases.append(Phrase(label, *span, [phrases[child] for child in children]))
    return phrases[-1]


def _from_raw(raw: Node) -> Phrase:
    """The bare tree again, but with function tags, and the place of each extracted NP."""
    positions = count()

    def build(node: Node) -> Phrase | None:
        if node.word is not None:
            return (
                None if node.label == EMPTY else Phrase(node.label, at := next(positions), at + 1)
            )
        phrase = Phrase(node.category, 0, 0, functions=set(node.function_tags))
        for child in node.children:
            if phrase.children and _holds_trace(child):
                phrase.trace = phrase.children[-1].end
            phrase.children += filter(None, [build(child)])
        if not phrase.children:
            return None
        phrase.start, phrase.end = phrase.children[0].start, phrase.children[-1].end
        return phrase

    root = build(raw)
    assert root is not None
    return root


def _holds_trace(node: Node) -> bool:
    """Whether this is an extracted NP, or a small clause whose subject is one."""
    if node.category == "S" and node.children:
        node = node.children[0]
    return (
        node.category == "NP"
        and len(node.children) == 1
        and (node.children[0].word or "").startswith("*T*")
    )


def _mark_proposition(root: Phrase, verb: Phrase, proposition: Proposition) -> None:
    verb.is_predicate = True
    verb.lemma = proposition.roleset.partition(".")[0]
    for argument in proposition.arguments:
        role = base_role(argument.role)
        if is_core(role) and role != "ARG0":
            _mark_object(verb, argument.end)
        waiting = [root]
        while waiting:
            phrase = waiting.pop()
            inside = argument.start <= phrase.start and phrase.end <= argument.end
            if inside:
                phrase.roles[verb.start] = role
            elif phrase.start < argument.end and argument.start < phrase.end:
                waiting += phrase.children


def _mark_object(verb: Phrase, end: int) -> None:
    verb.object_end = min(end, verb.object_end or end)


def _mark_relations(phrase: Phrase, dependencies: DependencyTree) -> int:
    """Give function tags to the phrases below this one, and return its head in the UD tree."""
    tops = [_mark_relations(child, dependencies) for child in phrase.children] or [phrase.start]
    outward = (top for top in tops if not phrase.start <= dependencies.heads[top] < phrase.end)
    head = next(outward, tops[0])
    for child, top in zip(phrase.children, tops, strict=False):
        function = _FUNCTIONS_OF_RELATIONS.get(dependencies.relations[top])
        if function and top != head:
            child.functions.add(function)
    return head
