"""Each event's date, from its time argument, its tense and the date of its document."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from brutus.core.arrays import Ints
from brutus.discourse import times
from brutus.discourse.clauses import VERBS, Clauses, holds
from brutus.discourse.factuality import Factuality
from brutus.discourse.implications import FUTURE, UNCERTAIN
from brutus.text.dates import article_date
from brutus.text.wordlists import word_set

_DAYS = frozenset({*times.WEEKDAYS, "yesterday", "today", "tomorrow"})
# Verbs that tell of a single day even in the simple present.
_DATED = word_set(
    """begin start open close end expire meet vote arrive leave say announce mark celebrate publish
    launch resume go come hold"""
)
_ADJUNCTS = word_set("obl obl:unmarked obl:tmod nmod:unmarked nmod:tmod")
_AWAITING = word_set("of before for to until")  # as in "ahead of Sunday's vote"
_CHANGING = word_set(
    """rise fall grow drop climb jump slip decline increase decrease narrow widen double soar surge
    plunge ease improve shrink"""
)
_LONGEST_FIGURE = 14  # words, as in "from $5 million, or 40 cents a share,"
_LONGEST = 14  # words of a time argument that are read
_DEEPEST = 4  # steps up to a verb


def event_dates(clauses: Clauses, factuality: Factuality) -> dict[str, pa.Array]:
    view = clauses.view
    propositions, documents = view.propositions, view.sentences.document
    tenses = _tenses(clauses, factuality)
    dates: list[str | None] = [None] * len(propositions.token)
    last, last_sentence = None, -1
    for start, number, words in sorted(_time_phrases(clauses)):
        parts = None if dates[number] else times.find_expression(words)
        if parts is None or (words == "today" and _is_state(clauses, number)):
            continue
        if _is_of_comparison(clauses, propositions.token[number], start):
            continue
        sentence = propositions.sentence[number]
        if sentence > last_sentence + 1 or documents[sentence] != documents[last_sentence]:
            last = None
        today = article_date(view.documents[documents[sentence]].date)
        if time := times.resolve(parts, today, int(tenses[number]), last):
            dates[number] = str(time)
            if "then" not in parts:
                last, last_sentence = time, sentence
    return {"event_date": pa.array(dates, pa.string())}


def _time_phrases(clauses: Clauses) -> Iterator[tuple[int, int, str]]:
    """Each one's first token, its proposition, and its words up to any verb."""
    arguments, word = clauses.view.arguments, clauses.word
    rows = np.flatnonzero(arguments.role.equals("ARGM-TMP"))
    is_verb = clauses.tag.isin((VERBS | {"MD"}) - {"VBG"}) & ~word.isin({"may", "march"})
    verbs = np.append(np.flatnonzero(is_verb), len(is_verb))
    starts = arguments.token_start[rows]
    ends = np.minimum(
        arguments.token_end[rows], np.minimum(starts + _LONGEST, verbs[verbs.searchsorted(starts)])
    )
    is_read = np.zeros(len(is_verb), np.bool_)
    values, codes = word.values, word.codes
    for number, start, end in zip(
        arguments.proposition[rows].tolist(), starts.tolist(), ends.tolist(), strict=True
    ):
        is_read[start:end] = True
        yield start, number, " ".join([values[code] for code in codes[start:end].tolist()])
    # Wire style puts a bare day anywhere, as in "said in a statement Tuesday", and the labeler may
    # leave it inside another argument.
    sentence, first_token = clauses.view.tokens.sentence, clauses.view.sentences.first_token
    is_stray = word.isin(_DAYS) & ~is_read & ~clauses.before({"'s", ",", "and"})
    is_stray &= clauses.relation.isin(_ADJUNCTS)
    for token in np.flatnonzero(is_stray).tolist():
        if (number := _proposition_above(clauses, token)) >= 0:
            start = max(token - 1, first_token[sentence[token]])
            yield token, number, " ".join(values[code] for code in codes[start : token + 1])


def _proposition_above(clauses: Clauses, token: int) -> int:
    for _ in range(_DEEPEST):
        token = clauses.head[token]
        if token < 0:
            break
        if (number := clauses.view.tokens.proposition[token]) >= 0:
            return int(number)
    return -1


def _is_of_comparison(clauses: Clauses, predicate: int, start: int) -> bool:
    """Whether a time is an earlier figure's, as in "rose to 5 from 4 in 1985"."""
    word, has_figure = clauses.word, False
    for token in range(start - 1, max(predicate, start - _LONGEST_FIGURE), -1):
        if word[token] == "from":
            changes = clauses.lemma[predicate] in _CHANGING or word[token - 1] in ("up", "down")
            return has_figure and changes
        if word[token] in ("against", "versus", "compared"):
            return has_figure and clauses.tag[token - 1] in ("CD", "NNS", ",")
        if word[token] == "to":
            break
        has_figure |= clauses.tag[token] == "CD"
    return False


def _is_state(clauses: Clauses, number: int) -> bool:
    """Whether "today" would mean nowadays."""
    verb = clauses.verb[clauses.of_predicate[number]]
    is_simple = verb == clauses.view.propositions.token[number]
    return is_simple and clauses.tag[verb] in ("VBZ", "VBP") and clauses.lemma[verb] not in _DATED


def _tenses(clauses: Clauses, factuality: Factuality) -> Ints:
    """Whether each proposition looks back or ahead. One with no tense takes that above it."""
    own = clauses.of_predicate
    is_participle = clauses.tag.equals("VBN") & ~clauses.is_infinitive
    is_tensed = clauses.is_finite | is_participle | (clauses.head < 0)
    tensed = own
    for _ in range(_DEEPEST):
        tensed = np.where(is_tensed[tensed], tensed, clauses.head[tensed])
    looks_back = (clauses.verb_is({"VBD", "VBN"}) | clauses.is_perfect)[tensed]
    is_modal = clauses.verb_is({"MD"})[tensed] & ~looks_back
    is_infinitive = clauses.is_infinitive[own]
    is_tried = holds(clauses.lemma.isin({"try", "attempt", "seek"}), clauses.head[own])
    is_open = is_infinitive & (factuality.value == UNCERTAIN) & ~is_tried
    is_progressive = clauses.tag.equals("VBG")[tensed] & clauses.is_finite[tensed]
    is_could = clauses.word.equals("could")[clauses.verb[tensed]]
    is_noun, is_awaited = clauses.is_noun[own], clauses.marker(_AWAITING)[own] >= 0
    rules = (  # the first that holds decides
        (
            is_participle[own] & (clauses.marker({"as"})[own] >= 0) & ~clauses.is_finite[own],
            times.PAST,
        ),
        (factuality.value == FUTURE, times.FUTURE),
        (clauses.is_perfect[own], times.PAST),
        (is_noun & (is_awaited | ~looks_back), times.EITHER),
        (is_could | (looks_back & is_open), times.EITHER),
        (looks_back, times.PAST),
        (is_modal | is_open | is_progressive, times.FUTURE),
        (clauses.is_gerund[own], times.PAST),
    )
    return np.select([rows for rows, _ in rules], [tense for _, tense in rules], times.EITHER)
