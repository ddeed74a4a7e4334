"""XML and HTML as trees with lower-case tags, and the paragraphs in them."""

import html
import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from html.entities import html5

from lxml import etree

from brutus.formats.documents.archives.articles import one_line, paragraphs_of
from brutus.formats.documents.entries import BadEntryError
from brutus.formats.documents.fields import encoded
from brutus.text.wordlists import word_set

type Element = etree._Element

_MAX_TAGS = 2_000_000  # a tree takes about 200 bytes for each
_NAME_OR_VALUE = r"""[\s/]*+(?:=\s*+(?:"[^"]*+"|'[^']*+')|[^\s/>][^\s/>=]*+)"""
_FEW_ATTRIBUTES = re.compile(
    r"(?:[^<]++|<!--.*?(?:-->|\Z)|<script\b[^>]{0,999}+>.*?(?:</script|\Z)|<(?![a-z])"
    rf"|<(?:{_NAME_OR_VALUE}){{1,1001}}+[\s/]*+(?:>|\Z))*+",
    re.IGNORECASE | re.DOTALL,
)
_AMPERSAND = re.compile(
    r"&(?!(?:amp|lt|gt|quot|apos);)(?:#([0-9]{1,7});|#[xX]([0-9a-fA-F]{1,6});|(\w{1,32};))?"
)
_VERBATIM = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z))", re.DOTALL)
_CONTROLS = bytes(code for code in range(32) if chr(code) not in "\t\n\r")
_ESCAPED_HTML = re.compile(r"</?(?:p|br|div|html)\b[^<>]*>", re.IGNORECASE)
# NITF's and HTML's, and then those of trafilatura's output.
_BLOCKS = word_set(
    """address article block blockquote body bq caption center dd div dl dt h1 h2 h3 h4 h5 h6 hl1
    hl2 hr li ol p pre section table td th tr ul cell head item list quote row"""
)
_LINE_BREAKS = ("br", "lb")
_NOT_PROSE = word_set(
    "aside copyrite figure footer head header media nav noscript note script style title"
)
_PARAGRAPH, _LINE = "\N{PARAGRAPH SEPARATOR}", "\N{LINE SEPARATOR}"
_BLOCK_END = re.compile(rf"{_PARAGRAPH}|{_LINE}[ \t\n\xa0]*+{_LINE}")


def parse_xml(markup: str) -> Element:
    """One element, cut out of its file. With no DTD before it, no entity can be expanded."""
    if "&" in markup:
        parts = _VERBATIM.split(markup)
        parts[::2] = [_AMPERSAND.sub(_character, part) for part in parts[::2]]
        markup = "".join(parts)
    # `recover` lets a namespace prefix be declared outside the element. Other errors are fatal.
    options = {"resolve_entities": False, "no_network": True, "recover": True}
    root = _parse(markup, etree.XMLParser(remove_comments=True, remove_pis=True, **options), "XML")
    for element in root.iter(etree.Element):
        if (name := _local_name(element.tag)) != element.tag:
            element.tag = name
    return root


def parse_html(markup: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    return _parse(markup, parser, "HTML")


def check_size(markup: str, most_tags: int) -> None:
    """libxml2's time grows with the square of one tag's attributes, and nothing can stop it."""
    if markup.count("<") > most_tags:
        raise BadEntryError(f"the markup is over the limit of {most_tags:,} tags; split it")
    if not _FEW_ATTRIBUTES.fullmatch(markup):
        raise BadEntryError("a tag is over the limit of 500 attributes; correct or remove it")


def paragraphs(root: Element, skipped: Collection[str] = _NOT_PROSE) -> list[str]:
    """The text as a reader sees it. HTML that is escaped inside XML is read as HTML."""
    if not len(root) and _ESCAPED_HTML.search(root.text or ""):
        root = parse_html(root.text or "")
    blocks = _BLOCK_END.split("".join(_pieces(root, skipped)))
    return [
        "\n".join(filter(None, map(one_line, paragraph.split(_LINE))))
        for block in blocks
        if block and not block.isspace()
        for paragraph in paragraphs_of(block)
    ]


def first(root: Element, *paths: str) -> str | None:
    """The first text that any path leads to. `a b` is a `b` within an `a`; `a @c`, an attribute."""
    for path in paths:
        tags, _, name = path.partition("@")
        for element in _within(root, tags.split()):
            value = attribute(element, name) if name else " ".join(paragraphs(element))
            if value and (value := one_line(value)):
                return value
    return None


def outermost(elements: Iterable[Element]) -> list[Element]:
    """Those that are not inside another of them."""
    found = dict.fromkeys(elements)
    return [element for element in found if found.keys().isdisjoint(element.iterancestors())]


def attribute(element: Element, name: str) -> str | None:
    return next((value for key, value in element.items() if key.lower() == name), None)


def _within(root: Element, tags: list[str]) -> Iterator[Element]:
    if not tags:
        yield root
    for element in root.iterdescendants(tags[0]) if tags else ():
        yield from _within(element, tags[1:])


def _pieces(root: Element, skipped: Collection[str]) -> Iterator[str]:
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag = element.tag
        if tag in _BLOCKS:
            yield _PARAGRAPH
        if event == "end":
            if element is not root:
                yield element.tail or ""
        elif tag in skipped and element is not root:
            walk.skip_subtree()
        elif tag in _LINE_BREAKS:
            yield _LINE + (element.text or "")
        else:
            yield " " * (tag == "byttl") + (element.text or "")


def _parse(markup: str, parser: etree.XMLParser, language: str) -> Element:
    check_size(markup, _MAX_TAGS)
    try:
        root = etree.fromstring(encoded(markup).translate(None, _CONTROLS), parser)
        errors = [error.message for error in parser.error_log.filter_from_fatals()]
    except etree.XMLSyntaxError as error:
        root, errors = None, [error.msg]
    if errors:
        cause = errors[0].strip()[:200]
        if "depth" in cause:
            raise BadEntryError("the nesting is deeper than the limit of 256; flatten the document")
        raise BadEntryError(
            f"the {language} is truncated or broken ({cause}); correct or remove it"
        )
    return etree.Element("html") if root is None else root


@lru_cache(1024)
def _local_name(tag: str) -> str:
    name = re.split("[}:]", tag)[-1].lower()
    return name if re.fullmatch(r"[a-z][a-z0-9._-]*", name) else "other"


def _character(reference: re.Match[str]) -> str:
    """What feeds get wrong: HTML's entities, control characters, and a bare ampersand."""
    decimal, hexadecimal, name = reference.groups()
    if decimal or hexadecimal:
        code = int(decimal) if decimal else int(hexadecimal, 16)
        characters = html.unescape(f"&#{code};")
    elif name:
        if not (characters := html5.get(name) or html5.get(name.lower(), "")):
            raise BadEntryError(f"the entity &{name} is not a standard one; write out its text")
    else:
        characters = "&"
    return html.escape(characters)
