"""Text from HTML, DOCX or RTF, which may be a database's export or a single article."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from brutus.core.documents import Document
from brutus.core.errors import InputError
from brutus.core.settings.reading import MAX_DOCUMENT_BYTES, ReadSettings
from brutus.formats.compression import CHUNK_BYTES
from brutus.formats.documents.archives import pages
from brutus.formats.documents.archives.articles import article_document
from brutus.formats.documents.archives.factiva import find_factiva
from brutus.formats.documents.archives.nexis import find_nexis
from brutus.formats.documents.archives.nexis_uni import find_nexis_uni
from brutus.formats.documents.archives.proquest import find_proquest
from brutus.formats.documents.entries import TOO_LARGE, BadEntryError, Pending, whole_file
from brutus.formats.documents.fields import UNDECODED, SurrogateError
from brutus.formats.documents.plain import find_text
from brutus.formats.documents.recognition import export_format, is_classic_nexis


def find_export(chunks: Iterable[str], source: str, settings: ReadSettings) -> Iterator[Pending]:
    chunks, head = (chunk.replace("\N{NO-BREAK SPACE}", " ") for chunk in chunks), ""
    for chunk in chunks:
        head += chunk
        if len(head) >= CHUNK_BYTES:
            break
    form = settings.input_format if settings.input_format != "html" else None
    find = {
        "nexis": find_nexis if is_classic_nexis(head) else find_nexis_uni,
        "factiva": find_factiva,
        "proquest": find_proquest,
    }.get(form or export_format(head, source) or "text", find_text)
    return find(chain([head], chunks), source, settings)


def find_html(chunks: Iterable[str], source: str, settings: ReadSettings) -> Iterator[Pending]:
    markup = "".join(whole_file(chunks, source))
    is_named_export = settings.input_format not in (None, "html")
    if is_named_export or pages.may_be_export(markup):
        try:
            text = pages.export_text(markup)
        except BadEntryError as error:
            raise InputError(source, None, str(error)) from error
        if is_named_export or export_format(text[:CHUNK_BYTES], source):
            yield from find_export([text], source, settings)
            return
    size = len(markup) // pages.BYTES_PER_TEXT_BYTE
    yield Pending(1, size, partial(_decode_page, markup, source, settings))


def find_mhtml(chunks: Iterable[bytes], source: str, settings: ReadSettings) -> Iterator[Pending]:
    data = b"".join(whole_file(chunks, source))

    def decode(index: int) -> Document:
        return _decode_page(pages.mhtml_markup(data), source, settings, index)

    yield Pending(1, len(data) // pages.BYTES_PER_TEXT_BYTE, decode)


def _decode_page(markup: str | bytes, source: str, settings: ReadSettings, index: int) -> Document:
    """A byte that is not in the page's encoding matters only if it is in the article."""
    if len(markup) > MAX_DOCUMENT_BYTES:
        raise BadEntryError(TOO_LARGE)
    undecoded = isinstance(markup, str) and UNDECODED.search(markup)
    article = pages.page_article(UNDECODED.sub("\ufffd", undecoded.string) if undecoded else markup)
    if not article.get("body"):
        raise BadEntryError("no article was found in this web page; move it out of the input")
    document = article_document(article, source, index, 1, settings)
    if undecoded and "\ufffd" in document.text:
        raise SurrogateError(undecoded[0])
    return document
