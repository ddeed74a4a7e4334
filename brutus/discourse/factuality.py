"""Whether each event is presented as having happened, and the word that says otherwise."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from brutus.core.arrays import Flags, Ints
from brutus.discourse.clauses import VERBS, Clauses, first_of, holds, where
from brutus.discourse.implications import (
    ASSERTED,
    CONDITIONS,
    FACTUALITIES,
    FAILING,
    GOING,
    RESULTS,
    Implication,
    Links,
    links_of,
)
from brutus.discourse.times import WEEKDAYS
from brutus.text.dates import MONTHS
from brutus.text.wordlists import word_set

_NEGATIONS = word_set("not n't nt never hardly scarcely")
_NOBODY = word_set("nobody none nothing neither noone nowhere")
_NOT_AFTER_NO = word_set("more less fewer later longer matter sooner doubt wonder , .")
_WILL = word_set("will 'll wo shall ll")
_WOULD = word_set("would 'd")
_CAN = word_set("can ca could")
_POLITE = word_set("like love prefer appreciate recommend suggest say")  # after "I would"
_ASIDES = word_set("look ask think consider compare remember recall like will")  # after "if you"
_PERIODS = word_set("week weekend month year spring summer autumn fall winter") | {
    *WEEKDAYS,
    *MONTHS,
}
_AIMS = word_set(
    "goal aim purpose idea objective intention hope task job mission priority challenge"
)
_HEDGES = word_set(
    """allegedly reportedly supposedly purportedly ostensibly possibly perhaps maybe probably
    presumably apparently seemingly likely potentially conceivably hopefully"""
)
_DOUBTFUL = word_set(
    """alleged suspected possible potential purported supposed rumored rumoured apparent probable
    likely proposed attempted threatened hypothetical prospective any"""
)
_COMING = word_set("planned scheduled upcoming forthcoming impending imminent future expected next")


class Factuality(NamedTuple):
    """Of each proposition."""

    value: Ints  # into FACTUALITIES
    cue: Ints  # a token, or -1
    negated: Flags
    is_carried_out: Flags  # by the verb that it is the object of, as in "launched an attack"

    def columns(self, clauses: Clauses) -> dict[str, pa.Array]:
        view = clauses.view
        cue = self.cue - view.sentences.first_token[view.propositions.sentence]
        return {
            "factuality": pa.array(FACTUALITIES).take(self.value),
            "cue": pa.array(cue, pa.int32(), mask=self.value == ASSERTED),
            "negated": pa.array(self.negated),
        }


def factuality_of(clauses: Clauses) -> Factuality:
    """Pass factuality down from each root, through each link and then each clause's own cues."""
    links, neither = links_of(clauses), _neither(clauses)
    # For each token and each factuality of its governor: its own, and the cue if that is here.
    results = RESULTS[links.implication]
    cues = np.where(results == results[:, :1], links.cue[:, None], -1)
    for cue, implication in _own_cues(clauses, links, neither):
        rows = np.flatnonzero(cue >= 0)
        changed = RESULTS[implication][results[rows]]
        cues[rows] = np.where(changed != results[rows], cue[rows, None], cues[rows])
        results[rows] = changed

    value, cue = results[:, ASSERTED].copy(), cues[:, ASSERTED].copy()
    rows = np.flatnonzero(links.implication != Implication.PRESUPPOSED)
    governors = links.governor[rows]
    for _ in rows:  # each round settles one more level
        new_value = results[rows, value[governors]]
        new_cue = first_of(cues[rows, value[governors]], cue[governors])
        if np.array_equal(new_value, value[rows]) and np.array_equal(new_cue, cue[rows]):
            break
        value[rows], cue[rows] = new_value, new_cue
    heads = clauses.of_predicate
    negated = clauses.view.propositions.negated | (neither[heads] >= 0)
    is_carried_out = np.isin(links.implication, (Implication.SAME, Implication.ACCOMPANYING))
    is_carried_out &= clauses.is_noun & clauses.relation.isin({"obj", "nsubj:pass"})
    return Factuality(value[heads].astype(np.int32), cue[heads], negated, is_carried_out[heads])


