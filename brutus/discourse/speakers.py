"""Whom each token is attributed to: by a verb of saying, "according to", or a quotation."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Ints
from brutus.discourse import wordlists as lists
from brutus.discourse.quotations import Quotation, find_quotations, find_turns
from brutus.discourse.view import View

# What a predicate reports, by the first part of its roleset.
_SAYS, _THINKS, _DIRECTS, _CHARGES, _DESCRIBES, _QUOTES = range(1, 7)
_KINDS = {
    stem: kind
    for kind, name in enumerate(
        ("saying", "thinking", "directing", "charging", "describing", "quoting"), _SAYS
    )
    for stem in lists.REPORTING[name]
}
# An argument's shape: a finite clause, a question, any other event, or a noun with a clause in it.
_STATEMENT, _QUESTION, _PHRASE, _MIXED = range(1, 5)
_CONTENTS = {
    _SAYS: ({"ARG1", "C-ARG1"}, {_STATEMENT}),
    _THINKS: ({"ARG1", "C-ARG1"}, {_STATEMENT}),
    _DIRECTS: ({"ARG1", "C-ARG1", "ARG2"}, {_STATEMENT, _QUESTION, _PHRASE}),
    _CHARGES: ({"ARG2"}, {_STATEMENT, _PHRASE}),
    _DESCRIBES: ({"ARG2"}, {_PHRASE}),
    _QUOTES: ({"ARG2"}, {_STATEMENT, _PHRASE}),
}
_QUESTION_WORDS = frozenset({"whether", "if", "how", "why", "what", "when", "where", "who"})
_BORROWS_SUBJECT = frozenset({"advcl", "conj", "xcomp", "parataxis", "acl"})
_LONGEST_CLAUSE = 300  # tokens, so that text with no full stops takes linear time
_TAGS = frozenset({"say", "add", "show", "report", "announce", "note", "write"})
_FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})


class Source(NamedTuple):
    """A speaker's tokens."""

    start: int
    end: int
    head: int


class Attribution(NamedTuple):
    sources: list[Source]
    nearest: Ints  # [tokens], into `sources`; -1 for the author
    quoted: Ints  # [tokens], the source whose own words it is among; -1 for none
    quotation: Ints  # [tokens], the number of the quotation that it is in; -1 for none


class _Report(NamedTuple):
    token: int
    source: int
    contents: list[tuple[int, int]]
    is_speech: bool


def attribute(view: View, is_agent: Flags, is_named: Flags) -> Attribution:
    """Flags [tokens] mark the heads of people and organizations, and the words of their names."""
    size = len(view.tokens.head)
    quotations = find_quotations(view)
    quotation = np.full(size, -1, np.int32)
    for number, (start, end, _) in enumerate(quotations):
        quotation[start:end] = number
    reader = _Reader(view, quotation)
    reports = sorted([*reader.predicates(), *reader.according_to()])
    spans = []
    quoted, nearest = np.full((2, size), -1, np.int32)
    for turn in find_turns(view, is_named):
        source = reader.add(Source(turn.label_start, turn.label_end, turn.label_end - 1))
        quoted[turn.start : turn.end] = nearest[turn.start : turn.end] = source
    for (start, end, _), source in zip(
        quotations, reader.quoters(quotations, reports, is_agent), strict=True
    ):
        quoted[start:end] = source
        if source >= 0:
            spans.append((start, end, source))
    # What follows "I think" in someone's own words is still theirs.
    is_self = view.tokens.lower.isin({"i", "we"}) & (quoted >= 0)
    for report in reports:
        if not is_self[reader.sources[report.source].head]:
            spans += [(start, end, report.source) for start, end in report.contents]
    for start, end, source in sorted(spans, key=lambda span: span[0] - span[1]):
        nearest[start:end] = source
    return Attribution(reader.sources, nearest, quoted, quotation)


def _stem(roleset: str) -> str:
    """The verb of a roleset, which its nouns share: "call" for "call_on.01"."""
    return roleset.partition(".")[0].partition("_")[0]


