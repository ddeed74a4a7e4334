"""What features see of a word and of a category, the same whatever the corpus or parser."""

import re
from typing import NamedTuple

from brutus.ccg import categories
from brutus.features.symbols import attribute_reader, marks

_TAGS = {
    **dict.fromkeys(["ADD", "GW", "XX"], "NN"),
    **dict.fromkeys(["NFP", "HYPH", ";"], ":"),
    **{"AFX": "JJ", "AUX": "VBZ", "AUXG": "VBG", "NML": "NP", "PP$": "PRP$", "#": "$"},
    **{"LRB": "-LRB-", "(": "-LRB-", "RRB": "-RRB-", ")": "-RRB-", "LQU": "``", "RQU": "''"},
    **{"SO": "RB", "AS": "IN"},  # C&C's own tags for "so" and "as"
}
_WORDS = {
    **dict.fromkeys(["``", "''", "“", "”"], '"'),
    **{"n't": "not", "nt": "not", "wo": "will", "'ll": "will", "ca": "can", "—": "--", "–": "--"},
}
_KINDS = {
    **{",": "comma", ".": "stop", ":": "stop"},
    **{"``": "opening", "-LRB-": "opening", "''": "closing", "-RRB-": "closing"},
    **{"IN": "preposition", "TO": "preposition", "RP": "particle", "CC": "conjunction"},
}
_DIGIT = re.compile(r"\d")
_WORD_CLASSES = re.compile(
    r"(?P<day>(mon|tues|wednes|thurs|fri|satur|sun|to|yester)days?|tomorrow|tonight|overnight)"
    r"|(?P<month>(jan|feb|aug|sept?|oct|nov|dec)\.?|(jan|febr)uary|march|april|may|june|july"
    r"|august|(septem|octo|novem|decem)ber)"
    r"|(?P<period>(second|minute|hour|day|night|morning|afternoon|evening|week|weekend|month"
    r"|quarter|season|year|decade|spring|summer|autumn|winter)s?|centur(y|ies))"
    r"|(?P<year>(1[6-9]|20)\d\ds?)|(?P<share>%|percent|cents?|points?)|(?P<number>[\d.,/]+)"
)

COMMA_MARK, STOP, OPENING, CLOSING = PUNCTUATION = marks("comma", "stop", "opening", "closing")
PREPOSITION, PARTICLE, CONJUNCTION = marks("preposition", "particle", "conjunction")
MODIFIER, RELATIVIZER, SEPARATOR = marks("modifier", "relativizer", "separator")
NOUN, NOUN_PHRASE = marks("n", "np")


class WordAttributes(NamedTuple):
    word: str
    tag: str
    part_of_speech: str
    word_class: str  # a kind of time or number, or else the word's shape and ending
    kind: str


class CategoryAttributes(NamedTuple):
    category: str
    bare: str
    result_feature: str
    slots: str
    modified_slot: str  # the slot whose filler, and not this word, heads the phrase
    modified: str  # the category in that slot
    kind: str


def plain_tag(tag: str) -> str:
    """The Penn Treebank's tag or label for one of the Web Treebank's, Charniak's or C&C's."""
    return _TAGS.get(tag, tag)


def plain_word(word: str) -> str:
    word = word.lower().replace("’", "'")
    return _WORDS.get(word, word)


def word_attributes(word: str, tag: str) -> WordAttributes:
    plain, tag = plain_word(word), plain_tag(tag)
    if match := _WORD_CLASSES.fullmatch(plain):
        word_class = f"<{match.lastgroup}>"
    else:
        word_class = word and ("<name>" if tag.startswith("NNP") else f"-{plain[-3:]}")
    return WordAttributes(_DIGIT.sub("0", plain), tag, tag[:2], word_class, _KINDS.get(tag, "word"))


def category_attributes(text: str) -> CategoryAttributes:
    """Categories are in lower case, as the paper prints them."""
    described = categories.describe(text)
    kind = "other"
    if described.is_punctuation:
        kind = "separator"
    elif described.is_relativizer:
        kind = "relativizer"
    elif described.is_modifier:
        kind = "modifier"
    modified_slot, modified = _modified(categories.parse(text))
    return CategoryAttributes(
        text.replace("[nb]", "").lower(),
        described.bare.lower(),
        described.result_feature or "none",
        str(described.slots),
        str(modified_slot),
        modified.lower(),
        kind,
    )


def _modified(category: categories.Category) -> tuple[int, str]:
    while isinstance(category, categories.Functor):
        if categories.is_modifier(category) or categories.is_determiner(category):
            modified = categories.without_features(category.argument)
            return len(categories.arguments(category)), str(modified)
        category = category.result
    return 0, "none"


def guess_tag(word: str, category: str) -> str:
    """A tag for a word of an untagged derivation."""
    described, plain = categories.describe(category), plain_word(word)
    if described.is_punctuation:
        return plain_tag(category)
    if described.result_feature == "dcl" and described.arguments:
        if described.arguments[-1] == r"S[b]\NP" and plain not in ("do", "does", "did"):
            return "MD"
        return "VBZ" if plain.endswith("s") else "VBD"
    if tag := _TAGS_BY_FEATURE.get(described.result_feature):
        return tag
    if plain[:1].isdigit():
        return "CD"
    if described.bare in ("N", "N/N") and word.istitle():
        return "NNP"
    if described.bare == "N":
        return "NNS" if re.search("[^sui]s$", plain) else "NN"
    if described.is_relativizer:
        return "WDT"
    return _TAGS_BY_CATEGORY.get(described.bare, "RB" if described.is_modifier else "IN")


_TAGS_BY_FEATURE = {"b": "VB", "ng": "VBG", "pt": "VBN", "pss": "VBN", "to": "TO", "adj": "JJ"}
_TAGS_BY_CATEGORY = {"NP": "PRP", "NP/N": "DT", "N/N": "JJ", "conj": "CC", r"(NP/N)\NP": "POS"}

read_words = attribute_reader(word_attributes, WordAttributes._fields)
read_categories = attribute_reader(category_attributes, CategoryAttributes._fields)
