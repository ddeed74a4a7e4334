"""Text as a person sees it."""

import html
import re

_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,2000}>")


def readable(text: str) -> str:
    """The text on one line, with no tags or character entities."""
    return " ".join(html.unescape(_TAG.sub("", text)).split())
