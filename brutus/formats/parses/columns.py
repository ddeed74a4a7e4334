"""What the CoNLL family of formats shares: a row per word, and a blank line after a sentence."""

from collections.abc import Iterable, Iterator, Sequence

from brutus.core.propositions import Argument


class RowError(ValueError):
    """What is wrong at one row of a sentence. Rows count from 0."""

    def __init__(self, row: int, cause: str) -> None:
        super().__init__(cause)
        self.row = row


def read_blocks(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Each run of lines that are not blank, with the number of its first line."""
    block: list[str] = []
    number = 0
    for number, line in enumerate(lines, 1):
        if text := line.lstrip("\ufeff").strip(" \t\r\n"):
            block.append(text)
        elif block:
            yield number - len(block), block
            block = []
    if block:
        yield number + 1 - len(block), block


def read_brackets(cells: Sequence[str]) -> list[Argument]:
    """The outermost spans of a column of `(ARG0*`, `*` and `*)`, from left to right."""
    spans: list[Argument] = []
    depth = start = 0
    role = ""
    for row, cell in enumerate(cells):
        if cell == "*":
            continue
        opened, closed = split_bracket_cell(row, cell)
        if opened and not depth:
            role, start = opened[0], row
        depth += len(opened) - closed
        if depth < 0:
            raise RowError(row, f"{cell!r} closes an argument that was never opened")
        if closed and not depth:
            spans.append(Argument(role, start, row + 1))
    if depth:
        raise RowError(start, f"the argument {role} is never closed; end it with '*)'")
    return spans


def split_bracket_cell(row: int, cell: str) -> tuple[list[str], int]:
    """The labels that a cell such as `(S(NP*)` opens, and how many brackets it closes."""
    before, star, after = cell.partition("*")
    stray, *labels = before.split("(")
    if not star or stray or after.strip(")") or not all(labels):
        raise RowError(row, f"{cell[:40]!r} is not a bracket cell like '(NP*', '*' or '*)'")
    return labels, len(after)


def format_brackets(spans: Iterable[Argument], length: int) -> list[str]:
    """The column for spans that do not overlap."""
    cells = ["*"] * length
    for span in spans:
        cells[span.start] = f"({span.role}{cells[span.start]}"
        cells[span.end - 1] += ")"
    return cells
