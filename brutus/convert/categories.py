"""The category that a phrase has of itself, and the one that it needs to modify another."""

from brutus.ccg.categories import Atom, Category, Functor, is_modifier, parse, target
from brutus.convert.phrases import (
    ADJECTIVES,
    ADVERBS,
    CLAUSES,
    NOUNS,
    VERBS,
    WH_PHRASES,
    Phrase,
    names,
)

N, NP, PP, S = Atom("N"), Atom("NP"), Atom("PP"), Atom("S")
DECLARATIVE = Atom("S", "dcl")
PREDICATIVE = parse(r"S[adj]\NP")

_FORMS = {"VB": "b", "VBG": "ng", "VBN": "pss", "TO": "to"}
_COMPLEMENTIZERS = {"that": "em", "whether": "qem", "if": "qem", "for": "for"}
_BY_LABEL: dict[str, Category] = {
    **dict.fromkeys(NOUNS | names("NP WHNP PRP PRP$ DT WDT WP EX XX LS"), NP),
    **dict.fromkeys(ADJECTIVES | ADVERBS | names("PRT RP WRB WHADJP WHADVP"), PREDICATIVE),
    **dict.fromkeys(names("PP WHPP IN"), PP),
    **dict.fromkeys(names("INTJ UH"), Atom("S", "intj")),
    "N": N,
}


def own_category(phrase: Phrase) -> Category:
    """Its category as an argument or as a whole sentence."""
    category = _category_when_whole(phrase)
    return Functor(category, "/", phrase.missing) if phrase.missing else category


def _category_when_whole(phrase: Phrase) -> Category:
    head = phrase.head
    if mark := phrase.head_word.punctuation:
        return parse(mark)  # there is nothing but punctuation
    if phrase.label in _BY_LABEL:
        return _BY_LABEL[phrase.label]
    if head is None:
        return _verb_phrase(phrase) if phrase.label in VERBS | {"TO"} else NP
    if phrase.is_coordination:
        return own_category(head)
    if phrase.label == "VP" and not head.children:
        return _verb_phrase(head)
    if phrase.label in ("SBAR", "SBARQ") and head.label in WH_PHRASES:
        return Atom("S", "qem" if phrase.label == "SBAR" else "wq")
    if phrase.label == "SBAR" and phrase.arguments:
        return _subordinate_clause(phrase)
    if phrase.label in CLAUSES and any(child.is_subject for child in phrase.children):
        inverted = head.label in VERBS and phrase.arguments[0].start > head.start
        if inverted and (phrase.label == "SQ" or phrase.missing != DECLARATIVE):
            return Atom("S", "inv" if phrase.label == "SINV" else "q")
        clause = target(own_category(head))
        return clause if clause.base == "S" else DECLARATIVE
    return own_category(head)


def _verb_phrase(verb: Phrase) -> Category:
    return Functor(Atom("S", verb.form or _FORMS.get(verb.label, "dcl")), "\\", NP)


def _subordinate_clause(phrase: Phrase) -> Category:
    word = phrase.head_word.word
    if not word:
        word = "for" if phrase.arguments[0].label == "NP" else "that"
    return Atom("S", _COMPLEMENTIZERS[word]) if word in _COMPLEMENTIZERS else PP


def modifier_of(category: Category, slash: str) -> Category:
    """The simplest modifier that reaches `category`, by composition if need be."""
    while isinstance(category, Functor) and not _is_modified_whole(category):
        category = category.result
    bare = _without_verb_features(category)
    return Functor(bare, slash, bare)


def _is_modified_whole(category: Functor) -> bool:
    if is_modifier(category):
        return not is_modifier(category.result)  # no modifiers of modifiers of modifiers
    result, argument = category.result, category.argument
    return (
        category.slash == "\\"
        and isinstance(result, Atom)
        and isinstance(argument, Atom)
        and (result.base, argument.base) == ("S", "NP")
    )


def _without_verb_features(category: Category) -> Category:
    if category == PREDICATIVE:
        return category
    if isinstance(category, Functor):
        result, argument = map(_without_verb_features, (category.result, category.argument))
        return Functor(result, category.slash, argument)
    return Atom(target(category).base)
