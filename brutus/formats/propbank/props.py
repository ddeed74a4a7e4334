"""The CoNLL-2005 shared task's props format: a column of lemmas, then one column per verb."""

import re
from collections.abc import Iterable, Iterator, Sequence

from brutus.core.errors import InputError
from brutus.core.propositions import Argument, Proposition
from brutus.formats.parses.columns import RowError, read_blocks, read_brackets


def read_props(lines: Iterable[str], source: str) -> Iterator[tuple[Proposition, ...] | InputError]:
    """Each sentence's propositions. The format has no senses, so a roleset is `lemma.XX`."""
    for line, block in read_blocks(lines):
        try:
            yield _propositions([text.split() for text in block])
        except RowError as error:
            yield InputError(source, line + error.row, str(error))


def short_role(role: str) -> str:
    """`A0` for `ARG0`, and `R-AM-TMP` for `R-ARGM-TMP`."""
    return role.replace("ARG", "A", 1)


def _propositions(rows: Sequence[list[str]]) -> tuple[Proposition, ...]:
    verbs = [token for token, row in enumerate(rows) if row[0] != "-"]
    for token, row in enumerate(rows):
        if len(row) != len(verbs) + 1:
            cause = (
                f"found {len(row) - 1} columns of roles, but the sentence has {len(verbs)} verbs"
            )
            raise RowError(token, cause)
    _, *columns = zip(*rows, strict=True)
    return tuple(
        Proposition(verb, f"{rows[verb][0]}.XX", _arguments(cells))
        for verb, cells in zip(verbs, columns, strict=True)
    )


def _arguments(cells: Sequence[str]) -> tuple[Argument, ...]:
    return tuple(
        Argument(re.sub(r"^((?:[CR]-)*)A(?!RG)", r"\1ARG", span.role), span.start, span.end)
        for span in read_brackets(cells)
        if span.role not in ("V", "C-V")
    )
