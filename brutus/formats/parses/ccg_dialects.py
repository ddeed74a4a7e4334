"""Turns the categories and tags of C&C, EasyCCG, depccg and the GMB into CCGbank's."""

import re
from collections.abc import Sequence
from functools import lru_cache

from brutus.ccg.categories import (
    CACHE_SIZE,
    PUNCTUATION,
    Atom,
    Category,
    Conjunct,
    Functor,
    is_determiner,
    is_modifier,
    is_punctuation,
    is_raised,
    matches,
    parse,
    spine,
    target,
    without_features,
)
from brutus.ccg.combinators import combine
from brutus.ccg.rules import COORDINATORS
from brutus.core.sentences import Sentence
from brutus.core.trees import Tree
from brutus.formats.parses.errors import MalformedError
from brutus.formats.parses.escapes import unescape_word

GMB_MARK = re.compile(r"\[(?:nom|nam|_G\d+)\]|PARSER=GMB|<L (?:CONJ|COMMA|SEMI)\b")

_FOREIGN_FEATURE = re.compile(r"\[(?:X|nb|nom|nam|app|_G?\d+)\]")
_ATOMS = {"CONJ[app]": ",", "COMMA": ",", "SEMI": ";"}
_PENN_TAGS = {"LRB": "-LRB-", "RRB": "-RRB-", "LQU": "``", "RQU": "''", ";": ":", "SO": "RB"}
_NO_TAGS = {"XX", "POS"}
_FEATURE_OF_TAG = {"VB": "b", "VBG": "ng", "VBN": "pss"} | dict.fromkeys(
    ("VBD", "VBP", "VBZ", "MD"), "dcl"
)


def ccgbank_sentence(
    derivation: Tree, words: Sequence[str], tags: Sequence[str], gmb: bool = False
) -> Sentence:
    """A parser's sentence in CCGbank's terms. A malformed category raises `MalformedError`."""
    labels: list[str] = []
    waiting: list[str] = []
    step = _gmb_step if gmb else _step
    leaf_tags = iter(tags)
    for label, arity in zip(derivation.labels, derivation.arities, strict=True):
        if arity == 0:
            waiting.append(_gmb_leaf(label, next(leaf_tags)) if gmb else _normalized(label))
        elif arity == 1:
            waiting[-1] = _gmb_unary(label) if gmb else _normalized(label)
        else:
            right = waiting.pop()
            if gmb and waiting[-1].endswith("/N[num]") and right == "N":
                _mark_number(labels, derivation.arities)
            waiting[-1] = step(label, waiting[-1], right)
        labels.append(waiting[-1])
    return Sentence(
        words=tuple(map(unescape_word, words)),
        tags=None
        if _NO_TAGS.issuperset(tags)
        else tuple(map(_PENN_TAGS.get, tags, tags, strict=True)),
        derivation=Tree(tuple(labels), derivation.arities),
    )


def _category(text: str) -> Category:
    text = _FOREIGN_FEATURE.sub("", _ATOMS.get(text, text)).replace("CONJ", "conj")
    try:
        return parse(text.removesuffix("/"))  # one category in CCGbank's wsj_0595 has a stray slash
    except ValueError as error:
        raise MalformedError(str(error)) from error


def _label(category: Category) -> str:
    """CCGbank has `[nb]` on determiners and nowhere else."""
    return str(_with_determiner_marked(category))


def _with_determiner_marked(category: Category) -> Category:
    match category:
        case Conjunct(conjunct):
            return Conjunct(_with_determiner_marked(conjunct))
        case Functor(_, slash, argument) if is_determiner(category):
            return Functor(Atom("NP", "nb"), slash, argument)
        case Functor(result, slash, argument) if not is_modifier(category):
            return Functor(_with_determiner_marked(result), slash, argument)
    return category


@lru_cache(CACHE_SIZE)
def _normalized(label: str) -> str:
    return _label(_category(label))


