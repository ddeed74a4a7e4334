"""Whom each token is attributed to: by a verb of saying, "according to", or a quotation."""

from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Ints
from brutus.discourse.quotations import Quotation, find_quotations, find_turns
from brutus.discourse.reports import Report, ReportReader, Source
from brutus.discourse.view import View


class Attribution(NamedTuple):
    sources: list[Source]
    nearest: Ints  # [tokens], into `sources`; -1 for the author
    quoted: Ints  # [tokens], the source whose own words it is among; -1 for none
    quotation: Ints  # [tokens], the number of the quotation that it is in; -1 for none


def attribute(view: View, is_agent: Flags, is_named: Flags) -> Attribution:
    """Flags [tokens] mark the heads of people and organizations, and the words of their names."""
    size = len(view.tokens.head)
    quotations = find_quotations(view)
    quotation = np.full(size, -1, np.int32)
    for number, (start, end, _) in enumerate(quotations):
        quotation[start:end] = number
    reader = ReportReader(view, quotation)
    reports = sorted([*reader.predicates(), *reader.according_to()])
    spans = []
    quoted, nearest = np.full((2, size), -1, np.int32)
    for turn in find_turns(view, is_named):
        source = reader.add(Source(turn.label_start, turn.label_end, turn.label_end - 1))
        quoted[turn.start : turn.end] = nearest[turn.start : turn.end] = source
    quoters = _Quoters(view, reader, quotation, is_agent).sources(quotations, reports)
    for (start, end, _), source in zip(quotations, quoters, strict=True):
        quoted[start:end] = source
        if source >= 0:
            spans.append((start, end, source))
    # What follows "I think" in someone's own words is still theirs.
    is_self = view.tokens.lower.isin({"i", "we", "'s"}) & (quoted >= 0)
    for report in reports:
        if not is_self[reader.sources[report.source].head]:
            spans += [(start, end, report.source) for start, end in report.contents]
    for start, end, source in sorted(spans, key=lambda span: span[0] - span[1]):
        nearest[start:end] = source
    return Attribution(reader.sources, nearest, quoted, quotation)


class _Quoters:
    def __init__(self, view: View, reader: ReportReader, quotation: Ints, is_agent: Flags) -> None:
        self._view, self._reader, self._is_agent = view, reader, is_agent
        self._quotation, self._head = quotation.data, view.tokens.head.data
        self._sentence = view.tokens.sentence.data
        self._first_token = view.sentences.first_token.data

    def sources(self, quotations: list[Quotation], reports: list[Report]) -> list[int]:
        """The source of each quotation, or -1."""
        outside: dict[int, list[Report]] = {}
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
                found[at] = self._main_subject(sentence - 1)
        return found

    def _nearest_source(self, quotation: Quotation, outside: dict[int, list[Report]]) -> int:
        start, end, _ = quotation
        sentences = dict.fromkeys((self._sentence[start], self._sentence[end - 1]))
        best, source = (0, 0), -1
        for report in (report for each in sentences for report in outside.get(each, ())[:8]):
            covers = any(left < end and start < right for left, right in report.contents)
            distance = min(abs(report.token - start), abs(report.token - end))
            is_near = report.is_speech or (report.token < start and distance < 12)
            speaks = report.is_speech + self._is_agent.item(
                self._reader.sources[report.source].head
            )
            rank = (3 * covers + speaks + 1, -distance)
            if (covers or is_near) and rank > best:
                best, source = rank, report.source
        return source

    def _stands_alone(self, quotation: Quotation) -> bool:
        """Whether it is whole sentences, and follows another of its document."""
        start, end, _ = quotation
        sentence, document = self._sentence[start], self._view.tokens.document
        rest = self._reader.is_mark[end : self._first_token[self._sentence[end - 1] + 1]]
        is_whole = start == self._first_token[sentence] and all(rest)
        return is_whole and start > 0 and document[start - 1] == document[start]

    def _main_subject(self, sentence: int) -> int:
        for token in range(self._first_token[sentence], self._first_token[sentence + 1]):
            subject = self._reader.subject[token]
            if self._head[token] < 0 and subject >= 0 and self._is_agent[subject]:
                return self._reader.add(self._reader.phrase(subject))
        return -1
