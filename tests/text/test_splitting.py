import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brutus.core.documents import Section
from brutus.text.spelling import plain
from brutus.text.splitting import as_one_sentence, split_text


def sentences(text, spell=str):
    return [" ".join(spell(text[a:b]) for a, b in found.words) for found in split_text(text)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("We can't, won't and cannot go.", "We ca n't , wo n't and can not go ."),
        ("O'Neill’s crew and the miners' union", "O'Neill ’s crew and the miners ' union"),
        ("a 12-year-old anti-war co-founder", "a 12 - year - old anti-war co-founder"),
        ("It cost US$1,200.50, up 3.5% in 1990-91", "It cost US$ 1,200.50 , up 3.5 % in 1990 - 91"),
        ("at 5pm on the 21st, 40km away", "at 5 pm on the 21st , 40 km away"),
        ("AT&T paid $5m—twice--in the '90s", "AT&T paid $ 5 m — twice -- in the '90s"),
        ("(see https://example.org/a_(b)?c=1).", "( see https://example.org/a_(b)?c=1 ) ."),
        ("Mail desk@example.org, or @desk #flood", "Mail desk@example.org , or @desk #flood"),
        ("``Go,'' she said", "`` Go , '' she said"),
        ("“He said ‘no’” then", "“ He said ‘ no ’ ” then"),
        ("Jose\u0301 in São Tomé", "Jose\u0301 in São Tomé"),
        ("won👍🏽🇫🇷🇩🇪👩\u200d🚒", "won 👍🏽 🇫🇷 🇩🇪 👩\u200d🚒"),
        ("It was No. 2 in Salem, Ore., then", "It was No. 2 in Salem , Ore. , then"),
        ("They left the U.S.", "They left the U.S ."),
    ],
)
def test_words(text, words):
    assert sentences(text) == [words]


@pytest.mark.parametrize(
    "marked",
    [
        "Mr. Diaz met Gen. J. R. Okoye on Jan. 5 at 9 a.m. Monday.| Rates rose.",
        "It left the U.S.| The U.S. Senate objected.",
        "She joined Acme Corp.| He runs Acme Corp. in Ohio.",
        '"We lost."| "Why?" Ortiz asked.| "Go!" he said.',
        "Who won?| Nobody knows!| (It rained.)| Play ended at 4.30.| 12 stayed.",
        "The answer was no.| Crews left.",
        "It weighs 5 lbs. more ... and costs less.",
        "It fell.[3]| Crews left.",
        "It fell.|The crews left.",
        'He said , " It fell . "| Crews left .',
        "1. Shut the road.| 2. Leave.",
        "No stop here|\n\nnor here",
        "Crews shut the\nroads near\nOslo on Monday.",
        "Storm closes mountain roads|\nCrews shut the roads near Oslo on Monday, as snow fell.",
        "It fell hard.|\nWhat comes next|\nThe crews will clear the roads near Oslo on Monday.",
        "雨が降った。|道路は閉鎖された。",
    ],
)
def test_sentences_end_at_the_bars(marked):
    text = marked.replace("|", "")
    found = [text[each.words[0][0] : each.words[-1][1]] for each in split_text(text)]
    assert found == [sentence.strip() for sentence in marked.split("|")]


@pytest.mark.parametrize(
    "dateline",
    [
        "OSLO (AP) --",
        "NEW YORK —",
        "SAN JOSE, Calif., March 3 (Reuters) -",
        "Nairobi, Kenya (CNN) –",
        "Friday, January 4, 2019\n\n",
    ],
)
def test_a_headline_and_a_dateline_stay_out_of_the_body(dateline):
    text = f"Storm Shuts Roads\n\n{dateline} Crews left."
    found = [
        (each.section, text[each.words[0][0] : each.words[-1][1]]) for each in split_text(text)
    ]
    assert found == [
        ("headline", "Storm Shuts Roads"),
        ("dateline", dateline.strip()),
        ("body", "Crews left."),
    ]


@pytest.mark.parametrize(
    "text",
    ["NATO - the alliance - met.", "NATO-Russia talks ended.", "Acme (ACM) rose.", "Rates rose"],
)
def test_a_sentence_is_not_mistaken_for_a_dateline_or_a_headline(text):
    assert [each.section for each in split_text(text)] == ["body"]


def test_no_sentence_runs_out_of_a_given_section():
    found = split_text(
        "Dog bites man He ran", [Section("headline", 0, 13), Section("body", 14, 20)]
    )
    assert [(each.section, len(each.words)) for each in found] == [("headline", 3), ("body", 2)]


STORY = (
    'OSLO, Jan. 5 (NTB) -- Prime Minister Kari Nordmann told The Daily Post that "the anti-dumping '
    "rules aren't fair.\" The U.S. Trade Office, in Salem, Ore., didn't answer. \"Why 'now'?\" Mr. "
    "Berg asked. Acme Corp. fell 4.5% in mid-March, its worst one-day loss since No. 2 rival Bolt "
    "Inc. left the U.K. It hasn't recovered."
)


@pytest.mark.parametrize("newline", ["\n", "\r\n", " \n  "])
def test_line_wrapping_changes_nothing(newline):
    for width in range(14, 120):
        lines = textwrap.wrap(STORY, width, break_on_hyphens=newline != " \n  ")
        assert sentences(newline.join(lines), plain) == sentences(STORY, plain), width


@pytest.mark.parametrize("quotes", ["“”‘’", ("``", "''", "`", "'"), "«»‹›"])
def test_quote_style_changes_nothing(quotes):
    opening, closing, single_opening, single_closing = quotes
    styled = STORY.replace(' "', f" {opening}").replace(" '", " \0").replace("'", single_closing)
    styled = styled.replace('"', closing).replace("\0", single_opening)
    assert sentences(styled, plain) == sentences(STORY, plain)


TRICKY = ["U.S.", "n't", "'s", "’", '"', ".", "\n", " ", "www.", "anti-", "The", "A", "1", "\x1c"]


@given(st.text() | st.lists(st.sampled_from(TRICKY) | st.characters()).map("".join))
def test_every_visible_character_is_in_exactly_one_word(text):
    for found in (list(split_text(text)), [as_one_sentence(text)]):
        spans = [span for each in found for span in each.words]
        offsets = [offset for span in spans for offset in span]
        assert offsets == sorted(offsets)
        assert all(text[a:b] and text[a:b] == text[a:b].strip() for a, b in spans)
        assert "".join("".join(text[a:b] for a, b in spans).split()) == "".join(text.split())


def test_a_paragraph_of_any_length_is_read_through_a_window():
    assert (
        sentences("Rates rose on Monday, he said. " * 3000)
        == ["Rates rose on Monday , he said ."] * 3000
    )
    assert [len(each.words) for each in split_text("up " * 30_000)] == [19_999, 10_001]
