"""Each event's date, from its time argument, its tense and the date of its document."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from brutus.core.arrays import Flags, Ints
from brutus.core.propositions import is_light_verb
from brutus.discourse import times
from brutus.discourse.clauses import VERBS, Clauses, holds
from brutus.discourse.factuality import Factuality
from brutus.discourse.implications import FUTURE, UNCERTAIN
from brutus.text.dates import MONTHS, article_date
from brutus.text.wordlists import word_set

_DAYS = frozenset({*times.WEEKDAYS, "yesterday", "today", "tomorrow"})
# Verbs that tell of a single day even in the simple present.
_DATED = word_set(
    """begin start open close end expire meet vote arrive leave say announce mark celebrate publish
    launch resume go come hold"""
)
_ADJUNCTS = word_set("obl obl:unmarked obl:tmod nmod:unmarked nmod:tmod")
_AWAITING = word_set("of before for to until")  # as in "ahead of Sunday's vote"
_APART = word_set("because due after following since before despite")  # "after a fire Monday"
_CHANGING = word_set(
    """rise fall grow drop climb jump slip decline increase decrease narrow widen double soar surge
    plunge ease improve shrink"""
)
_COMMITTING = word_set("agree threaten promise pledge vow offer decide vote propose")
_GONE = word_set("last yesterday ago")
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
        predicate = propositions.token[number]
        if _is_of_comparison(clauses, predicate, start) or _is_of_term(clauses, predicate, start):
            continue
        sentence = propositions.sentence[number]
        if sentence > last_sentence + 1 or documents[sentence] != documents[last_sentence]:
            last = None
        today = article_date(view.documents[documents[sentence]].date)
        if time := times.resolve(parts, today, int(tenses[number]), last):
            is_gone = not _GONE.isdisjoint(parts.values())
            dated = _commitment(clauses, number) if is_gone else number
            dates[dated] = dates[dated] or str(time)
            if "then" not in parts:
                last, last_sentence = time, sentence
    for one, other in _sharing_a_time(clauses, factuality):
        dates[one] = dates[one] or dates[other]
    return {"event_date": pa.array(dates, pa.string())}


def _sharing_a_time(clauses: Clauses, factuality: Factuality) -> Iterator[tuple[int, int]]:
    """Pairs of a proposition and one whose time it takes, if it has none."""
    own, proposition = clauses.of_predicate, clauses.view.tokens.proposition
    above = np.where(clauses.head[own] < 0, -1, proposition[clauses.head[own]])
    is_begun = clauses.relation.equals("xcomp")
    is_begun &= holds(clauses.lemma.isin({"begin", "start", "resume"}), clauses.head)
    is_light = holds(clauses.view.propositions.roleset.map(is_light_verb, np.bool_), above)
    number, complement = np.arange(len(own)), proposition[own]
    is_copula = own != clauses.view.propositions.token
    for one, other, wanted in (
        (above, number, is_begun[own] | (factuality.is_carried_out & is_light)),
        (number, above, factuality.is_carried_out),  # "launched an attack on Monday"
        (number, complement, is_copula),  # "was ill on Monday"
        (complement, number, is_copula),
    ):
        rows = wanted & (one >= 0) & (other >= 0)
        yield from zip(one[rows].tolist(), other[rows].tolist(), strict=True)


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
    yield from _stray_days(clauses, is_read)


def _stray_days(clauses: Clauses, is_read: Flags) -> Iterator[tuple[int, int, str]]:
    """Wire style puts a bare day anywhere, and the labeler may leave it in another argument."""
    word, tokens = clauses.word, clauses.view.tokens
    is_figure = clauses.tag.equals("CD")
    is_month = word.isin(MONTHS) & tokens.following(is_figure)
    # In "Monday, March 4" and "May 11, 1985" the rest of the date follows the comma.
    goes_on = word.isin({"'s", "and"}) | (word.equals(",") & tokens.following(is_month | is_figure))
    is_day = word.isin(_DAYS) & ~tokens.following(goes_on)
    is_bare = ~clauses.has(clauses.is_marker) & ~tokens.preceding(clauses.tag.isin({"IN", "TO"}))
    is_day |= is_month & is_bare & ~tokens.following(tokens.following(goes_on))
    days = np.flatnonzero(is_day & clauses.relation.isin(_ADJUNCTS))
    proposition = np.full(len(is_day), -1, np.int32)
    proposition[clauses.of_predicate] = np.arange(len(clauses.of_predicate))
    is_occasion = clauses.relation.equals("obl") & (clauses.marker({"in", "at", "during"}) >= 0)
    is_apart = clauses.marker(_APART) >= 0
    for day in days.tolist():
        start = max(day - 1, clauses.view.sentences.first_token[tokens.sentence[day]])
        words = " ".join(word[token] for token in range(start, day + 1 + is_month[day]))
        token, is_taken = day, is_read[day]
        for _ in range(_DEEPEST):
            below, token = token, clauses.head[token]
            if token < 0 or is_apart[below]:
                break
            if proposition[token] < 0:
                continue
            # The day of "in trading yesterday" is that of the trading, and of the verb above it.
            if not is_taken or is_occasion[below]:
                yield day, int(proposition[token]), words
            if not clauses.is_noun[token]:
                break
            is_taken = True


def _is_of_comparison(clauses: Clauses, predicate: int, start: int) -> bool:
    """Whether a time is an earlier figure's, as in "rose to 5 from 4 in 1985"."""
    word, has_figure = clauses.word, False
    if word[predicate] == "compared" and clauses.subject[predicate] < 0:
        return True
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


def _is_of_term(clauses: Clauses, predicate: int, start: int) -> bool:
    """Whether a time is a payment's term, as in "payable May 5 to holders of record April 2"."""
    clause = clauses.head[predicate] if clauses.is_auxiliary[predicate] else predicate
    near = range(max(start - 4, 0), min(start + 2, len(clauses.head)))
    sentence = clauses.view.tokens.sentence
    words = " ".join(
        clauses.word[token]
        for token in near
        if token != clause and sentence[token] == sentence[start]
    )
    return any(term in words for term in ("payable", "of record", "record as of"))


def _commitment(clauses: Clauses, number: int) -> int:
    """In "agreed to sell it last year" the time is the agreeing's, since the sale came later."""
    token = clauses.of_predicate[number]
    for _ in range(_DEEPEST):
        if clauses.relation[token] != "xcomp" or (token := clauses.head[token]) < 0:
            break
        if clauses.lemma[token] in _COMMITTING and clauses.tag[token] == "VBD":
            above = int(clauses.view.tokens.proposition[token])
            return above if above >= 0 else number
    return number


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
    is_pending = clauses.verb_is({"VBZ", "VBP"}) & clauses.relation.equals("advcl")
    is_pending &= clauses.child_in({"when", "once", "until", "before"}) >= 0
    rules = (  # the first that holds decides
        (
            is_participle[own] & (clauses.marker({"as"})[own] >= 0) & ~clauses.is_finite[own],
            times.PAST,
        ),
        ((factuality.value == FUTURE) | is_pending[own], times.FUTURE),
        (clauses.is_perfect[own], times.PAST),
        (is_noun & (is_awaited | ~looks_back), times.EITHER),
        (is_could | (looks_back & is_open), times.EITHER),
        (looks_back, times.PAST),
        (is_modal | is_open | is_progressive, times.FUTURE),
        (clauses.is_gerund[own], times.PAST),
    )
    return np.select([rows for rows, _ in rules], [tense for _, tense in rules], times.EITHER)