def _own_cues(clauses: Clauses, links: Links, neither: Ints) -> Iterator[tuple[Ints, Implication]]:
    """Each token's cue of each kind, from the widest scope to the narrowest."""
    word = clauses.word
    negative = _negative_noun(clauses)
    negation = first_of(neither, _negation(clauses), _negative_argument(clauses, negative))
    yield _question(clauses), Implication.OPEN
    yield _order(clauses), Implication.OPEN
    yield _condition(clauses), Implication.OPEN

    modal = clauses.child(clauses.tag.equals("MD") & clauses.is_auxiliary)
    modal = first_of(clauses.shared(modal, clauses.shares_auxiliary), _role(clauses, "ARGM-MOD"))
    modal = where(holds(clauses.tag.equals("MD"), modal), modal)
    would = holds(word.isin(_WOULD), modal) & ~clauses.is_perfect
    # "Would" is the past of "will" in what someone said.
    is_reported = (
        np.isin(links.implication, (Implication.ENTAILED, Implication.PLANNED))
        & clauses.is_past[links.governor]
    )
    is_own = holds(word.isin({"i", "we", "you"}), clauses.subject)
    is_reported &= ~is_own & ~_is_supposition(clauses)
    will = holds(word.isin(_WILL), modal) | (would & is_reported)
    cannot = (negation >= 0) & (would | holds(word.isin(_CAN), modal))
    is_polite = is_own & would & clauses.lemma.isin(_POLITE)
    is_past_time = clauses.is_past & (clauses.child_in({"when", "whenever"}) >= 0)
    is_habit = would & clauses.has(is_past_time & clauses.relation.equals("advcl")) & ~will
    yield where(~will & ~cannot & ~is_polite & ~is_habit, modal), Implication.HEDGED
    hedge = clauses.child(word.isin(_HEDGES) & clauses.relation.equals("advmod"))
    yield clauses.shared(hedge, clauses.shares_subject), Implication.OPEN
    prospect = _prospect(clauses)
    is_aim = holds(clauses.lemma.isin(_AIMS), clauses.subject)
    yield where(is_aim, prospect), Implication.OPEN
    yield first_of(where(will, modal), prospect), Implication.PLANNED

    is_modifier = clauses.relation.isin({"amod", "det"}) & clauses.is_noun[clauses.head]
    yield clauses.child(is_modifier & word.isin(_DOUBTFUL)), Implication.HEDGED
    yield clauses.child(is_modifier & word.isin(_COMING)), Implication.PLANNED
    is_attempt = clauses.has(clauses.is_infinitive) | clauses.lemma.isin(
        {"attempt", "effort", "bid"}
    )
    yield where(~is_attempt, clauses.child(is_modifier & word.isin(FAILING))), Implication.EXCLUDED
    yield negation, Implication.OPPOSITE
    yield negative, Implication.ABSENT


def _is_supposition(clauses: Clauses) -> Flags:
    """As in "any tax would hurt", "a rise would hurt" and "it would be rash to sell"."""
    is_event = clauses.view.tokens.proposition >= 0
    is_supposed = clauses.child_in({"any", "such"}) >= 0
    is_indefinite = is_event & (clauses.child_in({"a", "an"}) >= 0)
    is_opinion = clauses.has(clauses.relation.equals("cop")) & clauses.has(clauses.has_to)
    is_opinion &= holds(clauses.word.equals("it"), clauses.subject)
    is_cause = holds(is_supposed | is_indefinite, clauses.subject) & ~clauses.is_passive
    return is_opinion | is_cause


def _role(clauses: Clauses, role: str) -> Ints:
    """The last token of each clause's argument in this role."""
    arguments, propositions = clauses.view.arguments, clauses.view.propositions
    rows = np.flatnonzero(arguments.role.equals(role))
    # A noun also takes its light verb's "not" or "may", which reaches it through that verb.
    owner, (start, end) = arguments.proposition[rows], clauses.view.tokens.extent
    token, word = arguments.token_start[rows], propositions.token[owner]
    rows = rows[
        propositions.kind.equals("verb")[owner] | ((start[word] <= token) & (token < end[word]))
    ]
    found = np.full(len(clauses.head), -1, np.int32)
    found[clauses.of_predicate[arguments.proposition[rows]]] = arguments.token_end[rows] - 1
    return found


