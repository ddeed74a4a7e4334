"""Finding the spans of a frame file's example, which gives its arguments only as text.

The text is half treebank: `[The ship]-1 was named *trace*-1`, with the argument `*trace*-1`.
"""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from brutus.core.propositions import Argument, Proposition, is_core
from brutus.core.sentences import Sentence
from brutus.core.trees import Span
from brutus.formats.parses.alignment import spelling
from brutus.formats.parses.escapes import unescape_word
from brutus.text.splitting import split_document

LINK = "LINK"  # a pseudo-argument such as `which -> the ship`

_STAR = r"\*(?:(?:trace|PRO|pro|ICH|RNR|EXP|none|null|[TU?](?=\*))\*?)?(?:-?\d(?!\d)\*?)*"
_NULL = r"(?:(?<=[a-z,\]] )|^)0(?=-\d| [A-Za-z*\[\"]|$)"
_TRACE = re.compile(rf"(?:\[(?:{_STAR}|0(?:-\d)?)\]|{_STAR}|{_NULL})(?:-\d)*")
_MARK = re.compile(r"\[([^\[\]]+)\]-(\d)|\[([^\[\]]+?) ?-(\d)\]|([^\s\[\]]*[^\s\d\[\]])-(\d)\b")
_GLOSS = re.compile(r"-+>|\(?=|(?<=[*\d\]]) ?--")
_RELATIVE = re.compile("who|whom|which|that|where|when", re.I)
_PRONOUN = re.compile(f"i|you|he|she|it|we|they|me|him|her|us|them|what|{_RELATIVE.pattern}", re.I)
_STARTS_PHRASE = re.compile(r"|\W+|that|if|and|but|while|when|because|as|said|says|see|for", re.I)
_VERB_GROUP = re.compile(
    "(?P<MOD>will|'ll|wo|would|can|ca|could|may|might|must|should)|(?P<NEG>not|n't|never)"
    "|be|been|being|have",
    re.I,
)


class _UnsureError(Exception):
    """The example can be read in no way, or in more than one."""


class _Trace(NamedTuple):
    position: int  # the word that follows it
    indexes: list[str]


def place_example(
    text: str, verb: str, roleset: str, arguments: Sequence[tuple[str, str]], id: str
) -> Sentence | None:
    """The example with its (role, text) arguments as spans, or None if that takes a guess."""
    try:
        example = _Example(text, verb)
        proposition = Proposition(example.verb, roleset, example.place(arguments))
    except _UnsureError:
        return None
    return Sentence(example.words, propositions=(proposition,), id=id)


def _plain(text: str) -> str:
    return " ".join(re.sub("``|''", '"', unescape_word(text)).split())


def _blank(text: str, start: int, end: int) -> str:
    return text[:start] + " " * (end - start) + text[end:]