def _shapes(view: View) -> Ints:
    tokens, arguments = view.tokens, view.arguments
    start, head = arguments.token_start, np.maximum(arguments.head, arguments.token_start)
    is_verb = tokens.tag.map(lambda tag: tag.startswith(("VB", "MD")), np.bool_)
    finite_before = np.concatenate([[0], tokens.tag.isin(_FINITE).cumsum()])
    has_finite = finite_before[arguments.token_end] > finite_before[start]
    is_event = is_verb[head] | (tokens.proposition[head] >= 0)
    is_clause = is_verb[head] | tokens.lower.equals("that")[start]
    is_adverbial = tokens.relation.equals("advcl")[np.maximum(tokens.head[start], start)]
    conditions = [
        tokens.lower.isin(_QUESTION_WORDS)[start] & ~is_adverbial,
        is_clause & has_finite & ~tokens.tag.isin({"TO", "VBG"})[start],
        is_event,
        has_finite,
    ]
    return np.select(conditions, (_QUESTION, _STATEMENT, _PHRASE, _MIXED))


class _Reader:
    def __init__(self, view: View, quotation: Ints) -> None:
        self._view, tokens = view, view.tokens
        self.sources: list[Source] = []
        # Views give plain ints, several times faster than indexing an array does.
        self._quotation, self._head, self._sentence = (
            quotation.data,
            tokens.head.data,
            tokens.sentence.data,
        )
        self._first_token = view.sentences.first_token.data
        self._start, self._end = (edge.data for edge in tokens.extent)
        self._is_mark = tokens.lower.isin({",", ".", ":", ";", '"', "'", "--", "-", "?", "!"}).data
        self._is_colon = tokens.lower.equals(":").data
        self._subject = view.dependent({"nsubj", "nsubj:pass"}).data
        self._clause = view.dependent({"ccomp"}).data

    def predicates(self) -> Iterator[_Report]:
        propositions, arguments = self._view.propositions, self._view.arguments
        kinds = propositions.roleset.map(lambda roleset: _KINDS.get(_stem(roleset), 0), np.int8)
        kinds[propositions.negated & (kinds != _THINKS)] = 0
        columns = (arguments.token_start, arguments.token_end, arguments.head, _shapes(self._view))
        rows = list(zip(arguments.role.tolist(), *(c.tolist() for c in columns), strict=True))
        first = propositions.first_argument.data
        for number in np.flatnonzero(kinds).tolist():
            kind, token = kinds.item(number), propositions.token.item(number)
            is_passive, stem = (
                propositions.passive.item(number),
                _stem(propositions.roleset[number]),
            )
            roles, shapes = _CONTENTS[kind]
            if stem in lists.REPORTING["of_any_clause"]:
                shapes = {_STATEMENT, _PHRASE}
            source, contents = None, []
            for role, start, end, head, shape in rows[first[number] : first[number + 1]]:
                if role == ("ARG1" if kind == _QUOTES else "ARG0"):
                    is_subject = is_passive and kind != _QUOTES and start < token
                    source = source or (None if is_subject else Source(start, end, head))
                elif role in roles and (shape in shapes or (shape and stem == "say")):
                    contents.append((start, end))
            if not is_passive:
                if not source and propositions.kind[number] == "verb":
                    source = self._borrowed_subject(token)
                if source and kind <= _THINKS:
                    contents = self._whole_contents(token, source, contents, kind == _SAYS)
            is_speech = stem in lists.REPORTING["of_quotations"] or (
                kind == _SAYS and bool(contents)
            )
            if source and (contents or is_speech or kind >= _DIRECTS):
                yield _Report(token, self.add(source), contents, is_speech)

    def according_to(self) -> Iterator[_Report]:
        tokens = self._view.tokens
        cues = tokens.lower.equals("according") & tokens.following(tokens.lower.equals("to"))
        for cue in np.flatnonzero(cues).tolist():
            head = self._head[cue]
            if head <= cue + 1 or tokens.lemma[head] in lists.REPORTING["norms"]:
                continue
            clause = self._head[head]
            while clause >= 0 and self._subject[clause] < 0 and self._head[clause] >= 0:
                clause = self._head[clause]
            sentence = self._sentence[cue]
            start, end = self._first_token[sentence], self._first_token[sentence + 1]
            start, end = max(start, cue - _LONGEST_CLAUSE), min(end, cue + _LONGEST_CLAUSE)
            after = self._end[head]
            # At either end of its sentence it covers all of it, wherever the parser attached it.
            if clause >= 0 and cue > start and not all(self._is_mark[after:end]):
                start, end = self._start[clause], self._end[clause]
            source = self.add(Source(cue + 2, after, head))
            yield _Report(cue, source, [(start, cue), (after, end)], is_speech=True)

    def quoters(
        self, quotations: list[Quotation], reports: list[_Report], is_agent: Flags
    ) -> list[int]:
        """The source of each quotation, or -1."""
        outside: dict[int, list[_Report]] = {}
        for report in reports:
            if self._quotation[report.token] < 0:
                outside.setdefault(self._sentence[report.token], []).append(report)
        found = [self._nearest_source(quotation, outside, is_agent) for quotation in quotations]
        for at in range(len(found) - 2, -1, -1):
            if found[at] < 0 and quotations[at].goes_on:
                found[at] = found[at + 1]
        for at, quotation in enumerate(quotations):
            sentence = self._sentence[quotation.start]
            if found[at] >= 0 or not self._stands_alone(quotation):
                continue
            if at and self._sentence[quotations[at - 1].end - 1] == sentence - 1:
                found[at] = found[at - 1]
            if found[at] < 0 and sentence - 1 in outside:
                found[at] = outside[sentence - 1][0].source
            if found[at] < 0:
                found[at] = self._main_subject(sentence - 1, is_agent)
        return found

    def _nearest_source(
        self, quotation: Quotation, outside: dict[int, list[_Report]], is_agent: Flags
    ) -> int:
        start, end, _ = quotation
        sentences = dict.fromkeys((self._sentence[start], self._sentence[end - 1]))
        best, source = (0, 0), -1
        for report in (report for each in sentences for report in outside.get(each, ())[:8]):
            covers = any(left < end and start < right for left, right in report.contents)
            distance = min(abs(report.token - start), abs(report.token - end))
            is_near = report.is_speech or (report.token < start and distance < 12)
            speaks = report.is_speech + is_agent.item(self.sources[report.source].head)
            rank = (3 * covers + speaks + 1, -distance)
            if (covers or is_near) and rank > best:
                best, source = rank, report.source
        return source

    def _stands_alone(self, quotation: Quotation) -> bool:
        """Whether it is whole sentences, and follows another of its document."""
        start, end, _ = quotation
        sentence, document = self._sentence[start], self._view.tokens.document
        rest = self._is_mark[end : self._first_token[self._sentence[end - 1] + 1]]
        is_whole = start == self._first_token[sentence] and all(rest)
        return is_whole and start > 0 and document[start - 1] == document[start]

    def _main_subject(self, sentence: int, is_agent: Flags) -> int:
        for token in range(self._first_token[sentence], self._first_token[sentence + 1]):
            subject = self._subject[token]
            if self._head[token] < 0 and subject >= 0 and is_agent[subject]:
                return self.add(self._phrase(subject))
        return -1

    def _whole_contents(
        self, token: int, source: Source, contents: list[tuple[int, int]], is_speech: bool
    ) -> list[tuple[int, int]]:
        """What the roles miss: a clause that only the dependencies have, or the rest of one."""
        clause = self._clause[token]
        is_missed = not contents and clause > token and self._subject[clause] >= 0
        if is_missed and self._view.tokens.lower[self._start[clause]] not in _QUESTION_WORDS:
            return [(self._start[clause], self._end[clause])]
        left = start = min(token, source.start)
        first = self._first_token[self._sentence[token]]
        is_tag = left > first + 2 and self._is_mark[left - 1] and self._quotation[token] < 0
        last = self._first_token[self._sentence[token] + 1] - 1
        is_last = self._is_mark[min(max(token + 1, source.end), last)]
        reports = contents or (is_last and self._view.tokens.lemma[token] in _TAGS)
        if not (is_speech and is_tag and reports and all(end <= left for _, end in contents)):
            return contents
        first = max(first, left - _LONGEST_CLAUSE)
        while start > first and not (self._is_colon[start - 1] and self._quotation[start - 1] < 0):
            start -= 1
        return [*contents, (start, left)]  # "..., she said"

    def _borrowed_subject(self, token: int) -> Source | None:
        """Its own subject, or for "saying" and "added" that of the verb above."""
        relation = self._view.tokens.relation
        for _ in range(3):
            if self._subject[token] >= 0:
                return self._phrase(self._subject[token])
            if relation[token] not in _BORROWS_SUBJECT or self._head[token] < 0:
                break
            token = self._head[token]
        return None

    def _phrase(self, head: int) -> Source:
        return Source(self._start[head], self._end[head], head)

    def add(self, source: Source) -> int:
        start, end, head = source
        while end - 1 > max(start, head) and self._is_mark[end - 1]:
            end -= 1
        while start < min(head, end - 1) and self._is_mark[start]:
            start += 1
        self.sources.append(Source(start, end, head))
        return len(self.sources) - 1
