"""PropBank's frame files: rolesets, their roles' glosses, and their labelled examples."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from os.path import commonpath
from typing import NamedTuple
from xml.etree import ElementTree

from brutus import storage
from brutus.core.errors import InputError
from brutus.core.propositions import Kind, Proposition
from brutus.core.sentences import Sentence
from brutus.formats.propbank.frame_examples import LINK, place_example
from brutus.formats.propbank.gold_conll import sentence_id
from brutus.formats.treebank.files import list_with_suffix

_MODIFIERS = "ADJ ADV CAU COM DIR DIS EXT GOL LOC LVB MNR MOD NEG PRD PRP PRR REC TMP"
_FUNCTIONS = {name: f"ARGM-{name}" for name in _MODIFIERS.split()} | {
    "PNC": "ARGM-PRP",
    "SLC": LINK,
    "RCL": LINK,
}
_KINDS: dict[str, Kind] = {"v": "verb", "n": "noun", "j": "adjective"}
_DETERMINERS = {"a", "an", "the", "my", "your", "his", "its", "our", "their", "no", "any"}


class Roleset(NamedTuple):
    id: str
    name: str
    verbs: tuple[str, ...]  # lemmas; none if only nouns or adjectives have this roleset
    roles: dict[str, str]  # each numbered role's gloss
    functions: dict[str, str]  # each numbered role's kind, such as `pag` or `gol`
    examples: tuple[Sentence, ...] = ()  # words and one proposition each, of any kind
    nouns: tuple[str, ...] = ()
    adjectives: tuple[str, ...] = ()

    @property
    def lemmas(self) -> tuple[str, ...]:
        return (*self.verbs, *self.nouns, *self.adjectives)


def read_frames(xml: bytes, source: str, examples: bool = True) -> list[Roleset]:
    """A file's rolesets. An example is left out unless its spans are sure."""
    try:
        frameset = ElementTree.fromstring(xml)
    except ElementTree.ParseError as error:
        raise InputError(source, error.position[0], f"malformed XML: {error}") from error
    return [_roleset(element, examples) for element in frameset.iter("roleset")]


def read_all_frames(uri: str, examples: bool = True) -> Iterator[Roleset]:
    for file in list_with_suffix(uri, ".xml"):
        yield from read_frames(storage.read_bytes(file.uri), file.uri, examples)


def _roleset(element: ElementTree.Element, with_examples: bool) -> Roleset:
    def aliases(kind: str) -> tuple[str, ...]:
        own = (alias for alias in element.iter("alias") if alias.get("pos") == kind)
        return tuple(dict.fromkeys((alias.text or "").strip().lower() for alias in own))

    roles = {f"ARG{r.get('n')}": r for r in element.iter("role") if r.get("n", "").isdecimal()}
    roleset = Roleset(
        element.get("id", ""),
        element.get("name", ""),
        aliases("v"),
        {name: role.get("descr", "") for name, role in roles.items()},
        {name: role.get("f", "").lower() for name, role in roles.items()},
        nouns=aliases("n"),
        adjectives=aliases("j"),
    )
    examples = element.iter("example") if roleset.lemmas and with_examples else ()
    placed = (
        _example(example, roleset, sentence_id(roleset.id, index))
        for index, example in enumerate(examples)
    )
    return roleset._replace(examples=tuple(filter(None, placed)))


def _example(example: ElementTree.Element, roleset: Roleset, id: str) -> Sentence | None:
    relation = " ".join(element.text or "" for element in example.iter("rel"))
    words = re.findall(r"[^\W\d_][\w'-]*(?<!-)", re.sub(r"-\d", "", relation))
    if not words:
        return None
    # A verb may be given with its auxiliaries and particles.
    word = max(words, key=lambda w: max(len(commonpath([w.lower(), a])) for a in roleset.lemmas))
    arguments = []
    for argument in example.iter("arg"):
        number, function = argument.get("n", ""), argument.get("f", "").upper()
        role = f"ARG{number}" if number.isdecimal() else _FUNCTIONS.get(function)
        if role is None:
            return None
        arguments.append((role, argument.text or ""))
    sentence = place_example(example.findtext("text") or "", word, roleset.id, arguments, id)
    if sentence is None:
        return None
    [proposition] = sentence.all_propositions
    kind = _kind(example.get("name", ""), sentence.words, proposition, roleset)
    if kind != "verb" and len(words) > 1:
        return None  # the other word may be a light verb, which would need a role
    return sentence.with_propositions([replace(proposition, kind=kind)])


def _kind(name: str, words: Sequence[str], proposition: Proposition, roleset: Roleset) -> Kind:
    """By the example's name, such as `attack-n`; else by the aliases; else by the context."""
    if marked := re.search(r"\w-([vnj])\b", name):
        return _KINDS[marked[1]]
    before, word, after = (w.lower() for w in ("", *words, "")[proposition.verb :][:3])
    stems = {word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)}
    is_nominal = (
        before in _DETERMINERS
        or after == "of"
        or any(argument.role in ("ARGM-ADJ", "ARGM-LVB") for argument in proposition.arguments)
    )
    could_be_verb = roleset.verbs and (
        word.endswith(("ed", "en", "ing")) or stems & {v.partition("_")[0] for v in roleset.verbs}
    )
    if could_be_verb and not is_nominal:
        return "verb"
    if stems.intersection(roleset.nouns):
        return "noun"
    if word in roleset.adjectives and not could_be_verb:
        return "adjective"
    return "verb" if roleset.verbs else "noun" if roleset.nouns else "adjective"
