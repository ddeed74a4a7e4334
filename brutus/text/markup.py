"""Text as a person sees it: no tags, character entities, misdecoded or invisible characters."""

import html
import re
from collections.abc import Iterator
from html.entities import html5

from brutus.text.characters import invisible_characters, lost_apostrophes, misdecoded_characters
from brutus.text.edits import Edit, Edited
from brutus.text.hyphens import broken_words
from brutus.text.wordlists import BLOCK_TAGS, INLINE_TAGS

_PARAGRAPH_BREAK = "\u2029"
_MOST_MISDECODINGS = 3  # of one character, one after another

# No part scans past the next opening of its own kind, so time is linear.
_MARKUP = re.compile(
    r"""<(?:!--(?:(?!<!--|-->).)*+-->|!\[CDATA\[|[!?](?:doctype|xml|\[)[^<>]*+>
    |(?P<code>script|style)\b[^<>]*+>(?:(?!</?(?P=code)\b).)*+</(?P=code)\s*+>
    |br\b[^<>]{0,80}+(?P<line>>)(?:[ \t]*+\r?\n)?
    |(?P<closing>/)?(?P<name>[a-z][\w:.-]{0,40}+)
     (?P<attributes>\s(?:=\s*+"[^"<]*+"|=\s*+'[^'<]*+'|[^<>])*+|/)?>)""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_CLOSING_TAG = re.compile(r"</([\w:.-]{1,41}+)\s*+>")
_ATTRIBUTE = re.compile(r"""\s++[\w:-]++\s*+=|.*\w=["']|\s*+/\Z""", re.DOTALL)
_MAY_DIFFER = re.compile(r"[^ -%'-;=>@-~]|[ -] ")
_CDATA_END = re.compile(r"\]\]>")
_ENTITY = re.compile(
    r"&(?:amp;)*(?:(#\d{1,7}+|#x[\da-f]{1,6}+);?|([a-z][a-z\d]{1,30}+);"
    r"|(amp|nbsp|quot|lt|gt)(?![\w=]))",
    re.IGNORECASE,
)


def readable(text: str) -> str:
    """The text on one line, as a person sees it."""
    if text.isascii() and not _MAY_DIFFER.search(text):
        return text.strip()
    seen = visible(text)
    return " ".join(seen.apply(broken_words(seen.text)).text.split())


def visible(text: str) -> Edited:
    """The characters that a person sees, still in their lines. A block tag ends a paragraph."""
    seen = _without_tags(Edited(text))
    if "&" in seen.text:
        seen = _without_tags(seen.apply(_entities(seen.text)))  # feeds escape their tags
    for _ in range(_MOST_MISDECODINGS):
        before, seen = seen, seen.apply(misdecoded_characters(seen.text))
        if seen is before:
            break
    seen = seen.apply(invisible_characters(seen.text))
    return seen.apply(lost_apostrophes(seen.text))


def _without_tags(seen: Edited) -> Edited:
    if "<" not in seen.text:
        return seen
    bare = seen.apply(_tags(seen.text))
    if "<![CDATA[" in seen.text:
        return bare.apply((*end.span(), "") for end in _CDATA_END.finditer(bare.text))
    return bare


def _tags(text: str) -> Iterator[Edit]:
    """Angle brackets also hold tickers, company names and addresses, and those stay."""
    closed = {tag[1].lower() for tag in _CLOSING_TAG.finditer(text)}
    for tag in _MARKUP.finditer(text):
        if not tag["name"]:
            yield *tag.span(), "\n" if tag["line"] else ""
            continue
        name, attributes = tag["name"].lower(), (tag["attributes"] or "").rstrip()
        is_known = name in BLOCK_TAGS or name in INLINE_TAGS
        if attributes:
            is_tag = bool(_ATTRIBUTE.match(attributes)) or (name in closed and tag[0].islower())
        else:
            is_tag = bool(tag["closing"]) or name in closed or (is_known and not _is_ticker(tag))
        if is_tag:
            yield *tag.span(), _PARAGRAPH_BREAK if name in BLOCK_TAGS else ""


def _is_ticker(tag: re.Match[str]) -> bool:
    """Whether this is like the ticker in "Du Pont <DD> said"."""
    before, after = tag.string[tag.start() - 1 : tag.start()], tag.string[tag.end() : tag.end() + 1]
    is_apart = before == " " and not after.isalnum() and after != "<"
    return is_apart and tag["name"].isupper() and tag["name"] not in ("P", "HR", "LI")


def _entities(text: str) -> Iterator[Edit]:
    for entity in _ENTITY.finditer(text):
        if entity[1]:
            yield *entity.span(), html.unescape(f"&{entity[1]};")
            continue
        name = f"{entity[2] or entity[3]};"
        if len(character := html5.get(name) or html5.get(name.lower(), "")) == 1:
            yield *entity.span(), character
        elif entity[0].lower().startswith("&amp;"):  # as in "R&amp;D;"
            yield entity.start(), entity.start(2), "&"