class _Example:
    def __init__(self, text: str, verb: str) -> None:
        text = _plain(text)
        traces = list(_TRACE.finditer(text))
        text = _TRACE.sub(lambda trace: " " * len(trace[0]), text)
        marks = list(_MARK.finditer(text)) if traces else []
        for mark in marks:
            start, end = mark.span((mark.lastindex or 0) - 1)
            text = _blank(_blank(text, mark.start(), start), end, mark.end())
        if re.search(r"[*\[\]]|\s-\d\b", text):
            raise _UnsureError
        [split] = split_document(text, presplit=True)
        spans = list(zip(split.start.tolist(), split.end.tolist(), strict=True))
        self.words = tuple(text[start:end] for start, end in spans)
        self._keys = [spelling([word]) for word in self.words]

        def position(character: int) -> int:
            return sum(end <= character for _, end in spans)

        self._traces = [_Trace(position(t.start()), re.findall("[1-9]", t[0])) for t in traces]
        self._antecedents: dict[str, Span | None] = {}
        for mark in marks:
            start, end = position(mark.start()), position(mark.end())
            if start == end:
                raise _UnsureError
            # Of a phrase with no brackets, only the last word is marked.
            is_whole = mark[0][0] == "[" or self._is_phrase(start)
            self._antecedents[mark[mark.lastindex or 0]] = (start, end) if is_whole else None
        verbs = [i for i, word in enumerate(self.words) if word.lower() == verb.lower()]
        if len(verbs) != 1:
            raise _UnsureError
        self.verb = verbs[0]

    def place(self, arguments: Sequence[tuple[str, str]]) -> tuple[Argument, ...]:
        links = [_GLOSS.split(_plain(text)) for role, text in arguments if role == LINK]
        placed: list[Argument] = []
        subjects: list[Span] = []
        for role, text in arguments:
            if role != LINK:
                first, *glosses = _GLOSS.split(_plain(text))
                placed += self._place_one(role, first.strip(), glosses, links)
                subjects += self._understood_subject(first.strip())
        spans = [(argument.start, argument.end) for argument in placed]
        covered = [self.verb, *(word for span in spans for word in range(*span))]
        # An understood subject that is no argument itself may be raised, or may be left out.
        if links or not placed or len(set(covered)) < len(covered) or set(subjects) - set(spans):
            raise _UnsureError
        placed += self._unmarked(covered) + self._unmarked_relatives(placed, covered)
        placed.sort(key=lambda argument: argument.start)
        roles = [argument.role for argument in placed]
        return tuple(
            Argument(f"C-{a.role}", a.start, a.end)
            if is_core(a.role) and a.role in roles[:i]
            else a
            for i, a in enumerate(placed)
        )

    def _place_one(
        self, role: str, text: str, glosses: list[str], links: list[list[str]]
    ) -> list[Argument]:
        """An argument and the relative pronoun that stands for it. Takes its link from `links`."""
        is_trace = bool(_TRACE.fullmatch(text))
        chain = [self._follow(text) if is_trace else self._find(text)]
        chain += [self._find(gloss) for gloss in glosses]
        spans = list(dict.fromkeys(filter(None, chain)))
        for link in links:
            if (spans[-1] if spans else None) == self._find(link[0]) and (spans or is_trace):
                links.remove(link)
                spans += filter(None, map(self._find, link[1:]))
                break
        relatives = [(s, e) for s, e in spans if 0 < s < self.verb and self._is_relative(s, e)]
        others = [span for span in dict.fromkeys(spans) if span not in relatives]
        if not spans and is_trace and [trace.position for trace in self._traces] == [0]:
            return []  # an imperative's subject
        if len(others) != 1 or len(relatives) > 1:
            raise _UnsureError
        start, end = others[0]
        start -= role == "ARG0" and start > self.verb and self.words[start - 1] == "by"
        return [Argument(role, start, end), *(Argument(f"R-{role}", *span) for span in relatives)]

    def _follow(self, trace: str) -> Span | None:
        """A trace's antecedent, through any other traces."""
        indexes = re.findall("[1-9]", trace)
        if not indexes:
            near = [t for t in self._traces if abs(t.position - self.verb) <= 1]
            indexes = list(near[0].indexes) if len(near) == 1 else []
        for index in indexes:
            if index in self._antecedents:
                return self._antecedents[index]
            passed_on = (t.indexes[0] for t in self._traces if t.indexes[1:] == [index])
            indexes += [earlier for earlier in passed_on if earlier not in indexes]
        return None

    def _understood_subject(self, text: str) -> list[Span]:
        """The antecedent of a trace that opens a longer argument."""
        if _TRACE.fullmatch(text) or not (trace := _TRACE.search(text)):
            return []
        if trace.start() and len(text.split()) > 2:
            return []
        if trace.start():
            raise _UnsureError  # a stranded preposition
        return list(filter(None, [self._follow(trace[0])]))

    def _find(self, text: str) -> Span | None:
        """Where these words are: in their only place, or the only one that is next to the verb."""
        text = _TRACE.sub(" ", text.strip())
        text = re.sub(r"-\d\b", "", text) if self._antecedents else text
        if not (key := spelling([text])):
            return None
        offsets = [0, *accumulate(map(len, self._keys))]
        whole = "".join(self._keys)
        found = [
            (start, offsets.index(offset + len(key)))
            for start, offset in enumerate(offsets[:-1])
            if self._keys[start] and whole.startswith(key, offset) and offset + len(key) in offsets
        ]
        if len(found) > 1:
            found = [
                (start, end)
                for start, end in found
                if self.verb - 3 < end <= self.verb or start == self.verb + 1
            ]
        if len(found) != 1:
            raise _UnsureError
        return self._with_its_marks(*found[0])

    def _with_its_marks(self, start: int, end: int) -> Span:
        """The span with the signs, brackets and quotes that belong to its words."""
        words = (*self.words, "")  # so that the words before and after always exist
        start -= words[start - 1] in ("$", "£", "€", "#")
        end += words[end] == "%"
        inside = words[start:end]
        end += inside.count("(") > inside.count(")") and words[end] == ")"
        start -= inside.count("(") < inside.count(")") and words[start - 1] == "("
        if inside.count('"') % 2 and words[end] == '"':
            end += 1
        elif inside.count('"') % 2 and words[start - 1] == '"':
            start -= 1
        return start, end

    def _unmarked(self, covered: Sequence[int]) -> list[Argument]:
        """The modal and the negation before the verb, which older examples do not list."""
        arguments = []
        for position in range(self.verb - 1, -1, -1):
            if not (word := _VERB_GROUP.fullmatch(self.words[position])):
                break
            if word.lastgroup and position not in covered:
                arguments.append(Argument(f"ARGM-{word.lastgroup}", position, position + 1))
        return arguments

    def _unmarked_relatives(
        self, placed: Sequence[Argument], covered: Sequence[int]
    ) -> list[Argument]:
        """The "who" of "people who buy", which older examples do not list either."""
        return [
            Argument(f"R-{argument.role}", position, position + 1)
            for argument in placed
            if is_core(argument.role) and argument.end < self.verb
            for position in [argument.end + (self.words[argument.end] == ",")]
            if position not in covered and self.words[position] in ("who", "whom", "which", "that")
        ]

    def _is_phrase(self, position: int) -> bool:
        before = self.words[position - 1] if position else ""
        return bool(_PRONOUN.fullmatch(self.words[position]) or _STARTS_PHRASE.fullmatch(before))

    def _is_relative(self, start: int, end: int) -> bool:
        is_short = end - start <= 2 and _RELATIVE.fullmatch(self.words[end - 1])
        return bool(is_short) or self.words[start] == "whose"