def _negation(clauses: Clauses) -> Ints:
    word, relation = clauses.word, clauses.relation
    is_negation = word.isin(_NEGATIONS) & ~clauses.before({"only", "just", "merely", "least"})
    is_negation &= ~clauses.view.tokens.preceding(clauses.is_outer_copula)
    is_negation |= word.equals("longer") & clauses.after({"no"})
    # "Nearly died" did not happen, but "nearly doubled" did, near enough.
    is_near_miss = word.isin({"almost", "nearly"}) & (clauses.head == clauses.token + 1)
    is_near_miss &= (
        clauses.tag.equals("VBD") & ~clauses.lemma.isin({"double", "triple", "quadruple", "halve"})
    )[clauses.head]
    own = clauses.child((is_negation | is_near_miss) & ~relation.isin({"cc", "conj", "fixed"}))
    own = first_of(own, where(clauses.auxiliary >= 0, own[clauses.auxiliary]))
    is_contrast = clauses.child_in({"but"}) >= 0
    propositions, labelled = clauses.view.propositions, np.zeros(len(own), np.bool_)
    labelled[clauses.of_predicate[propositions.negated]] = True
    unmarked = where(clauses.tag.isin(VERBS)[clauses.verb], clauses.token)
    found = first_of(
        clauses.shared(own, clauses.shares_auxiliary & ~is_contrast),
        where(labelled, first_of(_role(clauses, "ARGM-NEG"), unmarked)),
    )
    # What did not open until May did open.
    is_late = (
        clauses.is_past
        & clauses.has(clauses.marker({"until", "till"}) >= 0)
        & holds(word.isin({"not", "n't"}), found)
        & ~clauses.is_perfect
    )
    return where(~is_late, found)


def _neither(clauses: Clauses) -> Ints:
    """The "neither" or "nor" of a verb, or of its subject or object."""
    own = clauses.child(
        clauses.word.isin({"neither", "nor"})
        & ~clauses.relation.isin({"nsubj", "nsubj:pass", "obj"})
    )
    # The parser may hang "neither" anywhere, but "nor" is on the second conjunct.
    is_second = (
        clauses.relation.equals("conj")
        & holds(clauses.word.equals("nor"), own)
        & (clauses.subject < 0)
    )
    own = first_of(own, where(clauses.after({"neither"}), clauses.token - 1))
    own = first_of(own, where(clauses.has(is_second), own[clauses.child(is_second)]))
    own = clauses.shared(own, clauses.shares_subject & ~(clauses.child_in({"but", "and"}) >= 0))
    argument = clauses.child((own >= 0) & clauses.relation.isin({"nsubj", "nsubj:pass", "obj"}))
    return first_of(own, where(argument >= 0, own[argument]))


def _negative_noun(clauses: Clauses) -> Ints:
    """The "no" of "no weapons", or a word such as "nobody" itself."""
    word, relation = clauses.word, clauses.relation
    is_no = word.equals("no") & ~clauses.before(_NOT_AFTER_NO)
    is_of_subject = relation.isin({"nsubj", "nsubj:pass"})[clauses.head]
    is_no |= word.equals("not") & clauses.before({"a", "one", "even"}) & is_of_subject
    determiner = clauses.child(is_no & relation.isin({"det", "advmod"}))
    is_nobody = word.isin(_NOBODY) & ~clauses.before({"but", "other", "less", "more", "short"})
    return first_of(determiner, where(is_nobody, clauses.token))


def _negative_argument(clauses: Clauses, negative: Ints) -> Ints:
    """As in "nobody came", "found no weapons" and "at no time did she pay"."""
    is_never = clauses.relation.equals("obl") & (clauses.token < clauses.head)
    is_never &= clauses.lemma.isin({"time", "point", "way", "circumstance"})
    is_argument = clauses.relation.isin({"obj", "nsubj", "advmod"}) | is_never
    argument = clauses.child((negative >= 0) & is_argument)
    of_subject = where(clauses.subject >= 0, negative[clauses.subject])
    sharing = clauses.shares_subject & (clauses.child_in({"but"}) < 0)
    return first_of(clauses.shared(of_subject, sharing), where(argument >= 0, negative[argument]))


