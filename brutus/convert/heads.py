"""Which child heads a phrase."""

from brutus.convert.phrases import (
    ADJECTIVES,
    ADVERBS,
    CLAUSES,
    NOUNS,
    PREPOSITIONS,
    VERBS,
    WH_PHRASES,
    Phrase,
    names,
)

_FIRST, _LAST = 0, -1
_MINOR = names("CC CONJP INTJ UH PRN LS")
_FRAGMENT = [
    (_FIRST, CLAUSES),
    (_FIRST, names("VP")),
    (_FIRST, names("NP")),
    (_FIRST, names("ADJP FRAG UCP SBAR")),
    (_FIRST, names("PP")),
]
_CLAUSE = [(_FIRST, VERBS), (_LAST, names("VP")), (_FIRST, CLAUSES)]
_NOMINAL = [(_LAST, NOUNS), (_FIRST, names("NP")), (_LAST, ADJECTIVES)]

# For each label, the sets of children to look for in turn, and which end to take one from.
_RULES = {
    "S": [
        (_LAST, names("VP")),
        (_FIRST, CLAUSES | VERBS),
        (_LAST, names("ADJP UCP")),
        (_LAST, names("NP PP")),
    ],
    "SQ": [(_FIRST, names("S")), *_CLAUSE],
    "SINV": _CLAUSE,
    "SBARQ": [(_FIRST, names("SBARQ")), (_LAST, WH_PHRASES), *_CLAUSE],
    "SBAR": [
        (_FIRST, WH_PHRASES),
        (_LAST, names("IN DT TO")),
        (_FIRST, names("SBAR")),
        (_LAST, names("RB") | VERBS),
        (_FIRST, CLAUSES),
    ],
    "VP": [(_FIRST, VERBS | {"TO"}), (_FIRST, names("VP")), (_FIRST, names("JJ NN NNS IN POS"))],
    "PP": [(_FIRST, PREPOSITIONS | VERBS), (_FIRST, names("PP"))],
    "NP": [(_FIRST, names("NP PRP EX")), (_LAST, names("DT WDT WP")), *_NOMINAL],
    "NML": _NOMINAL,
    "NX": _NOMINAL,
    "NAC": _NOMINAL,
    "QP": [(_LAST, names("N")), (_LAST, names("CD QP")), (_LAST, NOUNS | ADJECTIVES | {"DT"})],
    "ADJP": [
        (_LAST, names("JJ JJR JJS VBN VBG")),
        (_FIRST, names("ADJP")),
        (_LAST, NOUNS | VERBS),
        (_LAST, ADVERBS),
    ],
    "ADVP": [(_LAST, names("RB RBR RBS IN RP JJ JJR JJS")), (_FIRST, names("ADVP"))],
    "INTJ": [(_LAST, names("UH"))],
    "CONJP": [(_LAST, names("IN CC RB"))],
    **{label: [(_FIRST, WH_PHRASES)] for label in WH_PHRASES},
}


def find_head(phrase: Phrase) -> Phrase:
    content = phrase.content or phrase.children
    candidates = [child for child in content if child.label not in _MINOR] or content
    if phrase.label == "VP":
        candidates = [c for c in candidates if not _is_prefix(c, phrase)] or candidates
    for end, labels in _RULES.get(phrase.label, _FRAGMENT):
        if found := [child for child in candidates if child.label in labels]:
            return found[end]
    return candidates[0]


def _is_prefix(child: Phrase, phrase: Phrase) -> bool:
    """Such as "co" in "co - founded", which is often tagged as a verb itself."""
    after = phrase.children[phrase.children.index(child) + 1 :][:2]
    return len(after) == 2 and after[0].label == "HYPH" and after[1].label in VERBS
