"""The paragraphs of an RTF document."""

import re
from codecs import BOM_UTF8

from striprtf.striprtf import rtf_to_text

from brutus.core.errors import InputError

_MAX_CHARACTERS = 2**25
_MAX_GROUPS = 2**21
# The library takes a step for each control word and character, and most are layout or pictures.
_LAYOUT_WORD = r"\\(?:cl|tr|brdr|cellx|pard|itap|intbl|taf|gaph|parti|tx|fs|cf|ri)[a-z]*+-?\d*+ ?+"
_LAYOUT = re.compile(rf"{_LAYOUT_WORD}(?:\n*+{_LAYOUT_WORD})*+")
_PICTURE = re.compile(
    r"\\(?:pngblip|jpegblip|emfblip|wmetafile|dibitmap)(?![^{}]{0,200}\\bin)[^{}]*+"
)
# Left to itself, the library writes `|` for a cell's end and puts a link's address in the text.
_CELL_END = re.compile(r"\\(?:nest)?cell(?![a-z])")
_FIELD = re.compile(r"\\field(?=\{)", re.IGNORECASE)


def rtf_text(data: bytes, source: str) -> str:
    """Text with a blank line after each paragraph and each table cell."""
    rtf = data.removeprefix(BOM_UTF8).decode("cp1252", "replace")
    rtf = rtf.replace("\r\n", "\n").replace("\r", "\n")
    if not rtf.rstrip("\0 \n").endswith("}"):
        raise InputError(source, None, "the RTF file is truncated; download it again")
    rtf = rtf.replace("\\\\", r"\'5c")  # now every backslash begins a control
    rtf = _LAYOUT.sub(r"\\f0 ", _PICTURE.sub("", rtf))
    rtf = _FIELD.sub("", _CELL_END.sub(r"\\par", rtf)).replace("\\fonttbl", "\\*\\f0")
    if len(rtf) > _MAX_CHARACTERS or rtf.count("{") > _MAX_GROUPS:
        raise InputError(source, None, "RTF is limited to 32 MB of text; export fewer articles")
    try:
        # Characters beyond 16 bits come as surrogate pairs.
        text = rtf_to_text(rtf).encode("utf-16", "surrogatepass").decode("utf-16")
    except (ValueError, TypeError, LookupError, OverflowError) as error:
        cause = f"the RTF cannot be read ({error}); save it as DOCX or plain text"
        raise InputError(source, None, cause) from error
    return text.replace("\n", "\n\n")
