"""Where an extracted phrase belongs: traces decide, then shape, roles and UD's enhanced graph."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from brutus.ccg.categories import Atom, Category, parse, target
from brutus.convert.analysis import innermost_verb_phrase, is_reporting
from brutus.convert.categories import DECLARATIVE, NP, PREDICATIVE, own_category
from brutus.convert.phrases import CLAUSES, VERBS, WH_PHRASES, Phrase, names

Test = Callable[[Phrase], int | None]  # the place of a gap among this phrase's children
Site = tuple[list[Phrase], int]  # the way down from the clause, and that place

_TRANSPARENT = CLAUSES | names("VP SBAR ADJP PP")
_NEVER_TRANSITIVE = names("be come go happen occur die arrive fall rise remain appear emerge")


def open_gaps(root: Phrase, has_traces: bool) -> None:
    """Inner clauses come first, so that each takes its own gap."""
    for phrase in reversed(list(root.walk())):
        head = phrase.head
        if head is None or phrase.is_coordination:
            continue
        if phrase.label in ("SBAR", "SBARQ") and head.label in WH_PHRASES:
            for clause in phrase.arguments:
                _after_wh_phrase(clause, head, has_traces)
        for child in phrase.children:
            follows_antecedent = phrase.label == ("ADJP" if child.is_argument else "NP")
            if follows_antecedent and _lacks_relativizer(child):
                _open(child, NP, _evidence(child, has_traces))
            elif not child.is_argument and (child is not head) and _is_parenthetical(child):
                _open_quotation(child.head if child.label == "PRN" and child.head else child)


def _after_wh_phrase(clause: Phrase, filler: Phrase, has_traces: bool) -> None:
    if own_category(clause) == parse(r"S[dcl]\NP"):
        return  # the subject is missing, and the clause is already a verb phrase
    if filler.label == "WHADJP":
        _open(clause, PREDICATIVE, [_bare_copula])
    elif filler.label == "WHNP":
        guesses = [_bare_copula, _bare_verb] if clause.has_subject and not has_traces else []
        _open(clause, NP, _evidence(clause, has_traces) + guesses)


def _lacks_relativizer(phrase: Phrase) -> bool:
    """As in "the car she fixed", "a book to read" and "easy to read"."""
    bare = phrase.label == "SBAR" and phrase.head is not None and phrase.head.label == "S"
    return bare and own_category(phrase) in (DECLARATIVE, parse(r"S[to]\NP"))


def _is_parenthetical(phrase: Phrase) -> bool:
    if phrase.label == "PRN":
        return phrase.head is not None and is_reporting(phrase.head)
    return "PRN" in phrase.functions and is_reporting(phrase)


def _open_quotation(clause: Phrase) -> None:
    host = clause if clause.label == "SINV" else innermost_verb_phrase(clause)
    _open(clause, DECLARATIVE, [lambda p: _after(p, p.arguments) if p is host else None])


def _evidence(clause: Phrase, has_traces: bool) -> list[Test]:
    if has_traces:
        return [_trace, _missing_subject]
    return [_stranded_preposition, _missing_subject, partial(_fronted_object, clause)]


def _open(clause: Phrase, missing: Category, tests: list[Test]) -> None:
    sites = next(filter(None, (_search([clause], test) for test in tests)), [])
    for path, at in sites:
        host = path[-1]
        position = host.children[at - 1].end
        host.children.insert(at, Phrase("", position, position, is_argument=True, wanted=missing))
        # Nothing composes out of an adjunct, so a stranded preposition becomes an argument.
        for parent, child in pairwise(path):
            child.is_argument = child is not parent.head and not parent.is_coordination
        clause.missing = missing


def _search(path: list[Phrase], test: Test) -> list[Site]:
    """The highest site that passes the test; under a coordination, one in every conjunct."""
    phrase = path[-1]
    head = phrase.head
    if head is None or phrase.missing or head.label in WH_PHRASES:
        return []
    if phrase.is_coordination:
        left, right = (_search([*path, phrase.children[end]], test) for end in (0, -1))
        return left + right if left and right else []
    at = test(phrase)
    if at is not None and at > phrase.head_index:
        return [(path, at)]
    for child in phrase.children[phrase.head_index :]:
        reachable = child is head or child.label == "PP" or (child.is_argument and not child.wanted)
        if reachable and child.label in _TRANSPARENT and (sites := _search([*path, child], test)):
            return sites
    return []


def _after(phrase: Phrase, children: list[Phrase]) -> int:
    """The place after the head and after all of these children."""
    return 1 + max([phrase.head_index, *map(phrase.children.index, children)])


def _takes_objects(phrase: Phrase) -> bool:
    return phrase.head is not None and phrase.head.label in VERBS


def _trace(phrase: Phrase) -> int | None:
    if phrase.trace is None or not (phrase.label == "PP" or _takes_objects(phrase)):
        return None
    return sum(child.end <= phrase.trace for child in phrase.children)


def _stranded_preposition(phrase: Phrase) -> int | None:
    stranded = phrase.label == "PP" and phrase.content[-1].label in ("IN", "TO", "RP")
    return _after(phrase, []) if stranded and not phrase.arguments else None


def _missing_subject(phrase: Phrase) -> int | None:
    """In "who she said left", CCGbank has "said" take a verb phrase and then its subject."""
    clauses = [
        child
        for child in phrase.arguments
        if child.label in ("S", "SBAR") and own_category(child) == parse(r"S[dcl]\NP")
    ]
    return _after(phrase, clauses) if clauses and _takes_objects(phrase) else None


def _fronted_object(clause: Phrase, phrase: Phrase) -> int | None:
    verb = phrase.head_word
    if not _takes_objects(phrase) or verb.object_end is None or verb.object_end > clause.start:
        return None
    if any(child.label == "VP" for child in phrase.arguments):
        return None
    objects = [child for child in phrase.arguments if child.label == "NP"]
    passive = target(own_category(verb)) == Atom("S", "pss")
    if not clause.has_subject and (objects or passive or verb.lemma in _NEVER_TRANSITIVE):
        return None  # "the first to arrive": what stands before is the subject
    return _after(phrase, objects)


def _bare_copula(phrase: Phrase) -> int | None:
    return _bare_verb(phrase) if phrase.head_word.lemma == "be" else None


def _bare_verb(phrase: Phrase) -> int | None:
    if _takes_objects(phrase) and all(child.is_subject for child in phrase.arguments):
        return _after(phrase, phrase.arguments)
    return None
