import random

import pytest

from brutus.core.documents import Document, Reject
from brutus.core.errors import InputError
from brutus.formats.output.reprints import Reprints, Story, find_reprints, without_reprints
from tests.records import batch, story

FLOOD = "Crews shut the roads on Friday after the river rose to four metres.\nNobody was hurt."
WHEAT = "Wheat prices rose on Monday, and two mills cancelled their orders.\nNobody was hurt."


def reprinted(*texts_and_dates):
    stories = (Story.of("a", n, date, text) for n, (text, date) in enumerate(texts_and_dates))
    return find_reprints(stories).tolist()


@pytest.mark.parametrize(("overlap", "least", "most"), [(0.8, 0.95, 1), (0.6, 0, 0)])
def test_stories_are_reprints_by_how_far_their_shingles_overlap(overlap, least, most):
    draw, stories = random.Random(0), []
    shared = round(360 * overlap / (1 + overlap))  # of 180 shingles each
    for _ in range(300):
        words = [str(draw.randrange(10**6)) for _ in range(368)]
        stories += [words[:184], words[: shared + 4] + words[184 + shared + 4 :]]
    found = reprinted(*((" ".join(words), None) for words in stories))
    assert not any(found[::2])
    assert least <= sum(found) / 300 <= most


def test_letter_case_line_breaks_and_markup_do_not_hide_a_reprint():
    retyped = f"<p>{FLOOD.upper().replace(' ', '&nbsp;')}</p>"
    assert reprinted((FLOOD, None), (WHEAT, None), (retyped, None)) == [False, False, True]


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("2024-03-02", "2024-03-01T23:00:00"),
        ("2024-03-01T09:00:00-05:00", "2024-03-01T12:00:00Z"),
        ("April 1, 2024", "March 4, 2024"),
        ("Fri, 01 Mar 2024 18:00:00 GMT", "Fri, 01 Mar 2024 09:00:00 GMT"),
        (None, "2024-03-01"),
    ],
)
def test_the_earliest_is_kept(later, earlier):
    assert reprinted((FLOOD, later), (FLOOD, earlier), (FLOOD, earlier)) == [True, False, True]


def test_short_and_wordless_texts_are_not_taken_for_each_other():
    texts = ["", "...", "Oil fell", "Oil rose", "Fell oil", "oil fell."]
    assert reprinted(*((text, None) for text in texts)) == [False] * 5 + [True]
    assert reprinted() == []


def test_stored_reprints_go_whole_however_the_records_are_batched():
    first = story(FLOOD, 1, date="2024-03-01")
    records = batch(*story(FLOOD, 0, date="2024-03-02"), *first, *story(WHEAT, 2), *first)
    kept = Reprints([records[:1], records[1:]]).left_out_of([records[:3], records[3:]])
    assert [id for each in kept for id in each["doc_id"].to_pylist()] == ["d1", "d1", "d2", "d2"]


def test_shuffled_records_are_refused():
    flood, wheat = story(FLOOD, 0), story(WHEAT, 1)
    with pytest.raises(InputError, match="out of order"):
        Reprints([batch(flood[0], wheat[0], flood[1], wheat[1])])


def test_reprints_are_left_out_before_labeling_and_rejects_stay():
    copy, reject = Document("a", 0, "a", FLOOD, "2024-03-02"), Reject("a", 1, 2, "cut short")
    original = Document("a", 2, "b", FLOOD, "2024-03-01")
    assert list(without_reprints([copy, reject, original])) == [reject, original]
