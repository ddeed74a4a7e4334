"""Marking each child of each phrase as its head, an argument or an adjunct."""

from brutus.ccg.categories import Atom, parse
from brutus.convert.categories import DECLARATIVE, NP, own_category
from brutus.convert.complements import mark_complements, mark_object, standing
from brutus.convert.heads import find_head
from brutus.convert.phrases import ADJECTIVES, ADVERBS, CLAUSES, VERBS, WH_PHRASES, Phrase, names

_OBJECTS = CLAUSES | names("NP PP SBAR ADJP ADVP VP UCP FRAG QP NML WHNP")
_QUOTATIONS = CLAUSES | {"FRAG"}


def analyse(phrase: Phrase) -> None:
    if not phrase.children:
        return
    for child in phrase.children:
        analyse(child)
    if phrase.head is None:
        if phrase.label in ("FRAG", "X") and any(c.label == "VP" for c in phrase.children):
            phrase.label = "S"
        head = phrase.head = find_head(phrase)
        if phrase.label in WH_PHRASES:
            _wh_phrase(phrase)
        elif phrase.label in ("PP", "SBAR") or head.label in WH_PHRASES:
            _preposition(phrase, head)
        elif phrase.label in CLAUSES:
            _clause(phrase, head)
        elif phrase.label == "VP":
            mark_complements(phrase)
        elif phrase.label in ("ADJP", "ADVP"):
            _adjective(phrase, head)
        if phrase.label in ("VP", "PP", "SBAR", "SQ") and head.label not in WH_PHRASES:
            _split_small_clauses(phrase)
    if not phrase.is_coordination:
        _attach_punctuation(phrase)


def _sides(phrase: Phrase) -> tuple[list[Phrase], list[Phrase]]:
    """The content to the head's left and right, each from the head outwards."""
    at = phrase.head_index
    left = [child for child in reversed(phrase.children[:at]) if not child.punctuation]
    return left, [child for child in phrase.children[at + 1 :] if not child.punctuation]


def _wh_phrase(phrase: Phrase) -> None:
    """The wh-word takes the rest: "in which", "some of which", "how big"."""
    left, right = _sides(phrase)
    for child in left:
        child.is_argument = child.label in ("IN", "TO", "NP")
        if child.label in ("IN", "TO"):
            child.wanted = parse(r"(NP\NP)/NP")
    if right and phrase.head_word.label == "WRB":
        right[0].is_argument = right[0].label in ADJECTIVES | ADVERBS


def _preposition(phrase: Phrase, head: Phrase) -> None:
    """Prepositions, complementizers and wh-phrases take what follows them."""
    if head.label == "S" and head.has_subject:
        _mend_finite_verbs(head, head)
    if head.label in CLAUSES or (head.label == phrase.label == "SBAR"):
        return
    left, right = _sides(phrase)
    objects = [child for child in right if child.label in _OBJECTS]
    if head.label == "PP":  # "to and from the city"
        objects = [child for child in objects if child.label == "NP" and head.is_coordination]
    likely = [c for c in objects if c.label in (("NP", "S") if phrase.label == "PP" else CLAUSES)]
    for child in (likely or objects or ([] if head.children else right))[:1]:
        mark_object(child)
        if phrase.label == "SBAR" and child.has_subject:
            _mend_finite_verbs(child, head)
    if left and left[0].label == "NP" and not head.children:  # "two days after the vote"
        left[0].is_argument = True


def _mend_finite_verbs(clause: Phrase, opener: Phrase) -> None:
    """The clause in "that rates worried him" is finite whatever its tags, as is a subjunctive."""
    absolute = opener.word in ("with", "without", "") and opener.label == "IN"
    for verb in clause.heads:
        if verb.label == "VB" or (verb.label == "VBN" and not absolute):
            verb.form = "dcl"


def _adjective(phrase: Phrase, head: Phrase) -> None:
    left, right = _sides(phrase)
    if left and left[0].label == "NP":  # "61 years old"
        left[0].is_argument = True
    if not right:
        return
    child = right[0]
    compares = child.head_word.word in ("than", "as") or head.label in ("JJR", "RBR")
    if phrase.label == "ADJP" and child.head_word.label == "TO" and child.label != "PP":
        child.is_argument = True
    elif not compares and head.label != phrase.label and standing(child, phrase) != "adverbial":
        clauses = ("S", "SBAR") if phrase.label == "ADJP" else ()
        child.is_argument = child.label in ("PP", "NP", *clauses)


def _clause(phrase: Phrase, head: Phrase) -> None:
    left, right = _sides(phrase)
    if head.label in VERBS and phrase.label != "S":
        mark_complements(phrase)
        _mark_subject(next((child for child in right if child.label == "NP"), None))
    elif phrase.label == "SINV" and head.label == "VP" and right:
        _mark_subject(_subject_among(right, phrase) or right[0])
        fronted = [child for child in left if child.label in _OBJECTS]
        selected = [child for child in fronted if standing(child, phrase) != "adverbial"]
        for topic in (selected or fronted)[:1]:
            topic.is_argument = True
        _merge_verb_phrase(phrase, head)
    elif head.label not in CLAUSES and (subject := _subject_among(left, phrase)):
        _mark_subject(subject)
        if head.label == "VP":
            _quotation(phrase, head, subject)


