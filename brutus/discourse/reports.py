"""Reported speech and thought: predicates such as "say", "according to", and their sources."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Ints
from brutus.discourse import wordlists as lists
from brutus.discourse.view import View
from brutus.text.wordlists import word_set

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
# These have no object in "..., she said today", so what they report is before them.
_TAGS = word_set("say add show report announce note write estimate explain warn predict tell")
_SOURCES = lists.PERSON_NOUNS | lists.ORGANIZATION_NOUNS | lists.REPORTING["texts"]
_FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})


class Source(NamedTuple):
    """A speaker's tokens."""

    start: int
    end: int
    head: int


class Report(NamedTuple):
    token: int
    source: int
    contents: list[tuple[int, int]]
    is_speech: bool


def _stem(roleset: str) -> str:
    """The verb of a roleset, which its nouns share: "call" for "call_on.01"."""
    return roleset.partition(".")[0].partition("_")[0]


def _finite_before(view: View) -> Ints:
    """[tokens + 1], how many finite verbs come before each."""
    return np.concatenate([[0], view.tokens.tag.isin(_FINITE).cumsum()])


def _is_headline_passive(view: View) -> Flags:
    """As in "Bank urged to cut rates": a headline has no past tense, and leaves out "is"."""
    tokens, first_token = view.tokens, view.sentences.first_token
    is_headline = np.zeros(len(first_token) - 1, np.bool_)
    is_headline[view.first_sentence[:-1]] = True
    is_headline &= tokens.form.map(lambda form: form[-1:].isalnum(), np.bool_)[first_token[1:] - 1]
    is_past = tokens.tag.isin({"VBD", "VBN"})
    is_open = tokens.following(tokens.tag.isin({"TO", "VBG"}))
    return is_headline[tokens.sentence] & is_past & is_open


def _shapes(view: View) -> Ints:
    tokens, arguments = view.tokens, view.arguments
    start, head = arguments.token_start, np.maximum(arguments.head, arguments.token_start)
    is_verb = tokens.tag.map(lambda tag: tag.startswith(("VB", "MD")), np.bool_)
    finite_before = _finite_before(view)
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


