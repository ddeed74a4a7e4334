"""An outside parser's output as a collection, in which each sentence is a document."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from brutus.core.documents import Document, Entry, NoParse
from brutus.core.errors import InputError
from brutus.core.sentences import Sentence
from brutus.core.settings.reading import MAX_DOCUMENT_BYTES, MAX_NESTING, ReadSettings
from brutus.core.trees import Tree
from brutus.formats.documents.entries import TOO_DEEP, TOO_LARGE, BadEntryError, Pending, lines
from brutus.formats.documents.fields import checked, default_id
from brutus.formats.parses.auto import Block, Read, read_block, split_auto
from brutus.formats.parses.candc_xml import read_candc_xml_entries
from brutus.formats.parses.companions import ViewFile
from brutus.formats.parses.conll import locate_conll
from brutus.formats.parses.penn import locate_penn

Locator = Callable[[Iterable[str], str], Iterator[tuple[int, Read]]]

_LOCATORS: dict[str, Locator] = {
    "candc-xml": read_candc_xml_entries,
    "penn": locate_penn,
    "conll": locate_conll,
}

_LONG_LINE = "\0"  # stands in for a line that is over the limit
_BYTES_PER_WORD = 80  # as in AUTO, for sentences whose own size is not known


def find_parses(
    chunks: Iterable[str], source: str, settings: ReadSettings, form: str, views: Sequence[ViewFile]
) -> Iterator[Pending]:
    located: Iterator[tuple[int, Read]]
    if form == "auto":
        blocks = split_auto(f.text if f.size == len(f.text) else _LONG_LINE for f in lines(chunks))
        if not views:
            for block in blocks:
                size = len(block.header) + len(block.derivation)
                yield Pending(block.line, size, partial(_decode_block, block, source, settings))
            return
        located = ((block.line, _read_block(block, source)) for block in blocks)
    else:
        located = _bounded(_LOCATORS[form], chunks, source)
    # Views are matched in order, so here a share cannot skip the sentences before it.
    for line, read in located:
        for view in views:
            read = view.attach(read) if isinstance(read, Sentence) else _passed(view, read)
        size = _BYTES_PER_WORD * len(read.words) if isinstance(read, Sentence) else 0
        yield Pending(line, size, partial(_entry, read, line, source, settings))


def view_of(form: str, chunks: Iterable[str], source: str) -> ViewFile:
    return ViewFile(_bounded(_LOCATORS[form], chunks, source), source)


def _bounded(locate: Locator, chunks: Iterable[str], source: str) -> Iterator[tuple[int, Read]]:
    """What `locate` finds, up to a sentence that is over the limit."""
    unanswered = 0

    def counted() -> Iterator[str]:
        nonlocal unanswered
        for raw in lines(chunks):
            unanswered += raw.size + 1
            if unanswered > MAX_DOCUMENT_BYTES:
                raise InputError(source, raw.line, f"{TOO_LARGE}; nothing after it was read")
            yield raw.text + "\n"

    for found in locate(counted(), source):
        unanswered = 0
        yield found


def _passed(view: ViewFile, read: Read) -> Read:
    view.skip()
    return read


def _read_block(block: Block, source: str) -> Read:
    if block.derivation == _LONG_LINE:
        return InputError(source, block.line, TOO_LARGE)
    return read_block(block, source, 0)


def _decode_block(block: Block, source: str, settings: ReadSettings, index: int) -> Entry:
    return _entry(_read_block(block, source), block.line, source, settings, index)


def _entry(read: Read, line: int, source: str, settings: ReadSettings, index: int) -> Entry:
    if isinstance(read, NoParse):
        return NoParse(source, index, line)
    if isinstance(read, InputError):
        raise BadEntryError(read.cause if read.source == source else str(read))
    if _too_deep(read.derivation) or _too_deep(read.tree):
        raise BadEntryError(TOO_DEEP)
    sentence = replace(read, propositions=None) if read.propositions else read
    id, meta = read.id or default_id(source, index), dict.fromkeys(settings.keep)
    text = " ".join(read.words)
    return checked(Document(source, index, id, text, meta=meta, sentence=sentence, line=line))


def _too_deep(tree: Tree | None) -> bool:
    if tree is None or len(tree.arities) <= MAX_NESTING:
        return False
    heights: list[int] = []
    for children in tree.children():
        heights.append(1 + max((heights[child] for child in children), default=0))
    return heights[-1] > MAX_NESTING
