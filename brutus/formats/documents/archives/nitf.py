"""NITF, as the wires send it and as the New York Times Annotated Corpus has it."""

from brutus.formats.documents.archives.articles import Article
from brutus.formats.documents.archives.dates import iso_date
from brutus.formats.documents.archives.markup import (
    Element,
    attribute,
    first,
    outermost,
    paragraphs,
)

# Where a story has one of these blocks, its other blocks are leads and corrections.
_BODY_CLASSES = ("full_text", "lead_paragraph", "online_lead_paragraph")
_LEAD = "LEAD:"


def nitf_article(nitf: Element) -> Article:
    meta = {
        (attribute(element, "name") or "").lower(): attribute(element, "content")
        for element in nitf.iter("meta")
    }
    dates = (
        "pubdata @date.publication",
        "date.issue @norm",
        "date.release @norm",
        "story.date @norm",
    )
    return meta | {
        "id": first(nitf, "doc-id @id-string"),
        "date": iso_date(first(nitf, *dates, "story.date")),
        "headline": first(nitf, "hedline hl1", "head title"),
        "body": nitf_body(nitf),
        "source": first(nitf, "pubdata @name", "distributor", "doc.copyright @holder"),
        "byline": first(nitf, "byline"),
        "section": first(nitf, "pubdata @position.section")
        or meta.get("online_sections")
        or meta.get("dsk")
        or first(nitf, "tobject.subject @tobject.subject.type"),
        "dateline": first(nitf, "dateline location", "dateline"),
        "abstract": first(nitf, "abstract"),
        "url": first(nitf, "pubdata @ex-ref"),
    }


def nitf_body(nitf: Element) -> list[str]:
    for block in list(nitf.iter("block")):
        if (attribute(block, "id") or attribute(block, "class") or "").lower() == "caption":
            block.clear(keep_tail=True)
    blocks = [((attribute(block, "class") or "").lower(), block) for block in nitf.iter("block")]
    classes = {name for name, _ in blocks}
    wanted = next((name for name in _BODY_CLASSES if name in classes), None)
    if wanted != "full_text" and not classes <= {*_BODY_CLASSES, "correction_text"}:
        wanted = None
    parts = [block for name, block in blocks if name == wanted] or nitf.iter("body.content")
    return _without_lead([text for part in outermost(parts) for text in paragraphs(part)])


def _without_lead(body: list[str]) -> list[str]:
    """Up to 1990 the Times began its full text with "LEAD:" and a copy of the first paragraphs."""
    if not body or not body[0].upper().startswith(_LEAD):
        return body
    body = list(filter(None, [body[0][len(_LEAD) :].strip(), *body[1:]]))
    copies = (at for at, text in enumerate(body) if at and text[:40] == body[0][:40])
    return body[next(copies, 0) :]