@lru_cache(CACHE_SIZE)
def _step(label: str, left_label: str, right_label: str) -> str:
    """The parent of two children that are already CCGbank's."""
    parent, left, right = map(_category, (label, left_label, right_label))
    return _label(_conjunct(parent, left, right) or parent)


def _conjunct(parent: Category, left: Category, right: Category) -> Conjunct | None:
    """`X[conj]`, where a parser wrote `X\\X` for it."""
    if not isinstance(parent, Functor) or parent != Functor(parent.result, "\\", parent.result):
        return None
    if left == Atom("conj") or (left in COORDINATORS and parent.result == right):
        return Conjunct(right if matches(right, parent.result) else parent.result)
    for phrase, mark in ((left, right), (right, left)):
        if isinstance(phrase, Conjunct) and is_punctuation(mark):
            return phrase
    return None


@lru_cache(CACHE_SIZE)
def _gmb_leaf(label: str, tag: str) -> str:
    category = _category(label)
    match category:
        # The GMB calls every numeral N[num], and CCGbank only one that a currency or month takes.
        case Functor(result, "/", Atom("N", "num") as number) if tag in ("$", "NNP"):
            return _label(Functor(_generalised(result), "/", number))
        case Functor(result, _, argument) if result == argument and tag in PUNCTUATION:
            return tag
    if _is_verb(category, tag):
        return _label(category)
    return _label(_generalised(category))


def _is_verb(category: Category, tag: str) -> bool:
    """Whether an `X|X` in it is no modifier but a verb's own, as with "said" and "help"."""
    follows_verb_phrase = any(
        functor.slash == "\\" and isinstance(functor.argument, Functor)
        for functor in spine(category)
    )
    return target(category) == Atom("S", _FEATURE_OF_TAG.get(tag, "")) and not follows_verb_phrase


def _generalised(category: Category) -> Category:
    """Without the features that the GMB filled in on modifiers, raised categories and numerals."""
    if not isinstance(category, Functor):
        return Atom("N") if category == Atom("N", "num") else category
    result, argument = _generalised(category.result), _generalised(category.argument)
    if category.result == category.argument and not is_modifier(category):
        result = argument = _featureless_result(result)
    return Functor(result, category.slash, argument)


def _featureless_result(category: Category) -> Category:
    if isinstance(category, Functor):
        result = _featureless_result(category.result)
        same = category.argument == category.result
        return Functor(result, category.slash, result if same else category.argument)
    return without_features(category)


@lru_cache(CACHE_SIZE)
def _gmb_unary(label: str) -> str:
    category = _generalised(_category(label))
    match category:
        case Functor(result, slash, Functor(_, inner_slash, argument)):
            bare = _featureless_result(result)
            raised = Functor(bare, slash, Functor(bare, inner_slash, argument))
            return _label(raised if is_raised(raised) and not is_modifier(category) else category)
    return _label(category)


@lru_cache(CACHE_SIZE)
def _gmb_step(label: str, left_label: str, right_label: str) -> str:
    """The parent that the children now give, which has the shape of the one that was written."""
    parent, left, right = _category(label), _category(left_label), _category(right_label)
    shape = without_features(parent)
    results = [result for _, result in combine(left, right)]
    if is_punctuation(right) or isinstance(right, Conjunct):
        results.append(left)
    if is_punctuation(left) or left == Atom("conj"):
        results.append(right)
    for result in results:
        if without_features(result) == shape:
            return _label(result)
    if left in COORDINATORS and shape == without_features(Functor(right, "\\", right)):
        return _label(Conjunct(right))
    return _label(_conjunct(parent, left, right) or _generalised(parent))


def _mark_number(labels: list[str], arities: Sequence[int]) -> None:
    """Makes `N[num]` of the last node and of its last descendants."""
    node = len(labels) - 1
    while labels[node] == "N":
        labels[node] = "N[num]"
        if not arities[node]:
            break
        node -= 1
