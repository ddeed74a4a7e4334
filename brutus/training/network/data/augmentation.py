"""Examples rewritten as news is written: headlines, quotations, prices and amounts."""

import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import msgspec

from brutus.core.propositions import Argument, Proposition
from brutus.training.network.data.examples import (
    NO,
    NO_HEAD,
    PREDICATE_HEADS,
    ROOT,
    UNLABELLED,
    YES,
    Example,
    rearranged,
    without_closing_commas,
)

# How likely each rewriting is, for an example that it applies to.
_QUOTED, _MARK_OUTSIDE, _AMOUNT, _HEADLINE, _RECASED = 0.04, 0.35, 0.4, 0.1, 0.025
_HEADLINE_WORDS = 16

_ARTICLES = {"a", "an", "the"}
_SMALL_WORDS = _ARTICLES | {"and", "as", "at", "but", "by", "for", "in", "of", "on", "or", "to"}
_CLITICS = {"'s", "n't", "'re", "'ve", "'ll", "'d", "'m"}
_SPEAKERS = ("he", "she", "they", "officials", "police", "the minister", "the coach", "a witness")
_SAYING = {"said": "say.01", "added": "add.01", "wrote": "write.01", "explained": "explain.01"}
_SIGNS = ("£", "€", "US$", "¥", "A$", "C$")
_CURRENCIES = ("dlrs", "dlrs", "dollars", "euros", "pounds", "yen", "francs", "stg", "cents", "cts")
_UNITS = {
    "million": ("mln", "m", "billion"),
    "billion": ("bln", "bn", "trillion"),
    "%": ("pct", "percent"),
    "percent": ("pct", "%"),
}
_NUMBER = re.compile(r"\d[\d.,]*|[mb]illion")


def augmented(example: Example, rng: random.Random) -> Example:
    """The example as it is, most often, or else rewritten with its labels in step."""
    if rng.random() < _QUOTED:
        example = _quoted(example, rng)
    if rng.random() < _MARK_OUTSIDE:
        example = _marks_outside_quotes(example)
    if rng.random() < _AMOUNT:
        example = _other_amounts(example, rng)
    if len(example.words) <= _HEADLINE_WORDS and rng.random() < _HEADLINE:
        return _headline(example, rng)
    return example


def recased(words: tuple[str, ...], rng: random.Random) -> tuple[str, ...]:
    """Now and then in capitals, Title Case or lower case. A headline is so half the time."""
    is_headline = len(words) <= _HEADLINE_WORDS and words[-1][-1].isalnum()
    if rng.random() >= (0.4 if is_headline else _RECASED):
        return words
    style = rng.choices(["capitals", "title", "every word", "lower"], [4, 4, 1, 1])[0]
    if style in ("capitals", "lower"):
        return tuple(map(str.upper if style == "capitals" else str.lower, words))
    small = _CLITICS | _SMALL_WORDS if style == "title" else _CLITICS
    return tuple(
        word if position and word in small else word[:1].upper() + word[1:]
        for position, word in enumerate(words)
    )


def _headline(example: Example, rng: random.Random) -> Example:
    """With no full stop, and often with no articles and no "is" before a participle."""
    words, tags = example.words, example.labels.get("tags", ())
    dropped = {len(words) - 1} if words[-1] == "." else set()
    if rng.random() < 0.7:
        dropped |= {at for at, word in enumerate(words) if word.lower() in _ARTICLES}
        dropped |= {
            at
            for at, tag in enumerate(tags[1:])
            if tag in ("VBN", "VBG") and words[at] in ("is", "are", "was", "were")
        }
    entity_tags = example.labels.get("entity_tags", ())
    dropped -= {at for at, tag in enumerate(entity_tags) if tag.startswith("B-")}
    kept = [at for at in range(len(words)) if at not in dropped]
    if len(kept) < 2:
        return example
    example = rearranged(example, kept)
    return _reworded(example, {0: example.words[0][:1].upper() + example.words[0][1:]})


