"""A converted treebank: ours, or a licence holder's converted CCGbank.

Each part of ours is up to three files. `.gold_conll` has every sentence with its CFG tree and its
original propositions, `.auto` the derivations of those that converted, and `.conllu` their
dependencies. Sentences keep their order, and are matched by id.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from brutus import storage
from brutus.core.documents import NoParse
from brutus.core.errors import InputError
from brutus.core.sentences import Sentence
from brutus.formats.files import companions, read_lines, suffix_of
from brutus.formats.parses.alignment import spelling
from brutus.formats.parses.auto import read_auto, write_auto
from brutus.formats.parses.companions import ViewFile, dependency_view, tree_view
from brutus.formats.parses.conll import format_conllu, read_conll
from brutus.formats.propbank.gold_conll import (
    format_gold_conll,
    read_gold_conll,
    without_auxiliaries,
)
from brutus.formats.treebank.files import list_with_suffix, or_raise
from brutus.formats.treebank.job_folder import read_manifest
from brutus.formats.treebank.joining import DEPENDENCY_SUFFIXES, SKELETON_SUFFIXES, TREE_SUFFIXES
from brutus.storage import File

GOLD, AUTO, CONLLU = ".gold_conll", ".auto", ".conllu"

Item = Sentence | InputError | NoParse


class Part(NamedTuple):
    """A `.gold_conll` or `.auto` file, and the files that hold its other views."""

    file: File
    siblings: tuple[str, ...] = ()  # written with it by the converter
    trees: File | None = None
    dependencies: File | None = None


def write_part(stem: str, sentences: Sequence[Sentence]) -> list[str]:
    """Write sentences under `stem` plus each suffix that they need, and return the suffixes."""
    texts = {
        GOLD: [format_gold_conll(sentence) for sentence in sentences],
        AUTO: [write_auto(without_auxiliaries(s)) for s in sentences if s.derivation],
        CONLLU: [format_conllu(sentence) for sentence in sentences if sentence.dependencies],
    }
    suffixes = [suffix for suffix in texts if texts[suffix]]
    for suffix in suffixes:
        storage.write_bytes(stem + suffix, "".join(texts[suffix]).encode())
    return suffixes


def list_parts(uri: str, trees: str | None = None, dependencies: str | None = None) -> list[Part]:
    """The parts of the treebanks under `uri`. A glob of `.auto` files brings their other views."""
    manifest_of = cache(lambda folder: read_manifest(folder, "converted treebank"))
    files = list_with_suffix(uri, AUTO, *SKELETON_SUFFIXES)
    trees_of, dependencies_of = (
        companions(list_with_suffix(view, *suffixes) if view else [], inputs=len(files))
        for view, suffixes in ((trees, TREE_SUFFIXES), (dependencies, DEPENDENCY_SUFFIXES))
    )
    parts: dict[str, Part] = {}
    for file in files:
        folder, _, name = file.uri.rpartition("/")
        stem, siblings = name.partition(".")[0], []
        if (manifest := manifest_of(folder)) and name in manifest.parts:
            siblings = [f"{folder}/{stem}{s}" for s in (AUTO, CONLLU) if stem + s in manifest.parts]
            file = storage.stat(f"{folder}/{stem}{GOLD}") or file
        parts[file.uri] = Part(file, tuple(siblings), trees_of(file.uri), dependencies_of(file.uri))
    return list(parts.values())


def read_part(part: Part) -> Iterator[Item]:
    """One item for each sentence, with the propositions of auxiliaries too."""
    lines, source = read_lines(part.file), part.file.uri
    items: Iterable[Item]
    if suffix_of(source) in SKELETON_SUFFIXES:
        items = read_gold_conll(lines, source, auxiliaries=True)
    else:
        items = read_auto(lines, source)
    for sibling in part.siblings:
        items = _with_sibling(items, sibling)
    for file, open_view in (part.trees, tree_view), (part.dependencies, dependency_view):
        if file:
            items = _attach(items, open_view(read_lines(file), file.uri))
    yield from items


def read_treebank(
    uri: str, trees: str | None = None, dependencies: str | None = None, auxiliaries: bool = False
) -> Iterator[Sentence]:
    """Every sentence with all its views. The first that cannot be read raises its error."""
    for part in list_parts(uri, trees, dependencies):
        for item in or_raise(read_part(part)):
            if isinstance(item, Sentence):
                yield item if auxiliaries else without_auxiliaries(item)


def _attach(items: Iterable[Item], view: ViewFile) -> Iterator[Item]:
    for item in items:
        if isinstance(item, Sentence):
            item = view.attach(item)
        else:
            view.skip()
        yield item


def _with_sibling(items: Iterable[Item], uri: str) -> Iterator[Item]:
    """Only damage makes a file that we wrote unreadable, so any error ends the part."""
    views = or_raise((read_auto if uri.endswith(AUTO) else read_conll)(read_lines(uri), uri))
    view = next(views, None)
    for item in or_raise(items):
        if isinstance(item, Sentence) and isinstance(view, Sentence) and _key(item) == _key(view):
            item = replace(
                item,
                derivation=item.derivation or view.derivation,
                dependencies=item.dependencies or view.dependencies,
                lemmas=item.lemmas or view.lemmas,
            )
            view = next(views, None)
        yield item
    if view is not None:
        raise InputError(uri, None, f"this does not match its {GOLD} file; convert again")


def _key(sentence: Sentence) -> tuple[str, int, str]:
    """Files of one name in different folders give their sentences the same ids."""
    return sentence.id, len(sentence.words), spelling(sentence.words)
