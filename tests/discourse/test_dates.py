from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import brutus
from brutus.core.documents import Document
from brutus.discourse.times import EITHER, FUTURE, PAST, Time, find_expression, resolve

WEDNESDAY = date(2024, 3, 6)


def resolved(words, tense=PAST, today=WEDNESDAY, last=None):
    parts = find_expression(words.lower())
    time = parts and resolve(parts, today, tense, last)
    return time and str(time)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("on Monday", "2024-03-04"),
        ("Wednesday", "2024-03-06"),
        ("last Wednesday", "2024-02-28"),
        ("on Monday of last week", "2024-02-26"),
        ("at about 15:30 local time ( 1430 UTC ) on Tuesday", "2024-03-05"),
        ("yesterday afternoon", "2024-03-05"),
        ("the day before yesterday", "2024-03-04"),
        ("last night", "2024-03-05"),
        ("three days ago", "2024-03-03"),
        ("Monday 's", "2024-03-04"),
        ("last March", "2023-03"),
        ("in mid-November", "2023-11"),
        ("in May last year", "2023-05"),
        ("on Dec. 28", "2023-12-28"),
        ("on the 2nd of March", "2024-03-02"),
        ("July 26 - 31", "2023-07"),
        ("Friday , October 17 , 1986", "1986-10-17"),
        ("last month", "2024-02"),
        ("earlier this year", "2024"),
        ("ten years ago", "2014"),
        ("in the summer of 1963", "1963"),
    ],
)
def test_a_past_time(words, expected):
    assert resolved(words) == expected


@pytest.mark.parametrize(
    "words",
    [
        *("since Monday", "until May", "by 2030", "before yesterday", "for a year"),
        *("every Monday", "on a Saturday", "last week", "in the 1960s", "in the last year"),
        *("in 2002 and 2003", "Monday and Tuesday", "about two years ago", "in fiscal 1988"),
        *("at 1408 UTC", "during Monday 's storm", "on February 30", "that day"),
        *("on last year", "on January 1986", "late next year or early in 2026"),
        *("late last year and early this year", "in February and in March"),
    ],
)
def test_a_limit_a_habit_or_a_guess_fixes_no_date(words):
    assert resolved(words) is None


def test_the_tense_chooses_the_side():
    assert [resolved("on Monday", tense) for tense in (FUTURE, EITHER)] == ["2024-03-11", None]
    assert [resolved("in January", tense) for tense in (FUTURE, EITHER)] == ["2025-01", "2024-01"]


def test_a_time_may_count_from_the_one_before():
    assert resolved("the next day", last=Time(1944, 2, 29)) == "1944-03-01"
    assert resolved("two years later", last=Time(1963)) == "1965"
    assert resolved("in March", last=Time(1963)) is None


WORDS = "last next that the a 0 31 two 1066 feb may year years day days ago later of , monday week"


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=6), st.sampled_from([None, Time(1066)]))
def test_any_words_give_a_real_date_or_none(words, last):
    if found := resolved(" ".join(words), last=last):
        assert date.fromisoformat((found + "-01-01")[:10])


def dates(text, written):
    sentences = brutus.load().label(Document("", 0, "a", text, written))
    propositions = [each for sentence in sentences for each in sentence.propositions]
    return {each.lemma: each.event_date for each in propositions if each.kind == "verb"}


STORY = "Crews closed the road on Monday. It will reopen on Friday. The state built it in 1963."


def test_events_are_dated_against_their_article():
    expected = {"close": "2024-03-04", "reopen": "2024-03-08", "build": "1963"}
    assert dates(STORY, "March 6, 2024") == expected


@pytest.mark.parametrize("written", ["03/06/2024", None])
def test_an_article_with_no_certain_date_fixes_only_what_is_written_out(written):
    assert dates(STORY, written) == {"close": None, "reopen": None, "build": "1963"}


def test_the_time_of_an_earlier_figure_dates_nothing():
    text = "Profit rose to 55 million from 48 million in 1985. Sales fell from 9 to 8 in 1986."
    assert dates(text, None) == {"rise": None, "fall": "1986"}


def test_an_announcement_comes_before_what_it_schedules():
    text = "As announced February 26, the meeting will resume on April 22."
    assert dates(text, "1987-03-20") == {"announce": "1987-02-26", "resume": "1987-04-22"}


@pytest.mark.parametrize(
    ("text", "lemma", "expected"),
    [
        ("In heavy trading on the exchange yesterday, Acme closed at $4.", "close", "2024-03-05"),
        ("In a speech today, the mayor blamed the banks.", "blame", "2024-03-06"),
        ("The group said Feb. 11 it might sell its stake.", "say", "2024-02-11"),
        ("The mill is idle because of a fire yesterday, the owner said.", "be", None),
    ],
)
def test_a_bare_day_dates_the_verb_whose_occasion_it_names(text, lemma, expected):
    assert dates(text, "2024-03-06")[lemma] == expected


def test_a_beginning_has_the_date_of_what_is_begun():
    found = dates("The airline began selling tickets yesterday.", "2024-03-06")
    assert found == {"begin": "2024-03-05", "sell": "2024-03-05"}


def test_a_present_tense_after_when_looks_ahead():
    found = dates("The price may change when the terms are fixed Monday.", "2024-03-06")
    assert found["fix"] == "2024-03-11"


def test_a_past_time_after_a_threat_dates_the_threat():
    found = dates("The firm threatened to close the line last year.", "2024-03-06")
    assert found == {"threaten": "2023", "close": None}


@pytest.mark.parametrize(
    "text",
    [
        "Holders of record as of April 21 will receive one share.",
        "The split will apply to those on record as of September 15.",
        "The dividend, payable on October 15, will also apply to new shares.",
        "Reserves totalled 17 billion, compared with 14 billion in February 1986.",
    ],
)
def test_the_terms_of_a_payment_or_a_comparison_date_nothing(text):
    assert set(dates(text, "2024-03-06").values()) == {None}
