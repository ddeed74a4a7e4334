"""The brackets that CCG needs and Penn trees leave out, chiefly inside noun phrases."""

from brutus.ccg.categories import Atom, parse
from brutus.convert.coordination import nest_conjuncts
from brutus.convert.phrases import ADJECTIVES, NOUNS, PREPOSITIONS, VERBS, Phrase, names

_DETERMINERS = names("DT PRP$ WDT WP$ WP WHADJP")
_POSTMODIFIERS = names("PP SBAR S RRC WHPP")
_STRUCTURELESS = names("EDITED META LST CODE")
_MONTHS = names(
    "january february march april may june july august september october november december "
    "jan. feb. aug. sept. oct. nov. dec."
)


def rebracket(phrase: Phrase) -> None:
    for child in list(phrase.children):
        if child.label in _STRUCTURELESS and child.children:
            _dissolve(child)
        if child.children and (not child.content or _is_plain_compound(child, phrase)):
            phrase.splice(child)
    for child in list(phrase.children):
        if child.children:
            rebracket(child)
            if not child.content:
                phrase.splice(child)
    if phrase.label in ("NP", "QP", "NML", "ADJP"):
        _group_amounts(phrase)
    nest_conjuncts(phrase)
    if phrase.label in ("NP", "WHNP") or phrase.children[-1].label == "POS":
        _group_noun(phrase)
    elif phrase.label == "PP":
        _nest_prepositions(phrase)
    elif phrase.label == "PRN" and {"NP", "VP"} <= {child.label for child in phrase.children}:
        first, *_, last = map(phrase.children.index, phrase.content)
        phrase.group(first, last, "S")


def _dissolve(phrase: Phrase) -> None:
    """A false start or a list marker has no syntax worth a category: it is an interjection."""
    phrase.label, phrase.children = "INTJ", phrase.words()
    for word in phrase.content:
        word.label = "UH"


def _is_plain_compound(child: Phrase, parent: Phrase) -> bool:
    """CCGbank has no brackets inside "New York stock prices", where newer treebanks do."""
    return (
        child.label == "NML"
        and child.children[-1].label != "POS"
        and parent.label in ("NP", "NML")
        and not child.roles
        and not any(phrase.label in ("CC", "CONJP", ",") for phrase in parent.children)
        and all(word.label != "CC" and not word.children for word in child.children)
    )


def _group_amounts(phrase: Phrase) -> None:
    """Make a head and its argument of "$ 5 million", "May 5", "more than" and "at least"."""
    children = phrase.children
    for at in reversed(range(len(children) - 1)):
        first, second = children[at : at + 2]
        if second.label in ("CD", "QP") and (first.label in ("$", "#") or first.word in _MONTHS):
            last = at + 1
            while last + 1 < len(children) and children[last + 1].label == "CD":
                last += 1
            number = phrase.group(at + 1, last, "N", children[last])
            number.is_argument, number.wanted = True, Atom("N", "num")
            phrase.group(at, at + 1, "N", first)
        elif phrase.label == "QP" and first.label in ("JJR", "RBR") and second.label == "IN":
            first.is_argument = True
            phrase.group(at, at + 1, "ADVP", second)
        elif first.label in ("IN", "RB") and second.label in ("JJS", "RBS") and first.word == "at":
            second.is_argument, second.wanted = True, parse(r"S[asup]\NP")
            phrase.group(at, at + 1, "ADVP", first)


def _group_noun(phrase: Phrase) -> None:
    """Split a flat NP into its determiner and an N. Later modifiers attach to the whole."""
    children, content = phrase.children, phrase.content
    if len(content) > 1 and content[-1].label == "POS":
        owner = phrase.group(0, children.index(content[-2]), "NP")
        _group_noun(owner)
        owner.is_argument, phrase.head = True, content[-1]
        return
    noun = _head_noun(content)
    if noun is None:
        return
    last = children.index(noun)
    determiners = [child for child in children[:last] if _is_determiner(child)]
    # "all the" has two in a row; in "a children's book" the second is inside the N.
    while len(determiners) > 1 and determiners[0].label == determiners[1].label == "DT":
        del determiners[0]
    first = children.index(determiners[0]) + 1 if determiners else children.index(content[0])
    if last + 1 < len(children) and _is_noun_complement(children[last + 1]):
        last += 1
        children[last].is_argument = children[last].label == "SBAR"
    nominal = phrase.group(first, last, "N", noun)
    nominal.is_argument = bool(determiners)
    phrase.head = determiners[0] if determiners else nominal


def _head_noun(content: list[Phrase]) -> Phrase | None:
    """None for a pronoun, and for a phrase that is built on a smaller NP."""
    core: list[Phrase] = []
    for child in content:
        premodifies = not core or (_is_determiner(core[-1]) and child is not content[-1])
        if child.label in _POSTMODIFIERS and not premodifies:
            break
        core.append(child)
    nouns = [child for child in core if child.label in NOUNS]
    phrases = [child for child in core if child.label in ("NP", "WHNP", "PRP")]
    if nouns:
        return nouns[-1]
    if not all(map(_is_determiner, phrases)):
        return None
    if core and _is_determiner(core[0]):
        core = core[1:]
        return next((c for c in reversed(core) if c.label not in ("PRN", "DT", "RB")), None)
    return next((c for c in reversed(core) if c.label in ADJECTIVES | VERBS), None)


def _is_determiner(phrase: Phrase) -> bool:
    if phrase.label == "QP":
        return phrase.children[-1].label == "DT"
    if phrase.label in ("NP", "WHNP", "NML") and phrase.content:
        last = phrase.content[-1]
        return last.label == "POS" or (last.label == "NP" and _is_determiner(last))
    return phrase.label in _DETERMINERS


def _is_noun_complement(phrase: Phrase) -> bool:
    """As in "the fact that it rained" and "a plan to leave"."""
    if phrase.label == "SBAR":
        opener = phrase.children[0]
        return opener.label == "IN" and opener.word in ("that", "whether", "")
    return phrase.label == "S" and phrase.words()[0].label == "TO"


def _nest_prepositions(phrase: Phrase) -> None:
    """Split "because of rain" into "because" and a PP."""
    children = phrase.children
    for at in reversed(range(1, len(children) - 1)):
        if children[at].label in PREPOSITIONS and children[at - 1].label in PREPOSITIONS | VERBS:
            phrase.group(at, len(children) - 1, "PP")
