"""The hash by which records and output folders recognise a document."""

import hashlib
import re

_BLOCK = re.compile(r".{1,1000000}\S*", re.DOTALL)  # a long text's words would fill the memory


def doc_hash(text: str) -> str:
    """The same for texts that differ only in white space. Stored folders depend on its value."""
    blocks = (" ".join(block[0].split()) for block in _BLOCK.finditer(text))
    return hashlib.blake2b(" ".join(filter(None, blocks)).encode(), digest_size=8).hexdigest()
