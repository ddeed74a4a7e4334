"""PropBank's frame files: rolesets, their roles' glosses, and their labelled examples."""

import re
from collections.abc import Iterator
from os.path import commonpath
from typing import NamedTuple
from xml.etree import ElementTree

from brutus import storage
from brutus.core.errors import InputError
from brutus.core.sentences import Sentence
from brutus.formats.propbank.frame_examples import LINK, place_example
from brutus.formats.propbank.gold_conll import sentence_id
from brutus.formats.treebank.files import list_with_suffix

_MODIFIERS = "ADV CAU COM DIR DIS EXT GOL LOC MNR MOD NEG PRD PRP PRR REC TMP"
_FUNCTIONS = {name: f"ARGM-{name}" for name in _MODIFIERS.split()} | {
    "PNC": "ARGM-PRP",
    "SLC": LINK,
    "RCL": LINK,
}


class Roleset(NamedTuple):
    id: str
    name: str
    verbs: tuple[str, ...]  # lemmas; none if only nouns or adjectives have this roleset
    roles: dict[str, str]  # each numbered role's gloss
    functions: dict[str, str]  # each numbered role's kind, such as `pag` or `gol`
    examples: tuple[Sentence, ...]  # words and one proposition each


def read_frames(xml: bytes, source: str, examples: bool = True) -> list[Roleset]:
    """A file's rolesets. An example is left out unless it is of a verb and its spans are sure."""
    try:
        frameset = ElementTree.fromstring(xml)
    except ElementTree.ParseError as error:
        raise InputError(source, error.position[0], f"malformed XML: {error}") from error
    return [_roleset(element, examples) for element in frameset.iter("roleset")]


def read_all_frames(uri: str, examples: bool = True) -> Iterator[Roleset]:
    for file in list_with_suffix(uri, ".xml"):
        yield from read_frames(storage.read_bytes(file.uri), file.uri, examples)


def _roleset(element: ElementTree.Element, with_examples: bool) -> Roleset:
    id = element.get("id", "")
    aliases = [((a.text or "").strip().lower(), a.get("pos")) for a in element.iter("alias")]
    verbs = tuple(dict.fromkeys(alias for alias, kind in aliases if kind == "v"))
    others = {alias for alias, kind in aliases if kind in ("n", "j")}
    roles = {f"ARG{r.get('n')}": r for r in element.iter("role") if r.get("n", "").isdecimal()}
    examples = element.iter("example") if verbs and with_examples else ()
    placed = (
        _example(example, id, verbs, others, sentence_id(id, index))
        for index, example in enumerate(examples)
    )
    return Roleset(
        id,
        element.get("name", ""),
        verbs,
        {name: role.get("descr", "") for name, role in roles.items()},
        {name: role.get("f", "").lower() for name, role in roles.items()},
        tuple(filter(None, placed)),
    )


def _example(
    example: ElementTree.Element, roleset: str, verbs: tuple[str, ...], others: set[str], id: str
) -> Sentence | None:
    words = re.findall(r"[^\W\d_][\w'-]*(?<!-)", re.sub(r"-\d", "", example.findtext("rel") or ""))
    if not words:
        return None
    # A predicate may be given with its auxiliaries and particles.
    verb = max(words, key=lambda w: max(len(commonpath([w.lower(), v])) for v in verbs))
    marked = re.search(r"\w-([vnj])\b", example.get("name", ""))
    could_be_other = others & {verb.lower(), *(verb.lower().removesuffix(s) for s in ("s", "es"))}
    if marked[1] != "v" if marked else could_be_other:
        return None
    arguments = []
    for argument in example.iter("arg"):
        number, function = argument.get("n", ""), argument.get("f", "").upper()
        role = f"ARG{number}" if number.isdecimal() else _FUNCTIONS.get(function)
        if role is None:
            return None
        arguments.append((role, argument.text or ""))
    return place_example(example.findtext("text") or "", verb, roleset, arguments, id)
