"""CCGbank's PARG files: each sentence's word-word dependencies."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from brutus.ccg.indices import Reach
from brutus.core.errors import InputError

_OPENING = re.compile(r'<s\s+id="([^"]*)"\s*>\s*(\d+)', re.IGNORECASE)
_CLOSING = re.compile(r"<[\\/]s>", re.IGNORECASE)
_DEPENDENCY = re.compile(r"(\d+)\s+(\d+)\s+(\S+)\s+(\d+)\s+\S+\s+\S+(?:\s+(<X[BU]>))?")
_REACH = {None: Reach.LOCAL, "<XB>": Reach.BOUNDED, "<XU>": Reach.UNBOUNDED}


@dataclass(frozen=True, slots=True)
class Dependency:
    """The word `argument` fills a slot in the category of the word `functor`."""

    functor: int
    slot: int
    argument: int
    category: str
    reach: Reach


@dataclass(frozen=True, slots=True)
class PargSentence:
    id: str
    length: int
    dependencies: tuple[Dependency, ...]


def read_parg(lines: Iterable[str], source: str) -> Iterator[PargSentence | InputError]:
    """A bad block is one error, and the blocks after it are still read."""
    block: list[tuple[int, str]] = []
    for number, raw in enumerate(lines, 1):
        line = raw.strip().removeprefix("\ufeff")
        if block and (_OPENING.match(line) or _CLOSING.match(block[-1][1])):
            yield _sentence(block, source)
            block = []
        if line:
            block.append((number, line))
    if block:
        yield _sentence(block, source)


def _sentence(block: list[tuple[int, str]], source: str) -> PargSentence | InputError:
    if not (opening := _OPENING.fullmatch(block[0][1])):
        return InputError(source, block[0][0], 'expected a line like <s id="wsj_0001.1"> 17')
    if not _CLOSING.fullmatch(block[-1][1]):
        return InputError(source, block[-1][0], f"sentence {opening[1]} lacks its closing <\\s>")
    length, dependencies = int(opening[2]) + 1, []
    for number, line in block[1:-1]:
        found = _DEPENDENCY.fullmatch(line)
        if not found or max(int(found[1]), int(found[2])) >= length:
            fields = f"two word numbers below {length}, a category, a slot and two words"
            return InputError(source, number, f"expected {fields}")
        argument, functor, category, slot, mark = found.groups()
        dependency = Dependency(int(functor), int(slot), int(argument), category, _REACH[mark])
        dependencies.append(dependency)
    return PargSentence(opening[1], length, tuple(dependencies))
