"""Which format a file is in, by its first bytes and its name."""

import codecs
import re
from typing import Literal

from brutus.core.errors import InputError
from brutus.core.settings.reading import InputFormat, ReadSettings
from brutus.formats.documents.fields import fold, text_columns
from brutus.formats.files import suffix_of
from brutus.text.wordlists import word_set

Container = Literal["zip", "tar", "warc", "parquet", "rtf", "mhtml"]

NEXIS_START = (
    r"^[^\S\n]{0,80}(?:(?:FOCUS - )?\d[\d,]{0,8} of \d[\d,]{0,8} DOCUMENTS?"
    r"|Dokument \d{1,6} von \d{1,6}|Document \d{1,6} de \d{1,6})[^\S\n]{0,20}$"
)
FACTIVA_DATE = r"\n[^\S\n]*+PD(?P<gap>\s++)(?=[^\n]{0,25}\b[12]\d{3}\b)"
FACTIVA_WORD_COUNT = (
    r"\n[^\S\n]*+\d(?:[\d,.]|[ \u202f](?=\d))*+ (?:words|mots|wörter|palabras|parole)[^\S\n]*+$"
    r"(?=\s++[^\n]{0,25}\b[12]\d{3}\b)"
)

_BOM = rb"(?:\xef\xbb\xbf)?"
_CONTAINERS = re.compile(
    rb"(?P<zip>PK\x03\x04|PK\x05\x06)|(?P<tar>.{257}ustar(?:  )?\0)|(?P<parquet>PAR1)"
    rb"|%s\s{0,99}(?:(?P<warc>(?i:WARC)/\d\.\d)|(?P<rtf>\{\\rtf))"
    rb"|%s(?P<mhtml>(?:[\w-]+:[^\n]*+\n(?:[ \t][^\n]*+\n)*+){0,12}?"
    rb"(?i:content-type: multipart/related))" % (_BOM, _BOM),
    re.DOTALL,
)
_TO_TEXT = "extract its text first"
_REFUSED = {
    _BOM + rb"\s{0,99}%PDF-": f"PDF; export the articles in another format, or {_TO_TEXT}",
    rb"\xd0\xcf\x11\xe0": "DOC, XLS or encrypted Office files; save it as DOCX or XLSX",
    rb"\x1f[\x9d\x1e]": "Unix compress (.Z, or TREC's .z); unpack it with gzip -dc < FILE",
    rb"7z\xbc\xaf": "7-Zip archives; unpack it, or make a zip or tar",
    rb"Rar!\x1a": "RAR archives; unpack it, or make a zip or tar",
    rb"\x04\x22\x4d\x18": "LZ4; unpack it, or use gzip, bzip2, xz or zstd",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|\0\0\0\x0cjP|AT&TFORM": f"images; {_TO_TEXT}",
    rb"%!PS": f"PostScript; {_TO_TEXT}",
    rb"SQLite format 3": "SQLite databases; export the table as CSV",
    rb"Obj\x01|ORC[\0-\x1f]|ARROW1": "Avro, ORC or Feather; write the table as Parquet",
    rb"filedesc://": "ARC crawls; convert it with warcio recompress",
    rb"bplist0": "Safari's web archives; save the page as HTML",
    _BOM + rb"\s{0,99}TY  - [A-Z]+\s": "RIS citations; export the full text",
}
_REFUSED_MAGIC = re.compile(b"|".join(b"(%s)" % magic for magic in _REFUSED))
_REFUSED_XML = {
    "alto": "ALTO, the XML of scanned pages",
    "mets": "METS, the XML that lists scanned pages",
    "pcgts": "PAGE, the XML of scanned pages",
    **dict.fromkeys(["tei", "tei.2", "teicorpus"], "TEI"),
    **dict.fromkeys(["rss", "feed", "rdf"], "RSS or Atom feeds"),
    "mediawiki": "MediaWiki dumps",
}
_BY_SUFFIX: dict[str, InputFormat] = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "tsv",
    ".sgml": "sgml",
    ".sgm": "sgml",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".auto": "auto",
    ".mrg": "penn",
    ".ptb": "penn",
    ".conll": "conll",
    ".conllx": "conll",
    ".conllu": "conll",
}
_BY_OPENING: dict[InputFormat, str] = {
    "json": r'\s*(?:\[\s*(?:\{\s*["}]|\]\s*\Z)|\{[ \t\r]*\n\s*")',
    "jsonl": r'\s*\{\s*"',
    "auto": r"(?:\s*#.*)*+\s*(?:ID=\S+.*\s*)?\(<[TL] ",
    "penn": r"\s*(?:\d+\s\S+\s+(?:-?\d\S*\s+)+)?\((?:S1|ROOT|TOP)?\s*\([A-Z]+\s*\(",
    "conll": r"(?:\s*#.*)*+\s*(?:1(?:-2)?(?:\t[^\t\n]+){9}|[^\t\n]+\t\S+\t\d+\t\S+)\r?\n",
}
_ROOT = re.compile(
    r"(?:\s++|<\?.*?>|<!--.*?-->|<![^<>\[]*+(?:\[.*?\]\s*)?>)*+<(?:\w+:)?([A-Za-z][\w.-]*+)[\s/>]",
    re.DOTALL,
)
_SGML = re.compile(r"\s*(?:<[^<>]*>\s*)*?<(?:DOC|REUTERS)[\s>]", re.IGNORECASE)
_WIRE_ITEM = re.compile(r"<(?:\w+:)?(?:nitf|newsitem|newsml|newsmessage)[\s>]", re.IGNORECASE)
_PAGE_ROOTS = word_set("html head body base meta link title script style")
_PAGE_START = re.compile(r"<!doctype html|<html\b[^<>]*>\s*<(?:head|body)", re.IGNORECASE)
_PROSE_TAGS = word_set(
    """a article b blockquote br center div em figure font h1 h2 h3 h4 header i img main p pre
    section span strong table u ul"""
)
_ENCODING = re.compile(
    rb"""\s*<\?xml[^<>]*?encoding\s*=\s*["']([\w.:-]+)"""
    rb"""|(?=\s*<).*?<meta[^<>]*?charset\s*=\s*["']?([\w.:-]+)""",
    re.IGNORECASE | re.DOTALL,
)
_LINE = r"\n[^\S\n]*+"
# A word that is quick to look for, and then the lines that must all be there.
_EXPORTS: list[tuple[InputFormat, str, list[str]]] = [
    ("nexis", "ument", [NEXIS_START]),
    (
        "nexis",
        "body",
        [rf"{_LINE}Body\s*?$", rf"{_LINE}(?:Length:\s\d|Load-Date:|End of Document)"],
    ),
    ("nexis", "load-date:", [rf"{_LINE}Load-Date:", rf"{_LINE}End of Document"]),
    ("nexis", "job number:", [rf"{_LINE}Job Number:", rf"{_LINE}(?:Client/Matter:|Documents? \()"]),
    (
        "proquest",
        "_" * 50,
        [rf"{_LINE}(?:Full text:|Publication title:|Report Information from ProQ)"],
    ),
    ("proquest", "proquest document id:", [rf"{_LINE}Full text:", rf"{_LINE}Title: "]),
    ("factiva", "pd", [FACTIVA_DATE, rf"{_LINE}(?:HD|LP)\s", rf"{_LINE}(?:SN|WC|AN)\s"]),
    ("factiva", "", [FACTIVA_WORD_COUNT, rf"{_LINE}(?:Do[ck]umento? \w{{20,30}}|English)\s*?$"]),
]
_TEXT_SUFFIX = re.compile(r"|\.te?xt|\.[^a-z].*|.*\s.*")  # "story.001" has no suffix to speak of
_OPENING_CHARACTERS = 4096


