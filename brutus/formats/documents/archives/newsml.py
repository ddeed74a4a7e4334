"""NewsML 1, as AFP, Reuters and the press release wires send it."""

import re

from brutus.formats.documents.archives.articles import Article
from brutus.formats.documents.archives.dates import iso_date
from brutus.formats.documents.archives.markup import Element, attribute, first, paragraphs
from brutus.formats.documents.archives.nitf import nitf_body

_OTHER_ROLES = re.compile(
    "abstract|audio|caption|contact|credit|graphic|headline|image|logo|photo|picture|quicklook"
    "|style|summary|teaser|thumbnail|title|video",
    re.IGNORECASE,
)


def newsml_article(item: Element) -> Article:
    return {
        "id": first(item, "publicidentifier", "newsitemid"),
        "date": iso_date(first(item, "firstcreated", "dateid", "thisrevisioncreated")),
        "headline": first(item, "headline", "hedline hl1"),
        "body": _body(item),
        "source": first(
            item, "provider party @formalname", "source party @formalname", "providerid"
        ),
        "byline": first(item, "byline", "creator party @formalname"),
        "section": first(item, "genre @formalname", "subjectcode subject @formalname"),
        "dateline": first(item, "dateline"),
        "slug": first(item, "slugline"),
    }


def content_body(content: Element) -> list[str]:
    """The paragraphs of an element that holds NITF, XHTML, escaped HTML or plain text."""
    is_nitf = next(content.iter("body.head", "body.content"), None) is not None
    return nitf_body(content) if is_nitf else paragraphs(content)


def _body(component: Element) -> list[str]:
    """The text of the story's components, without captions or a second rendition."""
    role = component.find("role")
    if role is not None and _OTHER_ROLES.search(attribute(role, "formalname") or ""):
        return []
    parts: dict[tuple[str, ...], None] = {}
    for child in component:
        if child.tag == "newscomponent":
            parts[tuple(_body(child))] = None
        elif child.tag == "contentitem" and _is_text(child):
            parts |= {tuple(content_body(data)): None for data in child.iterchildren("datacontent")}
    texts = list(filter(None, parts))
    if (attribute(component, "equivalentslist") or "").lower() == "yes":
        del texts[1:]
    return [paragraph for text in texts for paragraph in text]


def _is_text(content: Element) -> bool:
    media = first(content, "mediatype @formalname", "mimetype @formalname") or "text"
    return bool(re.search("text|xml|html|complexdata", media, re.IGNORECASE))
