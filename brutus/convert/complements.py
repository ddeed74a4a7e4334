"""Which sisters of a verb are its arguments: roles decide, then function tags, then shape."""

from typing import Literal

from brutus.convert.categories import NP, PP, PREDICATIVE, own_category
from brutus.convert.phrases import CLAUSES, WH_PHRASES, Phrase, names
from brutus.core.propositions import is_core

Standing = Literal["core", "adverbial", "unknown"]

ADVERBIAL = names("ADV TMP LOC DIR MNR PRP BNF VOC")
_SELECTED = names("SBJ PRD PUT DTV")
_SELECTED_PREPOSITIONS = names("to of with from into onto on for as about against upon in")
_ASKING_VERBS = names(
    "ask wonder know see tell say explain understand decide determine figure learn show "
    "remember recall discuss describe specify disclose consider examine investigate guess care "
    "imagine matter question realize check"
)


def standing(child: Phrase, parent: Phrase) -> Standing:
    """How a child stands to its parent's verb or, beside an auxiliary, to the verb after it."""
    own = [child.roles[verb.start] for verb in parent.heads if verb.start in child.roles]
    lower = [
        role
        for verb, role in sorted(child.roles.items())
        if parent.start <= verb < parent.end and not child.start <= verb < child.end
    ]
    if roles := own or lower:
        return "core" if is_core(roles[0]) or roles[0] == "ARGM-PRR" else "adverbial"
    if child.functions & _SELECTED:
        return "core"
    if child.functions & ADVERBIAL:
        return "adverbial"
    return "core" if "CLR" in child.functions else "unknown"


def mark_complements(phrase: Phrase) -> None:
    """Mark what follows the verb that heads `phrase`."""
    verb = phrase.head_word
    for child in phrase.children[phrase.head_index + 1 :]:
        child.is_argument = _is_complement(child, phrase) and _has_room(phrase, child)
        if child.is_argument and child.label == "VP":
            _impose_form(verb, child)
        elif child.is_argument and _is_free_relative(child) and verb.lemma not in _ASKING_VERBS:
            child.wanted = NP


def mark_object(child: Phrase) -> None:
    """Make `child` the object of a preposition."""
    child.is_argument = True
    if _is_free_relative(child):
        child.wanted = NP


def _is_complement(child: Phrase, phrase: Phrase) -> bool:
    verb, label = phrase.head_word, child.label
    if label == "VP":
        return True
    kind = standing(child, phrase)
    if kind == "adverbial" or not child.children:
        return False
    if label == "PP":
        return not _is_agent(child, verb) and (kind == "core" or _looks_selected(child, phrase))
    if label == "ADVP":
        return "PRD" in child.functions or (kind == "core" and verb.lemma == "be")
    if label == "SBAR" and kind == "unknown":
        return own_category(child) != PP and child.head_word.word not in ("if", "when", "which")
    if label in ("INTJ", "X"):
        return kind == "core"
    return label in CLAUSES | names("NP ADJP SBAR UCP FRAG QP")


def _has_room(phrase: Phrase, child: Phrase) -> bool:
    """A verb takes three complements at most. A clause is normally the last of them."""
    earlier = [sister for sister in phrase.arguments if sister is not child]
    if any(sister.label == "VP" for sister in earlier):
        return False
    clauses = [sister for sister in earlier if sister.label in CLAUSES | {"SBAR"}]
    return len(earlier) < 3 and (not clauses or standing(child, phrase) == "core")


def _is_agent(child: Phrase, verb: Phrase) -> bool:
    """The by-phrase of a passive is an adjunct in CCGbank."""
    preposition = child.head_word.word
    by = preposition == "by" if preposition else child.roles.get(verb.start) == "ARG0"
    return by and verb.label == "VBN"


def _looks_selected(child: Phrase, phrase: Phrase) -> bool:
    """Without roles or function tags: a common preposition right after the verb or its object."""
    previous = phrase.children[phrase.children.index(child) - 1]
    return (
        not phrase.head_word.is_predicate
        and child.head_word.word in _SELECTED_PREPOSITIONS
        and (previous is phrase.head or previous.label in ("NP", "PRT"))
        and not any(sister.label == "VP" for sister in phrase.children)
    )


def _is_free_relative(phrase: Phrase) -> bool:
    head = phrase.head
    if phrase.label != "SBAR" or head is None:
        return False
    return head.label == "WHNP" or (head.label not in WH_PHRASES and _is_free_relative(head))


def _impose_form(auxiliary: Phrase, complement: Phrase) -> None:
    """Tell perfects from passives, and mend tags that the auxiliary rules out."""
    for verb in complement.heads:
        if auxiliary.label in ("MD", "TO") or auxiliary.lemma == "do":
            verb.form = "b" if verb.label not in ("TO", "VBG") else ""
        elif verb.label not in ("VBG", "TO", "VB") or auxiliary.lemma == "have":
            perfect = auxiliary.lemma == "have" or verb.lemma == "be"
            if not auxiliary.lemma:  # "'s", or a corpus with no words
                owner = next(p for p in complement.walk() if p.head is verb or p is verb)
                perfect |= any(own_category(a) in (NP, PREDICATIVE) for a in owner.arguments)
            verb.form = "" if verb.label == "TO" else "pt" if perfect else "pss"
