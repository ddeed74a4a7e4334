"""A model's lexicon, from feature records and PropBank's frame files."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import log2

import pyarrow as pa
from msgspec.structs import replace

from brutus.core.propositions import base_role, is_light_verb
from brutus.core.sentences import Sentence
from brutus.features.records import Examples
from brutus.formats.propbank.frames import Roleset
from brutus.model.lexicon import (
    CORE_ROLES,
    UNKNOWN_FRAME,
    Lexicon,
    Sense,
    lemma_of,
    nonverbal_lemmas,
    particle_of,
)

_ENOUGH_TO_KNOW_ROLES = 50  # examples of a roleset that has no frame file
_MOST_MAPPINGS = 16  # for one category and voice


def build_lexicon(records: pa.Table, frames: Iterable[Roleset]) -> Lexicon:
    """Lemmas and rolesets. The mappings are left to `list_mappings`."""
    rolesets = records["roleset"].to_pylist()
    counts = Counter(rolesets)
    seen_roles: defaultdict[str, set[str]] = defaultdict(set)
    for roleset, roles in zip(rolesets, records["roles"].to_pylist(), strict=True):
        seen_roles[roleset].update(map(base_role, roles))
    framed = {frame.id: frame for frame in frames}
    verbal = {
        name
        for name, frame in framed.items()
        if any(verb.partition("_")[0] == lemma_of(name) for verb in frame.verbs)
    }

    by_lemma: defaultdict[str, list[str]] = defaultdict(list)
    for roleset in sorted(verbal | set(counts), key=lambda name: (-counts[name], name)):
        if _is_numbered(roleset) or is_light_verb(roleset):
            by_lemma[lemma_of(roleset)].append(roleset)
    verbs = {}
    for lemma, names in sorted(by_lemma.items()):
        total = sum(counts[name] for name in names)
        # An unseen roleset can win only by its particle, or as its lemma's first.
        first = next((name for name in names if not particle_of(name)), None)
        names = [name for name in names if counts[name] or particle_of(name) or name == first]
        verbs[lemma] = tuple(
            _sense(name, counts[name], total, seen_roles[name], framed.get(name))
            for name in sorted(names, key=lambda name: (-counts[name], bool(particle_of(name))))
        )
    forms = _forms(
        Lexicon(verbs), records["word"].to_pylist(), records["tag"].to_pylist(), rolesets
    )
    return Lexicon(verbs, forms)


def with_nonverbal(
    lexicon: Lexicon, sentences: Iterable[Sentence], frames: Sequence[Roleset]
) -> Lexicon:
    """The lexicon with the nouns and adjectives of these sentences and of the frames."""
    counts: dict[str, defaultdict[str, Counter[str]]] = {
        kind: defaultdict(Counter) for kind in ("noun", "adjective")
    }
    for kind, known in ("noun", lexicon.nouns), ("adjective", lexicon.adjectives):
        aliases = [(x, f.id) for f in frames for x in (f.nouns if kind == "noun" else f.adjectives)]
        for lemma, roleset in [*((x, r) for x, own in known.items() for r in own), *aliases]:
            if "_" not in lemma:  # a phrase, such as "run_of_the_mill", is no one word's
                counts[kind][lemma][roleset] += 0
    seen_roles: defaultdict[str, set[str]] = defaultdict(set)
    for sentence in sentences:
        for one in sentence.nonverbal:
            own, tag = counts[one.kind], sentence.tags[one.verb] if sentence.tags else ""
            lemmas = nonverbal_lemmas(sentence.words[one.verb], tag, one.kind)
            lemma = next((x for x in lemmas if one.roleset in own.get(x, ())), lemmas[0])
            if _is_numbered(one.roleset):
                own[lemma][one.roleset] += 1
                seen_roles[one.roleset].update(base_role(a.role) for a in one.arguments)

    def commonest_first(own: Counter[str]) -> tuple[str, ...]:
        return tuple(sorted(own, key=lambda name: (-own[name], -lexicon.sense(name).count)))

    nouns, adjectives = (
        {lemma: commonest_first(own) for lemma, own in sorted(table.items())}
        for table in counts.values()
    )
    of_verbs = {sense.roleset for senses in lexicon.verbs.values() for sense in senses}
    names = {name for table in (nouns, adjectives) for own in table.values() for name in own}
    framed = {frame.id: frame for frame in frames}
    senses = lexicon.nonverbal_senses | {
        name: _sense(name, 0, 0, seen_roles[name], framed[name])
        for name in sorted(names & framed.keys() - of_verbs)
    }
    return replace(lexicon, nouns=nouns, adjectives=adjectives, nonverbal_senses=senses)


def list_mappings(examples: Examples) -> dict[int, tuple[str, ...]]:
    """The commonest mappings of each category and voice."""
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    valencies = examples.features.of_verb["valency"].tolist()
    for valency, mapping in zip(valencies, examples.mapping, strict=True):
        counts[valency][mapping] += 1
    return {
        valency: tuple(mapping for mapping, _ in own.most_common(_MOST_MAPPINGS))
        for valency, own in counts.items()
    }


def _is_numbered(roleset: str) -> bool:
    """PropBank 1 gives `XX` for a sense that nobody chose."""
    return roleset.rpartition(".")[2].isdigit()


def _sense(name: str, count: int, total: int, seen: set[str], frame: Roleset | None) -> Sense:
    # As if it had been seen once less, since in training each verb is among its own count.
    rarity = min(round(log2((total + 0.5) / (max(count - 1, 0) + 0.5))), 9)
    if frame is None:
        roles = seen | {"ARG0", "ARG1"} if count >= _ENOUGH_TO_KNOW_ROLES else set(CORE_ROLES)
        return Sense(name, count, rarity, tuple(r for r in CORE_ROLES if r in roles), UNKNOWN_FRAME)
    listed = [role for role in CORE_ROLES if role in frame.roles]
    spelt = " ".join(role[3:] + frame.functions.get(role, "") for role in listed)
    roles = seen.union(listed)
    return Sense(name, count, rarity, tuple(r for r in CORE_ROLES if r in roles), spelt or "empty")


def _forms(
    lexicon: Lexicon, words: Sequence[str], tags: Sequence[str], rolesets: Sequence[str]
) -> dict[str, str]:
    """The forms for which spelling suggests an unknown lemma, or one that is never right."""
    counts: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for word, tag, roleset in zip(words, tags, rolesets, strict=True):
        if word:
            counts[word.lower(), tag][lemma_of(roleset)] += 1
    forms = {}
    for (word, tag), lemmas in sorted(counts.items()):
        guess = lexicon.verb_lemma(word, tag)
        lemma, count = max(sorted(lemmas.items()), key=lambda item: item[1])
        if not lemmas[guess] and (guess not in lexicon.verbs or count > 2):
            forms[f"{word} {tag}"] = lemma
    return forms
