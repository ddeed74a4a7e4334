"""One self-contained page: the data as JSON, with the styles and scripts of `static/` inlined."""

import base64
import hashlib
from collections.abc import Iterable
from importlib import resources
from string import Template
from typing import BinaryIO

import msgspec

from brutus.viewer.captions import HUES
from brutus.viewer.glosses import Glosses
from brutus.viewer.page_data import Parsed, page_data

MOST_SENTENCES = 50_000

_STYLES = ("page", "overview", "sentences")
# They share one scope, and each uses only those before it.
_SCRIPTS = (
    *("dom", "corpus", "search", "state", "filters", "periods", "csv"),
    *("network", "overview", "derivation", "sentences", "main"),
)


def write_page(
    batches: Iterable[Parsed],
    stream: BinaryIO,
    glosses: Glosses | None,
    limit: int = MOST_SENTENCES,
) -> None:
    """Write the viewer. Past `limit` sentences it holds a sample of them, and counts of all."""
    style = "".join(_static(f"{name}.css") for name in _STYLES)
    style += "".join(f".{family} {{ --hue: {hue} }}\n" for family, hue in HUES.items())
    script = '"use strict";\n' + "\n".join(_static(f"{name}.js") for name in _SCRIPTS)
    policy = (
        f"default-src 'none'; img-src data:; style-src '{_digest(style)}'; "
        f"script-src '{_digest(script)}'"
    )
    page = Template(_static("page.html")).safe_substitute(policy=policy, style=style, script=script)
    before, after = page.encode().split(b"$data")
    data = msgspec.json.encode(page_data(batches, glosses, limit))
    # With no "<" in it, nothing in a document can end the element that holds the data.
    stream.writelines([before, data.replace(b"<", rb"\u003c"), after])


def _static(name: str) -> str:
    return (resources.files(__package__) / "static" / name).read_text("utf-8")


def _digest(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
