"""Reading a file that a test holds in memory."""

import io

from brutus.core.settings.reading import ReadSettings
from brutus.formats.documents.collection import read_entries


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def read(name, content, share=slice(None), **settings):
    stream = io.BytesIO(as_bytes(content))
    return list(read_entries(stream, name, ReadSettings(**settings), share=share))


def outcomes(*arguments, **settings):
    return [getattr(entry, "text", type(entry)) for entry in read(*arguments, **settings)]
