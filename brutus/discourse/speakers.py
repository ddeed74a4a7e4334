"""Whom each token is attributed to: by a verb of saying, "according to", or a quotation."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Ints
from brutus.discourse import wordlists as lists
from brutus.discourse.quotations import Quotation, find_quotations
from brutus.discourse.view import View, following

# What a predicate reports, by the first part of its roleset.
_SAYS, _THINKS, _DIRECTS, _CHARGES, _DESCRIBES, _QUOTES = range(1, 7)
_KINDS = {
    stem: kind
    for kind, name in enumerate(
        ("saying", "thinking", "directing", "charging", "describing", "quoting"), _SAYS
    )
    for stem in lists.REPORTING[name]
}
_CONTENT_ROLES = {
    _SAYS: {"ARG1", "C-ARG1"},
    _THINKS: {"ARG1", "C-ARG1"},
    _DIRECTS: {"ARG1", "C-ARG1", "ARG2"},
    _CHARGES: {"ARG2"},
    _DESCRIBES: {"ARG2"},
    _QUOTES: {"ARG2"},
}
_QUESTION_WORDS = frozenset({"whether", "if", "how", "why", "what", "when", "where", "who"})
_BORROWS_SUBJECT = frozenset({"advcl", "conj", "xcomp", "parataxis", "acl"})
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


def attribute(view: View, is_agent: Flags) -> Attribution:
    """`is_agent` [tokens] marks the heads of people and organizations."""
    size = len(view.tokens.head)
    quotations = find_quotations(view)
    quotation = np.full(size, -1, np.int32)
    for number, (start, end, _) in enumerate(quotations):
        quotation[start:end] = number
    reader = _Reader(view, quotation)
    reports = sorted([*reader.predicates(), *reader.according_to()])
    spans = [(start, end, report.source) for report in reports for start, end in report.contents]
    quoted = np.full(size, -1, np.int32)
    for (start, end, _), source in zip(
        quotations, reader.quoters(quotations, reports, is_agent), strict=True
    ):
        if source >= 0:
            quoted[start:end] = source
            spans.append((start, end, source))
    nearest = np.full(size, -1, np.int32)
    for start, end, source in sorted(spans, key=lambda span: span[0] - span[1]):
        nearest[start:end] = source
    return Attribution(reader.sources, nearest, quoted, quotation)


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
        self._subject = view.dependent({"nsubj", "nsubj:pass"}).data
        self._clause = view.dependent({"ccomp"}).data

    def predicates(self) -> Iterator[_Report]:
        view = self._view
        tokens, propositions, arguments = view.tokens, view.propositions, view.arguments
        kinds = propositions.roleset.map(
            lambda name: _KINDS.get(name.partition(".")[0], 0), np.int8
        )
        kinds[propositions.negated & (kinds != _THINKS)] = 0
        is_verb = tokens.tag.map(lambda tag: tag.startswith(("VB", "MD")), np.bool_)
        is_event = is_verb | (tokens.proposition >= 0)
        finite_before = np.concatenate([[0], tokens.tag.isin(_FINITE).cumsum()])
        is_finite = finite_before[arguments.token_end] > finite_before[arguments.token_start]
        is_clause = is_event[arguments.head] | tokens.lower.equals("that")[arguments.token_start]
        asks = (
            tokens.lower.isin(_QUESTION_WORDS)[arguments.token_start]
            & ~(tokens.relation.equals("advcl")[tokens.head[arguments.token_start]])
        )
        rows = list(
            zip(
                arguments.role.tolist(),
                *(c.tolist() for c in (arguments.token_start, arguments.token_end, arguments.head)),
                *(c.tolist() for c in (is_clause, is_finite, asks)),
                strict=True,
            )
        )
        first = propositions.first_argument.data
        for number in np.flatnonzero(kinds).tolist():
            kind, token = kinds.item(number), propositions.token.item(number)
            is_say = propositions.lemma[number] == "say"
            source, contents = None, []
            for role, start, end, head, clause, finite, asking in rows[
                first[number] : first[number + 1]
            ]:
                if role == ("ARG1" if kind == _QUOTES else "ARG0"):
                    source = source or Source(start, end, head)
                elif role in _CONTENT_ROLES[kind] and (kind == _DIRECTS or is_say or not asking):
                    is_content = (clause and finite) if kind == _THINKS else clause
                    if is_content or (finite and (is_say or end <= token)):
                        contents.append((start, end))
            if kind <= _THINKS and not propositions.passive[number]:
                contents = self._whole_contents(token, source, contents, kind == _SAYS)
                source = source or self._borrowed_subject(token)
            if source and not (kind == _DIRECTS and not contents and self._is_bare(token)):
                yield _Report(token, self._add(source), contents, kind in (_SAYS, _DIRECTS))

    def according_to(self) -> Iterator[_Report]:
        tokens = self._view.tokens
        cues = tokens.lower.equals("according") & following(tokens.lower.equals("to"))
        for cue in np.flatnonzero(cues).tolist():
            head = self._head[cue]
            if head <= cue + 1 or tokens.lemma[head] in lists.REPORTING["norms"]:
                continue
            clause = self._head[head]
            while clause >= 0 and self._subject[clause] < 0 and self._head[clause] >= 0:
                clause = self._head[clause]
            sentence = self._sentence[cue]
            start, end = self._first_token[sentence], self._first_token[sentence + 1]
            after = self._end[head]
            # At either end of its sentence it covers all of it, wherever the parser attached it.
            if clause >= 0 and cue > start and not all(self._is_mark[after:end]):
                start, end = self._start[clause], self._end[clause]
            source = self._add(Source(cue + 2, after, head))
            yield _Report(cue, source, [(start, cue), (after, end)], is_speech=True)

    def quoters(
        self, quotations: list[Quotation], reports: list[_Report], is_agent: Flags
    ) -> list[int]:
        """The source of each quotation, or -1."""
        outside: dict[int, list[_Report]] = {}
        for report in reports:
            if self._quotation[report.token] < 0:
                outside.setdefault(self._sentence[report.token], []).append(report)
        found = [self._nearest_source(quotation, outside) for quotation in quotations]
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

    def _nearest_source(self, quotation: Quotation, outside: dict[int, list[_Report]]) -> int:
        start, end, _ = quotation
        sentences = dict.fromkeys((self._sentence[start], self._sentence[end - 1]))
        best, source = (0, 0), -1
        for report in (report for each in sentences for report in outside.get(each, ())[:8]):
            covers = any(left < end and start < right for left, right in report.contents)
            distance = min(abs(report.token - start), abs(report.token - end))
            is_near = report.is_speech or (report.token < start and distance < 12)
            rank = (2 * covers + report.is_speech + 1, -distance)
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
                return self._add(self._phrase(subject))
        return -1

    def _whole_contents(
        self, token: int, source: Source | None, contents: list[tuple[int, int]], is_speech: bool
    ) -> list[tuple[int, int]]:
        """What the roles miss: a clause that only the dependencies have, or the rest of one."""
        clause = self._clause[token]
        is_missed = not contents and clause > token and self._subject[clause] >= 0
        if is_missed and self._view.tokens.lower[self._start[clause]] not in _QUESTION_WORDS:
            return [(self._start[clause], self._end[clause])]
        first = self._first_token[self._sentence[token]]
        left = min(token, source.start) if source else token
        is_tag = left > first + 2 and self._is_mark[left - 1] and self._quotation[token] < 0
        is_tag &= bool(contents) or self._view.tokens.lemma[token] == "say"
        if is_speech and source and is_tag and all(end <= left for _, end in contents):
            return [(first, left)]  # "..., she said"
        return contents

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

    def _is_bare(self, token: int) -> bool:
        return self._view.tokens.lemma[token] not in ("ask", "tell", "urge", "promise", "vow")

    def _phrase(self, head: int) -> Source:
        return Source(self._start[head], self._end[head], head)

    def _add(self, source: Source) -> int:
        start, end, head = source
        while end - 1 > max(start, head) and self._is_mark[end - 1]:
            end -= 1
        while start < min(head, end - 1) and self._is_mark[start]:
            start += 1
        self.sources.append(Source(start, end, head))
        return len(self.sources) - 1
