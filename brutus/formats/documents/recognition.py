"""Which format a file is in, by its name and its first characters."""

import re

from brutus.core.errors import InputError
from brutus.core.settings.reading import InputFormat, ReadSettings
from brutus.formats.documents.fields import fold, text_columns
from brutus.formats.files import suffix_of

_BY_SUFFIX: dict[str, InputFormat] = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "tsv",
    ".parquet": "parquet",
    ".sgml": "sgml",
    ".sgm": "sgml",
    ".auto": "auto",
    ".mrg": "penn",
    ".ptb": "penn",
    ".conll": "conll",
    ".conllx": "conll",
    ".conllu": "conll",
}
_BY_OPENING: dict[InputFormat, str] = {
    "json": r'\s*(?:\[\s*(?:\{\s*["}]|\]\s*\Z)|\{[ \t\r]*\n\s+")',
    "jsonl": r'\s*\{\s*"',
    "candc-xml": r"\s*(?:<[?!][^<>]*>\s*)*<candc\b",
    "sgml": r"(?i)\s*(?:<[^<>]*>\s*)*?<DOC[\s>]",
    "auto": r"(?:\s*#.*)*+\s*(?:ID=\S+.*\s*)?\(<[TL] ",
    "penn": r"\s*(?:\d+\s\S+\s+(?:-?\d\S*\s+)+)?\((?:S1|ROOT|TOP)?\s*\([A-Z]+\s*\(",
    "conll": r"(?:\s*#.*)*+\s*(?:1(?:-2)?(?:\t[^\t\n]+){9}|[^\t\n]+\t\S+\t\d+\t\S+)\r?\n",
}
_TEXT_SUFFIX = re.compile(r"|\.te?xt|\.[^a-z].*|.*\s.*")  # "story.001" has no suffix to speak of
_OPENING_CHARACTERS = 4096


def named_format(source: str) -> InputFormat | None:
    return _BY_SUFFIX.get(suffix_of(source))


def recognise(source: str, head: str, settings: ReadSettings) -> InputFormat:
    named = named_format(source)
    if named and named not in ("json", "jsonl"):
        return named
    opening = head[:_OPENING_CHARACTERS]
    seen = next((form for form, start in _BY_OPENING.items() if re.match(start, opening)), None)
    if seen == "jsonl" and named != "jsonl":
        # Spark names JSON Lines `.json`. Read by lines, one bad line cannot hide the next.
        first_line, _, rest = head.lstrip().partition("\n")
        by_lines = first_line.rstrip().endswith("}") or rest.startswith("{")
        return "jsonl" if by_lines else "json"
    if named:
        return "json" if seen == "json" else named
    if seen:
        return seen
    first_line = opening.lstrip().partition("\n")[0]
    cells = [fold(cell).strip('"') for cell in re.split(r"[,;\t|]", first_line)]
    is_header = bool(settings.text_field) or (len(cells) > 1 and ", " not in first_line)
    if is_header and text_columns(settings).intersection(cells):
        return "tsv" if "\t" in first_line else "csv"
    if _TEXT_SUFFIX.fullmatch(suffix_of(source)):
        return "text"
    raise InputError(
        source, None, "its format is unknown; pass --input-format, or move it out of the input"
    )
