"""HTML: a web page, whose article trafilatura finds, or a database's export of many articles."""

import email
import re
import warnings
from configparser import ConfigParser
from copy import deepcopy
from email.message import Message
from functools import cache
from typing import Any

from brutus.formats.documents.archives.articles import Article
from brutus.formats.documents.archives.dates import iso_date
from brutus.formats.documents.archives.markup import check_size, paragraphs, parse_html
from brutus.formats.documents.entries import BadEntryError, UnreadEntryError
from brutus.formats.documents.recognition import codec_named, declared_encoding

BYTES_PER_TEXT_BYTE = 10  # a page takes as long as plain text of a tenth its size

_SHORT_ARTICLE = 250  # characters
_MAX_PAGE_TAGS = 100_000  # news pages have a few thousand
_EXPORT = re.compile(
    r"\d of [\d,]+ documents?\s*<|>\s*(?:end of document|do[ck]umento? \w{5,32})\s*<"
    r"|dokument \d+ von|document \d+ de|proquest document id:"
)
_FACTIVA_HEADLINE = (
    '//div[starts-with(@class, "article ")]/div/*[substring(@class, 3) = "Headline"]'
)
# A date that the page states. The extensive search takes any date in it, such as a copyright year.
_DATE_SEARCH = {"extensive_search": False, "original_date": True, "max_date": "2999-12-31"}


def may_be_export(markup: str) -> bool:
    return bool(_EXPORT.search(markup.lower()))


def export_text(markup: str) -> str:
    """All of the page's text, with a blank line after each paragraph and table cell."""
    page = parse_html(markup)
    for headline in page.xpath(_FACTIVA_HEADLINE):
        code = page.makeelement("p")
        code.text = "HD"
        headline.addprevious(code)
    return "\n\n".join(paragraphs(page)) + "\n"


def page_markup(data: bytes, content_type: str) -> str | bytes:
    """A fetched page in the encoding that it states. If it states none, trafilatura decodes it."""
    headers = Message()
    headers["Content-Type"] = content_type
    encoding = codec_named(headers.get_content_charset("")) or declared_encoding(data)
    return data.decode(encoding, "replace") if encoding else data


def mhtml_markup(data: bytes) -> str | bytes:
    """The page in what browsers save as "Web page, single file"."""
    message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"))
    for part in message.walk():
        if part.get_content_type() == "text/html":
            return page_markup(part.get_payload(decode=True), str(part["Content-Type"]))  # type: ignore[arg-type]
    raise BadEntryError("this MHTML file holds no page; save the page again")


def page_article(markup: str | bytes, url: str | None = None) -> Article:
    """With no body, if the page has no article."""
    check_size(markup if isinstance(markup, str) else markup.decode("latin-1"), _MAX_PAGE_TAGS)
    page = _extract(markup, url=url, with_metadata=True, date_extraction_params=dict(_DATE_SEARCH))
    if page is None:
        return {}
    body, headline = paragraphs(page.body, skipped=()), page.title or ""
    if sum(map(len, body)) < _SHORT_ARTICLE and (brief := _extract(markup, shortest=1)):
        body = paragraphs(brief.body, skipped=())
    if len(body) > 1 and headline.startswith(body[0]):  # the title may end with the site's name
        headline = body[0]
    return {
        "id": page.url,
        "url": page.url,
        "date": iso_date(page.date),
        "headline": headline,
        "body": body,
        "source": page.sitename,
        "byline": page.author,
        "section": next(iter(page.categories or ()), None),
    }


def _extract(markup: str | bytes, shortest: int = _SHORT_ARTICLE, **options: Any) -> Any:
    """Below `shortest` characters, trafilatura gives up and takes all of the page's text."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about its downloader, which is not used
            from trafilatura import bare_extraction
    except ImportError as error:
        advice = "install it with pip install 'brutus-srl[web]'"
        raise UnreadEntryError(f"web pages need the `web` extra; {advice}") from error
    config = _config(shortest)
    return bare_extraction(
        markup, include_comments=False, prune_xpath="//nav", config=config, **options
    )


@cache
def _config(shortest: int) -> ConfigParser:
    from trafilatura.settings import DEFAULT_CONFIG

    config = deepcopy(DEFAULT_CONFIG)
    config["DEFAULT"]["MIN_EXTRACTED_SIZE"] = str(shortest)
    return config