def _question(clauses: Clauses) -> Ints:
    word = clauses.word
    mark = clauses.child(word.isin({"?", "??", "???", "?!", "!?"}))
    is_inverted = clauses.is_inverted
    # The mark of a quoted question may hang from the verb of saying.
    is_frame = clauses.has(clauses.relation.equals("ccomp")) & ~is_inverted & clauses.is_past
    # "Why did she leave?" takes for granted that she did.
    is_granted = clauses.is_finite & (clauses.child_in({"why", "when", "where", "how"}) >= 0)
    is_granted |= clauses.is_past & is_inverted & (clauses.child_in({"what", "whom"}) >= 0)
    return clauses.shared(
        where(~is_frame & ~is_granted, mark), clauses.shares_subject | is_inverted
    )


def _order(clauses: Clauses) -> Ints:
    is_bare = (
        (
            clauses.is_infinitive
            | (clauses.tag.equals("VB") & clauses.word.equals("do")[clauses.verb])
        )
        & (clauses.subject < 0)
        & ~clauses.has(clauses.is_marker)
    )
    # A headline's bare verb is a present tense, and its first noun may be taken for a verb.
    is_main = clauses.relation.isin({"root", "parataxis", "ccomp"}) & ~clauses.in_headline
    return where(
        is_bare & is_main[clauses.first_conjunct] & is_bare[clauses.first_conjunct], clauses.token
    )


def _condition(clauses: Clauses) -> Ints:
    """The "if" that a clause depends on. "Even if", "as if" and "if you look" set none."""
    is_if = clauses.word.isin(CONDITIONS) & clauses.is_marker & ~clauses.after({"even", "as"})
    marker = first_of(clauses.child(is_if), clauses.inverted_condition)
    is_aside = clauses.lemma.isin(_ASIDES) & holds(clauses.word.equals("you"), clauses.subject)
    condition = clauses.child((marker >= 0) & clauses.relation.equals("advcl") & ~is_aside)
    found = where((condition >= 0) & ~clauses.is_past, marker[condition])
    return clauses.shared(found, clauses.shares_subject)


def _prospect(clauses: Clauses) -> Ints:
    """A future with no "will": "Bank to buy insurer", "is going to", "is to", "opens next week"."""
    word, relation = clauses.word, clauses.relation
    is_headline = relation.equals("root") & clauses.has_to & (clauses.subject >= 0)
    is_going = word.isin(GOING) & clauses.has(clauses.has_to & relation.equals("xcomp"))
    is_to = clauses.is_finite & clauses.tag.isin({"VB", "VBN"}) & (clauses.auxiliary >= 0)
    to = clauses.shared(
        where(is_headline | is_to, clauses.marker({"to"})), clauses.shares_auxiliary
    )

    is_next = word.equals("next") & clauses.before(_PERIODS) & ~clauses.after({"the"})
    coming = np.append(np.flatnonzero(is_next | word.equals("tomorrow")), len(is_next))
    arguments = clauses.view.arguments
    rows = np.flatnonzero(arguments.role.equals("ARGM-TMP"))
    first = coming[coming.searchsorted(arguments.token_start[rows])]
    is_near = first < np.minimum(arguments.token_end[rows], arguments.token_start[rows] + 12)
    is_near &= ~word.isin({"until", "before", "ahead", "when", "as", "by"})[
        arguments.token_start[rows]
    ]
    time = np.full(len(is_next), -1, np.int32)
    time[clauses.of_predicate[arguments.proposition[rows[is_near]]]] = first[is_near]
    is_present = clauses.verb_is({"VBZ", "VBP"}) & ~clauses.is_perfect
    is_present &= ~clauses.has(relation.isin({"xcomp", "ccomp"}))
    return first_of(
        to,
        where(is_going & ~clauses.is_past, clauses.token),
        where(is_present | clauses.is_noun, time),
    )
