"""Trees, roles and dependencies, which publishers ship apart, joined sentence by sentence."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from pathlib import PurePosixPath
from typing import NamedTuple

from brutus.core.documents import NoParse
from brutus.core.errors import InputError
from brutus.core.propositions import Argument, Proposition
from brutus.core.sentences import Sentence
from brutus.formats.files import read_lines, suffix_of
from brutus.formats.parses.alignment import spelling, with_view
from brutus.formats.parses.conll import locate_conll
from brutus.formats.parses.penn import Node, read_raw_trees, sentence_of
from brutus.formats.propbank.gold_conll import locate_gold_conll, sentence_id, split_id
from brutus.formats.propbank.pointers import Instance, read_propbank, resolve
from brutus.formats.treebank.files import list_with_suffix, or_raise, stem_of
from brutus.storage import File

TREE_SUFFIXES = (".mrg", ".tree", ".trees", ".parse", ".penn", ".ptb")
SKELETON_SUFFIXES = (".gold_skel", ".gold_conll")
DEPENDENCY_SUFFIXES = (".conllu", ".conll", ".conllx", ".tab", ".dp")
MARKUP = "CODE"


class Joined(NamedTuple):
    """A sentence with all that is known of it, auxiliaries' propositions included."""

    sentence: Sentence
    raw: Node | None  # with traces and function tags, where the source has them
    source: str
    line: int


class Skipped(NamedTuple):
    """A sentence that is left out though nothing is wrong with it."""

    reason: str


class Sources:
    """The files of one corpus."""

    def __init__(
        self, input: str, propbank: str | None = None, dependencies: str | None = None
    ) -> None:
        self.files = list_with_suffix(input, *TREE_SUFFIXES, *SKELETON_SUFFIXES)
        self._roles = _Roles(propbank) if propbank else None
        self._dependencies = _Dependencies(dependencies) if dependencies else None

    def read(self, file: File) -> Iterator[Joined | InputError | Skipped]:
        """One item for each sentence of the file, and one error if the rest is unreadable."""
        skeletons = suffix_of(file.uri) in SKELETON_SUFFIXES
        try:
            for item in self._read_skeletons(file) if skeletons else self._read_trees(file):
                if self._dependencies and isinstance(item, Joined):
                    item = self._dependencies.attach(item)
                yield item
        except InputError as error:
            if error.source != file.uri:
                raise
            yield error

    def _read_skeletons(self, file: File) -> Iterator[Joined | InputError]:
        for line, item in locate_gold_conll(read_lines(file), file.uri, auxiliaries=True):
            if isinstance(item, InputError):
                yield item
            elif item.tree is None:
                yield InputError(file.uri, line, "the sentence has no tree to convert")
            else:
                yield Joined(item, None, file.uri, line)

    def _read_trees(self, file: File) -> Iterator[Joined | InputError | Skipped]:
        document = stem_of(file.uri)
        for index, (line, raw) in enumerate(read_raw_trees(read_lines(file), file.uri)):
            if isinstance(raw, NoParse | InputError):
                yield raw if isinstance(raw, InputError) else Skipped("no parse")
                continue
            joined = Joined(sentence_of(raw, sentence_id(document, index)), raw, file.uri, line)
            if set(joined.sentence.tags or ()) == {MARKUP}:
                yield Skipped("only markup")
                continue
            item = self._roles.attach(joined) if self._roles else joined
            yield _without_markup(item) if isinstance(item, Joined) else item


def read_sources(
    input: str, propbank: str | None = None, dependencies: str | None = None
) -> Iterator[Joined | InputError | Skipped]:
    sources = Sources(input, propbank, dependencies)
    for file in sources.files:
        yield from sources.read(file)


