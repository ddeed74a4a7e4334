"""The stories of the Reuters corpora RCV1 and RCV2."""

from brutus.formats.documents.archives.articles import Article
from brutus.formats.documents.archives.dates import iso_date
from brutus.formats.documents.archives.markup import Element, attribute, first, paragraphs


def rcv1_article(item: Element) -> Article:
    about = {attribute(dc, "element"): attribute(dc, "value") for dc in item.iter("dc")}
    codes = {  # "bip:topics:1.0" gives `topics`
        name.lower().split(":")[1]: ",".join(attribute(code, "code") or "" for code in group)
        for group in item.iter("codes")
        if ":" in (name := attribute(group, "class") or "")
    }
    return codes | {
        "id": attribute(item, "itemid"),
        "date": iso_date(attribute(item, "date") or about.get("dc.date.published")),
        "headline": first(item, "headline", "title"),
        "body": [paragraph for text in item.iterchildren("text") for paragraph in paragraphs(text)],
        "source": about.get("dc.source") or "Reuters",
        "byline": first(item, "byline"),
        "section": codes.get("topics"),
        "dateline": first(item, "dateline"),
    }