def container_of(source: str, head: bytes) -> Container | None:
    """The format of a file that is not read as characters."""
    if magic := _CONTAINERS.match(head):
        return magic.lastgroup  # type: ignore[return-value]
    if cause := refusal(head):
        raise InputError(source, None, cause)
    suffix = suffix_of(source)
    if suffix in (".tar", ".tgz") and b"\0" in head[:512]:  # old tars have no magic number
        return "tar"
    return "parquet" if suffix == ".parquet" else None


def refusal(head: bytes) -> str | None:
    """Why a file of a known binary format is not read."""
    magic = _REFUSED_MAGIC.match(head)
    return magic and f"Brutus does not read {list(_REFUSED.values())[(magic.lastindex or 1) - 1]}"


def declared_encoding(head: bytes) -> str | None:
    """The encoding that a byte order mark, or XML or HTML, names."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    found = _ENCODING.match(head)
    return found and codec_named((found[1] or found[2]).decode())


def codec_named(label: str) -> str | None:
    """As in a browser, Latin-1 means Windows-1252, and a label such as UTF-16 is not believed."""
    try:
        name = codecs.lookup(label).name
        if b"<a>\\u+".decode(name) != "<a>\\u+":
            return None
    except LookupError, ValueError:
        return None
    return "cp1252" if name in ("iso8859-1", "ascii") else name


def recognise(source: str, head: str, settings: ReadSettings) -> InputFormat:
    """Markup is known by its content alone. For the rest, a suffix comes first."""
    suffix = suffix_of(source)
    named = _BY_SUFFIX.get(suffix)
    if markup := _markup_format(source, head, named):
        return markup
    if named and named not in ("json", "jsonl", "html"):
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
    if export := export_format(head, source):
        return export
    if _TEXT_SUFFIX.fullmatch(suffix):
        return "text"
    raise InputError(
        source, None, "its format is unknown; pass --input-format, or move it out of the input"
    )


def export_format(head: str, source: str) -> InputFormat | None:
    """The database whose export this text is."""
    head = f"\n{head}"
    lower = head.lower()
    for form, word, lines in _EXPORTS:
        if word in lower and all(re.search(f"(?im){line}", head) for line in lines):
            return form
    if "\nproquest document id:" in lower:
        raise InputError(source, None, "of ProQuest's formats only text is read; export it as text")
    return None


def is_classic_nexis(head: str) -> bool:
    return bool(re.search(f"(?im){NEXIS_START}|^Download Request:", head))


def is_html(head: str) -> bool:
    root = _ROOT.match(head)
    return bool(root and root[1].lower() in _PAGE_ROOTS) or bool(_PAGE_START.search(head[:1024]))


def _markup_format(source: str, head: str, named: InputFormat | None) -> InputFormat | None:
    if not (root := _ROOT.match(head)):
        # A page may be saved with its HTTP headers, but a table's cell may hold a page too.
        is_field = named or head.lstrip()[:1] in "[{" or '"<' in head[:1024]
        return "html" if not is_field and is_html(head) else None
    name = root[1].lower()
    if name == "candc":
        return "candc-xml"
    if name in _PAGE_ROOTS:
        return "html"
    if _SGML.match(head[:_OPENING_CHARACTERS]):
        return "sgml"
    if _WIRE_ITEM.search(head):
        return "newsml"
    if is_html(head):
        return "html"
    if name in _REFUSED_XML:
        raise InputError(source, None, f"Brutus does not read {_REFUSED_XML[name]}; {_TO_TEXT}")
    # Text may begin with a paragraph tag, which the splitter drops, or with a ticker like <IBM>.
    has_elements = "</" in head or "/>" in head or head.lstrip()[1] in "?!"
    if name in _PROSE_TAGS or not has_elements or named == "sgml":
        return None
    cause = f"this is XML with the root <{root[1][:40]}>, and not NITF, NewsML or RCV1"
    raise InputError(source, None, f"{cause}; convert it to JSON Lines or CSV")
