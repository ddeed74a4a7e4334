"""The fields of a proposition that follow from its arguments and the derivation."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from brutus.core.arrays import Ints, offsets_of
from brutus.features.attributes import plain_word
from brutus.features.batch import Batch
from brutus.features.verb_columns import is_passive
from brutus.labeling.arguments import Arguments
from brutus.labeling.heads import HeadFinder
from brutus.labeling.labels import Labels
from brutus.model.model import Model

_NEGATIONS = frozenset({("not",), ("never",), ("no", "longer")})
_NOT_NEGATED = frozenset({"only", "just", "merely"})  # "not only rose" says that it rose


def describe(
    model: Model,
    batch: Batch,
    verbs: Ints,
    verb_lemmas: Sequence[str],
    rolesets: Sequence[str],
    arguments: Arguments,
) -> Labels:
    """The labels of these verbs, which are in order of sentence, given their final arguments."""
    lemmas = _lemmas(model, batch)
    for word, lemma in zip(verbs.tolist(), verb_lemmas, strict=True):
        lemmas[word] = lemma
    roles, starts, ends = arguments.role, arguments.start.tolist(), arguments.end.tolist()
    first_verb = _firsts(batch.sentence_of[verbs], len(batch.sentences))
    first_argument = _firsts(arguments.verb, len(verbs))
    finder = HeadFinder(batch)
    contents = [finder.content(start, end, lemmas) for start, end in zip(starts, ends, strict=True)]

    negated = np.array([_no_longer(batch, lemmas, verb) for verb in verbs.tolist()], np.bool_)
    modals: list[str | None] = [None] * len(verbs)
    antecedents = np.full(len(roles), -1, np.int32)
    for at, (verb, role) in enumerate(zip(arguments.verb.tolist(), roles, strict=True)):
        if role.startswith("R-"):
            first, last = first_argument[verb : verb + 2].tolist()
            antecedents[at] = _antecedent(roles[first:last], at - first)
        elif role == "ARGM-MOD" and modals[verb] is None:
            modals[verb] = lemmas[starts[at]]
        if _negates(batch, role, starts[at], ends[at]):
            negated[verb] = True

    offset = batch.sentence_start[verbs]
    heads = np.fromiter(chain.from_iterable(heads for heads, _ in contents), np.int32)
    return Labels(
        lemmas=lemmas,
        tags=batch.tags,
        first_verb=first_verb,
        token=verbs - offset,
        lemma=list(verb_lemmas),
        roleset=list(rolesets),
        voice=["passive" if passive else "active" for passive in is_passive(batch, verbs).tolist()],
        negated=negated,
        modal=modals,
        parent=_parents(batch, verbs, arguments),
        first_argument=first_argument,
        role=roles,
        token_start=arguments.start - offset[arguments.verb],
        token_end=arguments.end - offset[arguments.verb],
        preposition=[preposition for _, preposition in contents],
        antecedent=antecedents,
        confidence=arguments.confidence.round(4),
        first_head=offsets_of(len(heads) for heads, _ in contents),
        heads=heads - batch.sentence_start[heads],
    )


def _firsts(owner: Ints, owners: int) -> Ints:
    return np.searchsorted(owner, np.arange(owners + 1)).astype(np.int32)


def _lemmas(model: Model, batch: Batch) -> list[str]:
    given = chain.from_iterable(s.lemmas or [""] * len(s.words) for s in batch.sentences)
    words = zip(given, batch.words, batch.tags, strict=True)
    return [lemma or model.lexicon.lemma(word, tag) for lemma, word, tag in words]


def _negates(batch: Batch, role: str, start: int, end: int) -> bool:
    if not role.startswith("ARGM") or end - start > 2:
        return False
    words = tuple(map(plain_word, batch.words[start : min(end + 1, batch.sentence_end[start])]))
    if words[0] == "not" and _NOT_NEGATED.intersection(words[1:2]):
        return False
    return role == "ARGM-NEG" or words[: end - start] in _NEGATIONS


def _no_longer(batch: Batch, lemmas: Sequence[str], verb: int) -> bool:
    """Whether "no longer" leads up to the verb, which a parser often splits into two phrases."""
    word, first = verb - 1, batch.sentence_start.item(verb)
    while word > first and (lemmas[word] in ("be", "have") or batch.tags[word] in ("MD", "RB")):
        if batch.words[word].lower() == "longer":
            break
        word -= 1
    return word > first and " ".join(batch.words[word - 1 : word + 1]).lower() == "no longer"


def _antecedent(roles: Sequence[str], at: int) -> int:
    """The nearest argument with the role that an `R-` argument refers to."""
    same = (other for other, role in enumerate(roles) if role == roles[at][2:])
    return min(same, key=lambda other: abs(other - at), default=-1)


def _parents(batch: Batch, verbs: Ints, arguments: Arguments) -> Ints:
    """The verb of the shortest argument that holds each verb."""
    holder = np.full(len(batch.words), -1, np.int32)
    token = (verbs - batch.sentence_start[verbs])[arguments.verb]
    # Coordinated verbs share an argument; the nearer is painted later, and so wins.
    distance = np.abs(verbs[arguments.verb] - arguments.start)
    order = np.lexsort((-distance, arguments.start - arguments.end))
    painted = (values[order].tolist() for values in (arguments.start, arguments.end, token))
    for start, end, verb in zip(*painted, strict=True):
        holder[start:end] = verb
    return holder[verbs]
