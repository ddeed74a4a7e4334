"""The news items of an XML file, however many it holds and whatever is wrapped round them."""

import re
from collections.abc import Iterable, Iterator

from brutus.core.errors import InputError
from brutus.core.settings.reading import ReadSettings
from brutus.formats.documents.archives.articles import Article, pending_article
from brutus.formats.documents.archives.markup import attribute, parse_xml
from brutus.formats.documents.archives.newsml import newsml_article
from brutus.formats.documents.archives.newsml_g2 import NOT_TEXT, g2_article
from brutus.formats.documents.archives.nitf import nitf_article
from brutus.formats.documents.archives.rcv1 import rcv1_article
from brutus.formats.documents.entries import Cut, Pending, Scanner, cut_entries

_ITEM = r"(?:\w{1,20}:)?(?i:nitf|newsitem)"
_ITEM_START = re.compile(rf"<{_ITEM}[\s>]")
_MARKS = re.compile(rf"<(?:{_ITEM}[\s>]|/{_ITEM}\s{{0,9}}>|!--|!\[CDATA\[)")
_VERBATIM_ENDS = {"<!--": re.compile("-->"), "<![CDATA[": re.compile(r"\]\]>")}


class _Items(Scanner):
    """Cuts out each `newsItem`, and each `nitf` that is not inside one."""

    def __init__(self) -> None:
        super().__init__(_MARKS)
        self.in_news_item = False

    def see(self, mark: str) -> Cut | None:
        if self.marks is not _MARKS or mark in _VERBATIM_ENDS:
            self.marks = _VERBATIM_ENDS.get(mark, _MARKS)
            return None
        closes = mark[1] == "/"
        if "newsitem" in mark.lower():
            self.in_news_item = not closes
        elif self.in_news_item:
            return None
        return Cut.AFTER if closes else Cut.BEFORE


def find_wire(chunks: Iterable[str], source: str, settings: ReadSettings) -> Iterator[Pending]:
    found = False
    for raw in cut_entries(chunks, _Items()):
        if _ITEM_START.match(raw.text) or raw.size > len(raw.text):
            found = True
            if not NOT_TEXT.search(raw.text):
                yield pending_article(raw, _read, source, settings)
    if not found:
        cause = "this XML holds no NITF, NewsML or RCV1 item; move it out of the input"
        raise InputError(source, None, cause)


def _read(markup: str) -> Article:
    item = parse_xml(markup)
    if item.tag == "nitf":
        return nitf_article(item)
    children = {child.tag for child in item}
    if attribute(item, "itemid") or "text" in children:
        return rcv1_article(item)
    if children & {"identification", "newscomponent"}:
        return newsml_article(item)
    return g2_article(item)