class ReportReader:
    """`sources` grows as reports are read."""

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
        self.is_mark = tokens.lower.isin({",", ".", ":", ";", '"', "'", "--", "-", "?", "!"}).data
        self._is_colon = tokens.lower.equals(":").data
        self.subject = view.dependent({"nsubj", "nsubj:pass"}).data
        self._clause, self._object = view.dependent({"ccomp"}).data, view.dependent({"obj"}).data
        self._finite_before = _finite_before(view).data
        is_thing = tokens.tag.equals("NN") & ~tokens.lemma.isin(_SOURCES)
        self._is_fact = (tokens.tag.equals("DT") | (is_thing & (quotation >= 0))).data

    def predicates(self) -> Iterator[Report]:
        propositions, arguments = self._view.propositions, self._view.arguments
        tokens = self._view.tokens
        kinds = propositions.roleset.map(lambda roleset: _KINDS.get(_stem(roleset), 0), np.int8)
        kinds[propositions.negated & (kinds != _THINKS)] = 0
        is_withheld = tokens.lemma.isin({"decline", "refuse"})[tokens.head]
        is_withheld &= tokens.relation.equals("xcomp")
        kinds[(is_withheld | _is_headline_passive(self._view))[propositions.token]] = 0
        columns = (arguments.token_start, arguments.token_end, arguments.head, _shapes(self._view))
        rows = list(zip(arguments.role.tolist(), *(c.tolist() for c in columns), strict=True))
        first = propositions.first_argument.data
        has_auxiliary = self._view.dependent({"aux:pass"})[propositions.token] >= 0
        passive = (propositions.passive | has_auxiliary).data
        for number in np.flatnonzero(kinds).tolist():
            kind, token = kinds.item(number), propositions.token.item(number)
            is_passive, stem = passive[number], _stem(propositions.roleset[number])
            roles, shapes = _CONTENTS[kind]
            if stem in lists.REPORTING["of_any_clause"]:
                shapes = {_STATEMENT, _PHRASE}
            source, contents = None, []
            for role, start, end, head, shape in rows[first[number] : first[number + 1]]:
                if role == ("ARG1" if kind == _QUOTES else "ARG0"):
                    is_subject = is_passive and kind != _QUOTES and start < token
                    source = source or (None if is_subject else Source(start, end, head))
                elif role in roles and (shape in shapes or (shape and stem == "say")):
                    # That she is "quoted as saying" it is not among her words.
                    is_saying = kind == _QUOTES and tokens.tag[head] == "VBG"
                    contents.append((head + 1 if is_saying else start, end))
            if not is_passive:
                if not source and propositions.kind[number] == "verb":
                    source = self._borrowed_subject(token)
                if source and kind <= _THINKS:
                    contents = self._whole_contents(token, source, contents, kind == _SAYS)
            if source and stem in lists.REPORTING["of_evidence"] and self._is_fact[source.head]:
                continue
            is_speech = stem in lists.REPORTING["of_quotations"] or (
                kind == _SAYS and bool(contents)
            )
            if source and (contents or is_speech or kind >= _DIRECTS):
                yield Report(token, self.add(source), contents, is_speech)

    def according_to(self) -> Iterator[Report]:
        tokens = self._view.tokens
        cues = tokens.lower.equals("according") & tokens.following(tokens.lower.equals("to"))
        for cue in np.flatnonzero(cues).tolist():
            head = self._head[cue]
            if head <= cue + 1 or tokens.lemma[head] in lists.REPORTING["norms"]:
                continue
            clause = self._head[head]
            while clause >= 0 and self.subject[clause] < 0 and self._head[clause] >= 0:
                clause = self._head[clause]
            sentence = self._sentence[cue]
            start, end = self._first_token[sentence], self._first_token[sentence + 1]
            start, end = max(start, cue - _LONGEST_CLAUSE), min(end, cue + _LONGEST_CLAUSE)
            after = self._end[head]
            # At either end of its sentence it covers all of it, wherever the parser attached it.
            if clause >= 0 and cue > start and not all(self.is_mark[after:end]):
                start, end = self._start[clause], self._end[clause]
            source = self.add(Source(cue + 2, after, head))
            yield Report(cue, source, [(start, cue), (after, end)], is_speech=True)

    def _whole_contents(
        self, token: int, source: Source, contents: list[tuple[int, int]], is_speech: bool
    ) -> list[tuple[int, int]]:
        """What the roles miss: a clause that only the dependencies have, or the rest of one."""
        clause = self._clause[token]
        is_missed = not contents and clause > token and self.subject[clause] >= 0
        if is_missed and self._view.tokens.lower[self._start[clause]] not in _QUESTION_WORDS:
            return [(self._start[clause], self._end[clause])]
        if not is_speech or self._quotation[token] >= 0:
            return contents
        left, above = min(token, source.start), self._head[token]
        is_quoted = above >= 0 and self._view.tokens.lemma[above] == "quote"
        if is_quoted and 0 <= self.subject[above] < left:  # "..., the paper quoted her as saying"
            left = self._start[self.subject[above]]
        first = max(self._first_token[self._sentence[token]], left - _LONGEST_CLAUSE)
        while left > first and self._view.tokens.form[left - 1].istitle():  # a title, left out
            left -= 1
        is_tag = left > first + 2 and self.is_mark[left - 1]
        if not is_tag or any(end > left for _, end in contents):
            return contents
        if not contents and not self._closes_a_report(token, source):
            return contents
        start = left
        while start > first and not (self._is_colon[start - 1] and self._quotation[start - 1] < 0):
            start -= 1
        return [*contents, (start, left)]  # "..., she said"

    def _closes_a_report(self, token: int, source: Source) -> bool:
        """Whether a verb ends its clause, or has only the likes of "today" after it."""
        lemma, end = self._view.tokens.lemma[token], self._first_token[self._sentence[token] + 1]
        is_last = bool(self.is_mark[min(max(token + 1, source.end), end - 1)])
        is_bare = self._finite_before[end] == self._finite_before[token + 1]
        is_bare &= lemma in ("say", "tell") or self._object[token] < 0
        is_bare &= (
            self._view.tokens.tag[token] in _FINITE or self._view.tokens.lower[token - 1] == "as"
        )
        return lemma in _TAGS and (is_last or is_bare)

    def _borrowed_subject(self, token: int) -> Source | None:
        """Its own subject, or for "saying" and "added" that of the verb above."""
        relation = self._view.tokens.relation
        for _ in range(3):
            if self.subject[token] >= 0:
                return self.phrase(self.subject[token])
            if relation[token] not in _BORROWS_SUBJECT or self._head[token] < 0:
                break
            token = self._head[token]
        return None

    def phrase(self, head: int) -> Source:
        return Source(self._start[head], self._end[head], head)

    def add(self, source: Source) -> int:
        start, end, head = source
        while end - 1 > max(start, head) and self.is_mark[end - 1]:
            end -= 1
        while start < min(head, end - 1) and self.is_mark[start]:
            start += 1
        self.sources.append(Source(start, end, head))
        return len(self.sources) - 1
