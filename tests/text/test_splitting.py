import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brutus.core.documents import Section
from brutus.text.markup import readable
from brutus.text.splitting import split_document
from tests.text.splits import sections, sentences, slices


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
        ("Acme <ACM.L> and Bolt (BOLa.DE) met", "Acme < ACM.L > and Bolt ( BOLa.DE ) met"),
        ("They left the U.S.", "They left the U.S ."),
    ],
)
def test_words(text, words):
    assert " ".join(slices(text)) == words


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
        "It cancelled the route.|Passengers left.|NATO met.",
        'He left.|"We lost," she said.|"It rained."|Crews left in 2019.|Ortiz stayed.',
        "It uses java.util.List, ASP.NET and Amazon.Com in St.Louis.",
        "Crews left.|Prices rose.",
        "The firm builds its engines in the U.S.| Rivals import theirs.",
        "The firm builds its engines in the U.S.| Kowalski said so.",
        "The firm sold its engines to the U.S. Army last year.",
        "The firm was sued by the U.S. Treasury officials said.",
        "The blaze began just after 9 p.m.| Firefighters came soon after.",
        "The blaze began just after 9 p.m. Eastern time and spread until 2 a.m. Friday.",
        "It shut at 5 p.m.| Police came soon after.",
        "At a little after 9 p.m. Ortiz left the hall.",
        "They thanked Cllr. Vale, Commr. Li, Magis. Roy and Sqn. Ldr. Khan.",
        "They thanked Mr. Chan.| Vale left.",
        '"Who signed it?" Councillor Vale asked at the hearing.',
        '"Stop!" Sgt. Ana Ruiz, the driver, shouted from the cab.',
        '"Who signed it?"| Vale said the mayor had.',
        '"Who signed it?"| Vale asked whether the mayor had.',
        "Port expands terminal|\nNurses accept offer|\nFrost ruins harvest",
        "The storm cut power on Sunday, the utility said.|\nSchool closures|\nPrincipals met.",
        "雨が降った。|道路は閉鎖された。",
    ],
)
def test_sentences_end_at_the_bars(marked):
    text = marked.replace("|", "")
    found = [sentence for _, sentence in sections(text)]
    assert found == [sentence.strip() for sentence in marked.split("|")]


@pytest.mark.parametrize(
    "dateline",
    [
        "OSLO (AP) --",
        "NEW YORK —",
        "NEW DELHI:",
        "Lisbon (CNN)",
        "SAN JOSE, Calif., March 3 (Reuters) -",
        "Nairobi, Kenya (CNN) –",
        "Friday, January 4, 2019\n\n",
    ],
)
def test_a_headline_and_a_dateline_stay_out_of_the_body(dateline):
    text = f"Storm Shuts Roads\n\n{dateline} Crews left."
    assert sections(text) == [
        ("headline", "Storm Shuts Roads"),
        ("dateline", dateline.strip()),
        ("body", "Crews left."),
    ]


LEAD = """Orchard Corp said it has agreed to buy the
cannery for 46 dlrs a share, and to keep all
of its staff."""


@pytest.mark.parametrize(
    "headline",
    [
        "ORCHARD PLANS NO CHANGES IF OFFER IS ACCEPTED",
        "CANNERY BUYER PLANS NO CHANGES\nIF ITS OFFER IS ACCEPTED",
        "DU PONT <DD> TO SELL PLANT IN U.S.",
        "Cannery sold",
        "Orchard to sell its last cannery in U.S.",
        "Will Orchard keep the staff at the cannery?",
        "Who will buy the cannery?",
        "Cannery Is Sold After Talks Drag Into Night",
        "Cannery sold to a rival " + "after long talks " * 8 + "end",
    ],
)
@pytest.mark.parametrize("between", ["\n", "\r\n  ", "\n\n"])
def test_a_headline_of_any_length_or_case_is_set_apart(headline, between):
    assert sections(headline + between + LEAD) == [("headline", headline), ("body", LEAD)]


@pytest.mark.parametrize(
    "text",
    ["NATO - the alliance - met.", "NATO-Russia talks ended.", "Acme (ACM) rose.", "Rates rose"],
)
def test_a_sentence_is_not_mistaken_for_a_dateline_or_a_headline(text):
    assert sections(text) == [("body", text)]


def test_no_sentence_runs_out_of_a_given_section():
    given = [Section("headline", 0, 22), Section("body", 27, 33)]
    found = sections("Dog &amp; <i>man</i>!! xyz He ran", given)
    assert found == [("headline", "Dog &amp; <i>man</i>!!"), ("body", "He ran")]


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
        assert sentences(newline.join(lines)) == sentences(STORY), width


@pytest.mark.parametrize("quotes", ["“”‘’", ("``", "''", "`", "'"), "«»‹›"])
def test_quote_style_changes_nothing(quotes):
    opening, closing, single_opening, single_closing = quotes
    styled = STORY.replace(' "', f" {opening}").replace(" '", " \0").replace("'", single_closing)
    styled = styled.replace('"', closing).replace("\0", single_opening)
    assert sentences(styled) == sentences(STORY)


TRICKY = ["U.S.", "n't", "'s", "’", '"', ".", "\n", " ", "www.", "anti-", "The", "A", "1", "\x1c"]
TRICKY += [
    "<p>",
    "<b>",
    "</b>",
    "<br>",
    "&amp;",
    "&#39;",
    "â€™",
    "\u200b",
    "ar-\n",
    "?",
    "\xad",
    "(AP)",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text() | st.lists(st.sampled_from(TRICKY) | st.characters()).map("".join), st.booleans())
def test_every_visible_letter_is_in_exactly_one_word(text, presplit):
    splits = list(split_document(text, presplit=presplit))
    spans = [span for split in splits for span in zip(split.start, split.end, strict=True)]
    offsets = [offset for span in spans for offset in span]
    assert offsets == sorted(offsets)
    assert all(text[a:b] and not text[a].isspace() for a, b in spans)
    assert all(split.first_word[-1] == len(split.forms) == len(split.end) for split in splits)
    letters = [each for each in "".join(readable(text[a:b]) for a, b in spans) if each.isalnum()]
    assert letters == [each for each in readable(text) if each.isalnum()]


@pytest.mark.parametrize("between", [" ", "", "\n\n"])
def test_a_long_text_is_read_through_windows(between):
    text = f"Mr. Diaz didn&#39;t go, he said.{between}" * 3000
    assert sentences(text) == ["Mr. Diaz did n't go , he said ."] * 3000
    assert max(len(split.forms) for split in split_document(text)) < 12_000


@pytest.mark.parametrize("lost", ["′", "â", "???", "\ufffd" * 3])
def test_a_damaged_apostrophe_keeps_its_negation(lost):
    assert sentences(f"The crew{lost}s boat didn{lost}t go.") == ["The crew 's boat did n't go ."]


def test_a_sentence_is_cut_at_the_limit():
    assert [len(each.split()) for each in sentences("up " * 30_000)] == [20_000, 10_000]


@pytest.mark.parametrize(
    ("text", "words"),
    [("", 0), ("It fell. Mr. Li left.", 7), ("up " * 90_000, 20_001)],
    ids=["empty", "two", "long"],
)
def test_presplit_text_is_one_sentence(text, words):
    (split,) = split_document(text, presplit=True)
    assert (split.first_word.tolist(), len(split.forms)) == ([0, words], words)
