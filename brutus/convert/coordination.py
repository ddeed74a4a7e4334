"""Finding the conjuncts in a flat phrase, and nesting them in pairs to the right."""

from brutus.convert.phrases import ADJECTIVES, ADVERBS, CLAUSES, NOUNS, VERBS, Phrase, names

_KINDS = {
    label: kind
    for kind, labels in {
        "N": NOUNS,
        "V": VERBS,
        "ADJP": ADJECTIVES,
        "ADVP": ADVERBS,
        "S": CLAUSES | {"FRAG"},
    }.items()
    for label in labels
}
_LISTED_WITHOUT_CONJUNCTION = names("NP S VP PP SBAR")


def is_conjunction(phrase: Phrase) -> bool:
    return phrase.label in ("CC", "CONJP")


def nest_conjuncts(phrase: Phrase) -> None:
    """What the conjuncts share, such as an object, stays beside the coordination."""
    at = len(phrase.children) - 2
    while at > 0:
        if pair := _conjuncts_around(phrase, at):
            at = _coordinate(phrase, *pair, at)
        at -= 1


def _kind(phrase: Phrase) -> str:
    return _KINDS.get(phrase.label, phrase.label)


def _conjuncts_around(phrase: Phrase, at: int) -> tuple[Phrase, Phrase] | None:
    """The two phrases that the child at `at` joins, if it joins any."""
    joint = phrase.children[at]
    if not is_conjunction(joint) and joint.punctuation not in (",", ";", ":"):
        return None
    before, after = (
        [child for child in side if not child.punctuation and not is_conjunction(child)]
        for side in (phrase.children[at - 1 :: -1], phrase.children[at + 1 :])
    )
    if not before or not after:
        return None
    alike = [(left, right) for right in after[:3] for left in before[:2]]
    alike = [(left, right) for left, right in alike if _kind(left) == _kind(right)]
    like_parent = [pair for pair in alike if _kind(pair[0]) == _kind(phrase)]
    if is_conjunction(joint):
        if phrase.label in CLAUSES and not alike and _kind(before[0]) != "S":
            return None  # "Well, but we left": the conjunction opens the clause
        return (like_parent or alike or [(before[0], after[0])])[0]
    left, right = before[0], after[0]
    if any(map(is_conjunction, phrase.children[at : phrase.children.index(right)])):
        return None
    if right.is_coordination and (_kind(left) == _kind(right) or phrase.label == "UCP"):
        return left, right
    # CCGbank treats apposition as coordination too.
    listed = (left, right) in like_parent and _kind(left) in _LISTED_WITHOUT_CONJUNCTION
    return (left, right) if listed and (joint.punctuation != ":" or left.label != "NP") else None


def _coordinate(phrase: Phrase, left: Phrase, right: Phrase, at: int) -> int:
    """Group the pair, each with the modifiers on its side of the joint. Returns where they are."""
    children = phrase.children
    first, last = children.index(left), children.index(right)
    inner = [i for i in range(first, last + 1) if _has_content(children[i])]
    after, before = min(i for i in inner if i > at), max(i for i in inner if i < at)
    if after < last:
        phrase.group(after, last, right.label, right)
    if before > first:
        left = phrase.group(first, before, left.label, left)
    phrase.group(first, after - (before - first), left.label, left).is_coordination = True
    return first


def _has_content(phrase: Phrase) -> bool:
    return not phrase.punctuation and not is_conjunction(phrase)