def _subject_among(sisters: list[Phrase], phrase: Phrase) -> Phrase | None:
    tagged = [child for child in sisters if "SBJ" in child.functions]
    open_ = [child for child in sisters if standing(child, phrase) != "adverbial"]
    nominal = [child for child in open_ if child.label == "NP"]
    finite = phrase.head_word.label in names("VBZ VBD VBP MD")
    others = [child for child in open_ if finite and child.label in _OBJECTS - {"ADVP"}]
    return next(iter(tagged or nominal or others), None)


def _mark_subject(subject: Phrase | None) -> None:
    if subject:
        subject.is_argument = subject.is_subject = True
        subject.wanted = Atom("NP", "thr") if subject.head_word.label == "EX" else NP


def _quotation(phrase: Phrase, predicate: Phrase, subject: Phrase) -> None:
    """In "Rates rose, she said" the quotation is the verb's argument, on its left."""
    first, last = phrase.children.index(subject), phrase.children.index(predicate)
    quotations = [
        child
        for child in phrase.children[:first]
        if child.label in _QUOTATIONS and _is_quoted(child, phrase)
    ]
    if not quotations:
        return
    has_auxiliary = any(child.label == "VP" for child in predicate.children)
    plain = own_category(quotations[-1]) == DECLARATIVE or not predicate.arguments
    if has_auxiliary or predicate.head_index > 0 or last > first + 1 or not plain:
        # "she has also said" lacks a clause, as a parenthetical does.
        phrase.group(first, last, "S", predicate).functions = {"PRN"}
        phrase.head = quotations[-1]
    else:
        quotations[-1].is_argument = True
        _merge_verb_phrase(phrase, predicate)


def _is_quoted(clause: Phrase, phrase: Phrase) -> bool:
    kind = standing(clause, phrase)
    if kind == "unknown":
        said = not innermost_verb_phrase(phrase).arguments
        return "TPC" in clause.functions or (said and own_category(clause) == DECLARATIVE)
    return kind == "core"


def _merge_verb_phrase(phrase: Phrase, predicate: Phrase) -> None:
    if not predicate.is_coordination:
        phrase.splice(predicate)
        phrase.head = predicate.head


def _split_small_clauses(phrase: Phrase) -> None:
    """In "wants him to go" and "makes it easy", CCGbank gives the verb two arguments."""
    for clause in phrase.arguments:
        head = clause.head
        if clause.label != "S" or head is None or clause.is_coordination:
            continue
        finite = head.label == "VP" and own_category(clause) == DECLARATIVE
        if any(child.is_subject for child in clause.children) and not finite:
            head.is_argument = True
            phrase.splice(clause)


def _attach_punctuation(phrase: Phrase) -> None:
    """A bracket or dash makes an adjunct of the NP or clause after it.

    Other marks in an NP go with the modifier that follows, to keep them out of the antecedent.
    """
    children = phrase.children
    for at in reversed(range(len(children))):
        child = children[at]
        if child is phrase.head or child.is_argument or child.punctuation:
            continue
        if child.label == "PRN" and child.head and child.head_index > 0:
            _let_mark_govern(child, child.children[child.head_index - 1], child.head)
        mark = children[at - 1]
        follows_mark = at - 1 > phrase.head_index and mark.punctuation
        if follows_mark and (phrase.label == "NP" or _governs(mark, child)):
            _let_mark_govern(phrase.group(at - 1, at, "PRN", child), mark, child)


def _governs(mark: Phrase, phrase: Phrase) -> bool:
    whole = phrase.label == "NP" or (phrase.label in CLAUSES and phrase.has_subject)
    return whole and mark.punctuation in ("LRB", ":") and not is_reporting(phrase)


def _let_mark_govern(parenthesis: Phrase, mark: Phrase, content: Phrase) -> None:
    if _governs(mark, content):
        mark.label, content.is_argument, parenthesis.head = "IN", True, mark


def is_reporting(clause: Phrase) -> bool:
    """Whether this could be "she said" or "I think", with what is said left out."""
    if clause.label not in ("S", "SINV") or clause.is_coordination or not clause.has_subject:
        return False
    verb_phrase = innermost_verb_phrase(clause)
    verb = verb_phrase.head_word
    objects = [child for child in verb_phrase.arguments if not child.is_subject]
    return (
        clause.head_word.label in names("VBZ VBD VBP MD")
        and verb.label in VERBS
        and verb.lemma not in ("be", "do", "have")
        and (not objects or "PRN" in clause.functions or verb.lemma == "tell")
    )


def innermost_verb_phrase(phrase: Phrase) -> Phrase:
    """The phrase that the main verb heads, below any auxiliaries."""
    lower = [child for child in phrase.children if child.label == "VP"]
    return innermost_verb_phrase(lower[0]) if lower and not lower[0].is_coordination else phrase
