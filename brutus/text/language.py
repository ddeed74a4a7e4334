"""Whether a document is in English."""

from brutus.text import wordlists

_FOREIGN = frozenset(
    [
        "le",
        "la",
        "les",
        "de",
        "des",
        "du",
        "et",
        "un",
        "une",
        "el",
        "los",
        "las",
        "y",
        "que",
        "der",
        "die",
        "das",
        "und",
        "il",
        "di",
    ]
)


def is_foreign(text: str) -> bool:
    words = text[:4000].split()
    foreign = sum(word in _FOREIGN for word in words)
    return foreign > 2 + 2 * sum(word.lower() in wordlists.FUNCTION_WORDS for word in words)
