"""NewsML-G2 news items."""

import re

from brutus.formats.documents.archives.articles import Article
from brutus.formats.documents.archives.dates import iso_date
from brutus.formats.documents.archives.markup import Element, first
from brutus.formats.documents.archives.newsml import content_body

NOT_TEXT = re.compile(r"""(?i)class\s+qcode=["']\w+:(?:picture|graphic|video|audio)["']""")


def g2_article(item: Element) -> Article:
    renditions = map(content_body, item.iter("inlinexml", "inlinedata"))
    provider = ("provider name", "creditline", "provider @literal", "provider @qcode")
    return {
        "id": first(item, "@guid"),
        "date": iso_date(first(item, "firstcreated", "contentcreated", "versioncreated")),
        "headline": first(item, "headline", "hedline hl1", "itemmeta title", "head title"),
        "body": next(filter(None, renditions), []),
        "source": first(item, *provider),
        "byline": first(item, "contentmeta by", "byline", "creator name", "creator @literal"),
        "section": first(item, "subject name", "genre name"),
        "dateline": first(item, "dateline", "located name"),
        "slug": first(item, "slugline"),
    }
