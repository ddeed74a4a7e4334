"""Texts that are nearly the same, by MinHash over five-word shingles (Broder, 1997).

Two signatures agree in each byte with a probability that is the texts' overlap: their shared
shingles over all their shingles. Only texts that agree in a whole band of bytes are compared.
"""

import hashlib
import re
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from brutus.core.arrays import Flags
from brutus.text.markup import readable

SIGNATURE_BYTES = 256
BANDS = SIGNATURE_BYTES // 8  # so that a band is one 64-bit number

Signatures = NDArray[np.uint8]  # [texts, SIGNATURE_BYTES]

_SHINGLE_WORDS = 5
# The estimate of an overlap of 0.8 has a standard deviation of 0.025, so 99% of those pass.
_LEAST_AGREEMENT = 0.74 * SIGNATURE_BYTES
_SHINGLES_AT_ONCE = 1024
_WORD = re.compile(r"[^\W_]+")
_MIX = np.uint64(0x9E3779B97F4A7C15)
_MULTIPLIERS = np.frombuffer(hashlib.shake_128().digest(4 * SIGNATURE_BYTES), "<u4") | np.uint32(1)


def signature(text: str) -> bytes | None:
    """None for a text with no words. Letter case, punctuation and markup do not count."""
    words = _WORD.findall(readable(text).casefold())
    if not words:
        return None
    hashes = np.fromiter(map(crc32, map(str.encode, words)), np.uint64, len(words))
    count = max(len(words) - _SHINGLE_WORDS + 1, 1)
    shingles = np.ones(count, np.uint64)
    for first in range(min(_SHINGLE_WORDS, len(words))):
        shingles = (shingles + hashes[first : first + count]) * _MIX
        shingles ^= shingles >> np.uint64(32)
    # 32-bit products are the fast ones. Each half of a hash serves half of the signature, so
    # that two short texts are not confused when one half collides.
    halves = shingles.view(np.uint32).reshape(count, 2, 1)
    multipliers = _MULTIPLIERS.reshape(2, -1)
    lowest = [
        (halves[first : first + _SHINGLES_AT_ONCE] * multipliers).min(0)
        for first in range(0, count, _SHINGLES_AT_ONCE)
    ]
    mixed = np.minimum.reduce(lowest).astype(np.uint64) * _MIX
    return bytes((mixed >> np.uint64(56)).astype(np.uint8))


def stacked(signatures: bytes | bytearray) -> Signatures:
    """The array of signatures that were joined end to end."""
    return np.frombuffer(signatures, np.uint8).reshape(-1, SIGNATURE_BYTES)


def bands(signatures: Signatures) -> NDArray[np.int64]:
    """[texts, BANDS]. Texts that overlap by 0.8 share a band 99.7% of the time."""
    return signatures.view(np.int64)


def nearly_same(some: Signatures, others: Signatures) -> Flags:
    """Row by row."""
    alike: Flags = np.count_nonzero(some == others, axis=1) >= _LEAST_AGREEMENT
    return alike