def _marks_outside_quotes(example: Example) -> Example:
    """British style: `"We lost", he said` for `"We lost," he said`."""
    words = example.words
    order = list(range(len(words)))
    quotes = [at for at, word in enumerate(words) if word == '"']
    for at in quotes[1::2]:
        if words[at - 1] in (",", "."):
            order[at - 1 : at + 1] = at, at - 1
    if order == sorted(order):
        return example
    return without_closing_commas(rearranged(example, order))


def _other_amounts(example: Example, rng: random.Random) -> Example:
    """`£ 5 m` or `5 mln dlrs` for `$ 5 million`, and `pct` for `%`."""
    words = example.words
    order, new = list(range(len(words))), {}
    spelt_out = rng.random() < 0.6
    currency = rng.choice(_CURRENCIES if spelt_out else _SIGNS)
    for at, word in enumerate(words):
        if word in _UNITS and at and _NUMBER.fullmatch(words[at - 1]):
            new[at] = rng.choice(_UNITS[word])
        elif word == "$":
            end = at + 1
            while end < len(words) and _NUMBER.fullmatch(words[end]):
                end += 1
            if end > at + 1:
                new[at] = currency
                if spelt_out:
                    order[at:end] = [*range(at + 1, end), at]
    if not new:
        return example
    example = _reworded(example, new)
    if order == sorted(order):
        return example
    # The currency still heads its phrase, but it is now a noun, with another category.
    moved = {old for at, old in enumerate(order) if old != at}
    labels = dict(example.labels)
    for head in {"tags", "supertags"}.intersection(labels):
        labels[head] = tuple(UNLABELLED if at in moved else x for at, x in enumerate(labels[head]))
    return rearranged(msgspec.structs.replace(example, labels=labels), order)


def _quoted(example: Example, rng: random.Random) -> Example:
    """`" We lost , " he said .` from a whole sentence of a treebank."""
    length = len(example.words)
    if length < 6 or example.words[-1] != "." or '"' in example.words or not example.heads:
        return example
    speaker, verb = rng.choice(_SPEAKERS).split(), rng.choice(["said"] * 6 + list(_SAYING))
    inner = rearranged(example, range(length - 1))
    subject = length + 2
    said = subject + len(speaker)
    own: dict[str, Sequence[str]] = {
        "tags": ["``", ",", "''", *[UNLABELLED] * len(speaker), "VBD", "."],
        "relations": ["punct"] * 3 + ["det", "nsubj"][-len(speaker) :] + ["root", "punct"],
        **{head: [NO] * (len(speaker) + 5) for head in PREDICATE_HEADS.values()},
    }
    own["verbs"] = [*own["verbs"][2:], YES, NO]
    labels = {}
    for head, inside in inner.labels.items():
        first, *last = own.get(head, [UNLABELLED] * (len(speaker) + 5))
        labels[head] = (first, *("ccomp" if x == "root" else x for x in inside), *last)
    heads = [said if h == ROOT else h if h == NO_HEAD else h + 1 for h in inner.heads]
    quote = heads.index(said) + 1 if said in heads else NO_HEAD
    brackets = [(start + 1, end + 1, chain) for start, end, chain in inner.brackets]
    brackets += [(subject, said, "NP"), (said, said + 1, "VP"), (0, said + 2, "S")]
    arguments = Argument("ARG1", 1, length), Argument("ARG0", subject, said)
    return Example(
        ('"', *inner.words, ",", '"', *speaker, verb, "."),
        labels,
        (quote, *heads, quote, quote, *[said - 1, said][-len(speaker) :], ROOT, said),
        tuple(brackets) if inner.brackets else (),
        (*map(_shifted, inner.propositions), Proposition(said, _SAYING[verb], arguments)),
    )


def _shifted(proposition: Proposition) -> Proposition:
    arguments = tuple(Argument(a.role, a.start + 1, a.end + 1) for a in proposition.arguments)
    return replace(proposition, verb=proposition.verb + 1, arguments=arguments)


def _reworded(example: Example, new: Mapping[int, str]) -> Example:
    words = tuple(new.get(at, word) for at, word in enumerate(example.words))
    return msgspec.structs.replace(example, words=words)
