"""The paragraphs of a Word document."""

from collections.abc import Iterable, Iterator

from lxml import etree

from brutus.core.errors import InputError

_MAX_PARAGRAPH_BYTES = 2**23  # of XML, which takes up to 30 times as much in memory
_NAMESPACES = (
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "http://purl.oclc.org/ooxml/wordprocessingml/main",  # "Strict Open XML"
)


def _tags(**characters: str) -> dict[str, str]:
    return {
        f"{{{space}}}{name}": text for space in _NAMESPACES for name, text in characters.items()
    }


_PARAGRAPH = tuple(_tags(p=""))
_IN_PARAGRAPH = _tags(t="", br="\n", cr="\n", tab="\t", noBreakHyphen="-")


def docx_text(chunks: Iterable[bytes], source: str) -> Iterator[str]:
    """`word/document.xml` as text with a blank line after each paragraph, less its text boxes."""
    parser = etree.XMLPullParser(tag=_PARAGRAPH, resolve_entities=False, no_network=True)
    unfinished = 0
    try:
        for chunk in chunks:
            parser.feed(chunk)
            texts = [text for _, element in parser.read_events() if (text := _take(element))]
            unfinished = 0 if texts else unfinished + len(chunk)
            if unfinished > _MAX_PARAGRAPH_BYTES:
                raise InputError(source, None, "a paragraph is over the limit of 8 MB; split it")
            yield "".join(f"{text}\n\n" for text in texts)
        parser.close()
    except etree.XMLSyntaxError as error:
        cause = f"the DOCX file is damaged ({error.msg}); save or download it again"
        raise InputError(source, None, cause) from error


def _take(paragraph: etree._Element) -> str:
    """A paragraph's text. It and all before it leave the tree, so memory does not grow."""
    parts = paragraph.iter(*_IN_PARAGRAPH)
    text = "".join([_IN_PARAGRAPH[part.tag] or part.text or "" for part in parts])
    paragraph.clear()
    inside_root = [paragraph, *paragraph.iterancestors()][:-1]
    if any(element.tag in _PARAGRAPH for element in inside_root[1:]):
        return ""
    for element in inside_root:
        while element.getprevious() is not None:
            del element.getparent()[0]
    return text.strip()