class _Roles:
    """Skeletons or pointers, found by the name of the trees' file."""

    def __init__(self, uri: str) -> None:
        files = list_with_suffix(uri, *SKELETON_SUFFIXES, ".prop", ".txt")
        skeletons = [file for file in files if suffix_of(file.uri) in SKELETON_SUFFIXES]
        self._skeleton_files = {stem_of(file.uri): file for file in skeletons}
        self._pointer_files = tuple(
            file
            for file in files
            if file not in skeletons and stem_of(file.uri) not in self._skeleton_files
            if len(files) == 1 or "prop" in (stem_of(file.uri), suffix_of(file.uri)[1:])
        )
        self._skeletons: dict[str, list[tuple[int, Sentence | InputError]]] = {}

    def attach(self, joined: Joined) -> Joined | InputError:
        sentence = joined.sentence
        document, index = split_id(sentence.id)
        if document in self._skeleton_files:
            found = self._from_skeleton(self._skeleton_files[document], index, joined)
        elif document in (instances := _index_pointers(self._pointer_files)) and joined.raw:
            try:
                found = resolve(instances[document].get(index, ()), joined.raw)
            except InputError as error:
                return error
        else:
            return joined
        if isinstance(found, InputError):
            return found
        return joined._replace(sentence=sentence.with_propositions(found))

    def _from_skeleton(
        self, file: File, index: int, joined: Joined
    ) -> Sequence[Proposition] | InputError:
        if file.uri not in self._skeletons:
            located = locate_gold_conll(read_lines(file), file.uri, auxiliaries=True)
            self._skeletons = {file.uri: list(located)}
        for line, skeleton in self._skeletons[file.uri][index : index + 1]:
            if isinstance(skeleton, InputError):
                return skeleton
            if split_id(skeleton.id)[1] == index:
                mismatch = _length_mismatch(joined, skeleton, file.uri, line)
                return mismatch or skeleton.all_propositions
        return InputError(
            joined.source, joined.line, f"{file.uri} has no sentence {index} in place"
        )


class _Dependencies:
    """Dependency trees, found by their words or, for skeletons, by their place in a document."""

    def __init__(self, uri: str) -> None:
        self._uri = uri
        self._files = tuple(list_with_suffix(uri, *DEPENDENCY_SUFFIXES))

    def attach(self, joined: Joined) -> Joined | InputError | Skipped:
        sentence, views = joined.sentence, _index_dependencies(self._files)
        if any(sentence.words):
            if found := views.get(spelling(sentence.words)):
                return joined._replace(sentence=with_view(sentence, found[0]))
            return InputError(
                joined.source, joined.line, f"{self._uri} has no parse of these words"
            )
        document, index = split_id(sentence.id)
        path = PurePosixPath(document)
        name = f"{path.parent.parent.name}-{path.stem}"  # GENRE/00/NAME.xml is UD's GENRE-NAME
        if (name, 0) not in views:
            return Skipped("document not in the dependencies")
        if (name, index) not in views:
            return InputError(joined.source, joined.line, f"{self._uri} lacks this sentence")
        view, source, line = views[name, index]
        filled = replace(
            sentence, words=view.words, lemmas=view.lemmas, dependencies=view.dependencies
        )
        return _length_mismatch(joined, view, source, line) or joined._replace(sentence=filled)


# An executor keeps its last index, since each of its tasks needs the same one.
@lru_cache(maxsize=1)
def _index_pointers(files: tuple[File, ...]) -> dict[str, dict[int, list[Instance]]]:
    instances: dict[str, dict[int, list[Instance]]] = defaultdict(dict)
    for file in files:
        # Whose verb a bad line is cannot be known, so no sentence would be safe.
        for item in or_raise(read_propbank(read_lines(file), file.uri)):
            instances[stem_of(item.document)].setdefault(item.sentence, []).append(item)
    return instances


@lru_cache(maxsize=1)
def _index_dependencies(files: tuple[File, ...]) -> dict[object, tuple[Sentence, str, int]]:
    views: dict[object, tuple[Sentence, str, int]] = {}
    lengths: Counter[str] = Counter()
    for file in files:
        for line, view in locate_conll(read_lines(file), file.uri):
            if isinstance(view, InputError):
                raise view  # the places of the sentences after it would be wrong
            document = view.id.rpartition("-")[0]
            for key in (document, lengths[document]), spelling(view.words):
                views[key] = view, file.uri, line
            lengths[document] += 1
    return views


def _length_mismatch(joined: Joined, other: Sentence, source: str, line: int) -> InputError | None:
    here, there = len(joined.sentence.words), len(other.words)
    cause = f"the sentence has {here} tokens here, but {there} in {source}, line {line}"
    return None if here == there else InputError(joined.source, joined.line, cause)


def _without_markup(joined: Joined) -> Joined:
    tags: Sequence[str] = joined.sentence.tags or ()
    raw = joined.raw.without(MARKUP) if joined.raw and MARKUP in tags else None
    if raw is None:
        return joined
    moved = list(accumulate((tag != MARKUP for tag in tags), initial=0))

    def move(proposition: Proposition) -> Proposition:
        spans = (Argument(a.role, moved[a.start], moved[a.end]) for a in proposition.arguments)
        arguments = tuple(span for span in spans if span.start < span.end)
        return replace(proposition, verb=moved[proposition.verb], arguments=arguments)

    propositions = joined.sentence.propositions
    sentence = replace(
        sentence_of(raw, joined.sentence.id),
        propositions=propositions and tuple(map(move, propositions)),
        nonverbal=tuple(map(move, joined.sentence.nonverbal)),
    )
    return joined._replace(sentence=sentence, raw=raw)
