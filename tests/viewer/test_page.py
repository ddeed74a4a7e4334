"""The viewer's jobs, done in Chromium."""

import csv
import re
import shutil
from itertools import count
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from brutus.core.trees import Tree
from brutus.viewer.page import write_page
from tests.records import argument, batch, denial, record, roads, verb

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the PATH")

LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 640}
LIST = "view=sentences"


def event(agent, roleset, patient, date="2024-03-01", confidence=0.9, title="Talks", **fields):
    """ "He did them", where the pronouns stand for these names."""
    roles = (
        argument("ARG0", 0, 1, names=[agent], confidence=confidence),
        argument("ARG1", 2, 3, names=[patient]),
    )
    proposition = verb(1, roleset, *roles, **{"factuality": "asserted"} | fields)
    text = f"He {roleset.split('.')[0]}d them"
    return record(text, proposition, date=date, meta={"title": title}, source=f"/news/{date}")


def quarrels():
    police = {"start": 0, "end": 6, "text": "police", "name": None}
    return [
        event("Ana Ortiz", "accuse.01", "Acme", "2024-01-05"),
        event("Ana Ortiz", "accuse.01", "Acme", "7 April 2024", event_date="2023-12"),
        event("Ana Ortiz", "accuse.01", "Acme", "2024-04-09", factuality="denied"),
        event("Ana Ortiz", "accuse.01", "Acme Mining", "2024-04-10", confidence=0.34),
        event("Acme", "sue.01", "Zoë Ng", "2024-05-02", factuality="uncertain", speaker=police),
    ]


@pytest.fixture(scope="module")
def tab():
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        complaints = []
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("console", lambda said: said.type == "error" and complaints.append(said.text))
        page.on("request", lambda sent: sent.url.startswith("file:") or complaints.append(sent.url))
        yield page, complaints


@pytest.fixture
def show(tab, tmp_path):
    """Opens a page of records, and checks afterwards that it fetched and raised nothing."""
    page, complaints = tab
    numbers = count()

    def open_page(*records, at="", size=LAPTOP, derivation=None, glosses=None, **limit):
        path = tmp_path / f"{next(numbers)}.html"
        parses = [SimpleNamespace(derivation=derivation)] * len(records)
        with path.open("wb") as stream:
            write_page([(batch(*records), parses)] * bool(records), stream, glosses, **limit)
        page.set_viewport_size(size)
        page.goto(f"{path.as_uri()}#{at}")
        return page

    complaints.clear()
    yield open_page
    assert not complaints


def saved_rows(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_overview_counts_asserted_events_and_each_count_leads_to_its_sentences(show):
    page = show(*quarrels())
    triples = page.locator("#triples li > a")
    expect(triples).to_have_text(["Ana Ortiz accuse Acme 2", "Ana Ortiz accuse Acme Mining 1"])
    for link, sentences in [
        (triples.first, 2),
        (page.get_by_label("Apr 2024: 2 events"), 2),
        (page.locator(".actor", has_text="Ana Ortiz").locator("circle"), 3),
    ]:
        link.click()
        expect(page.locator("article")).to_have_count(sentences)
        page.go_back()
    page.get_by_label("denied").check()
    expect(triples.first).to_have_text("Ana Ortiz accuse Acme 3")
    assert [
        (row["affected"], row["month"], row["count"]) for row in saved_rows(page, "counts")
    ] == [
        ("Acme", "2024-01", "1"),
        ("Acme", "2024-04", "2"),
        ("Acme Mining", "2024-04", "1"),
    ]


def test_each_filter_narrows_the_sentences(show):
    page = show(*quarrels(), at=LIST)
    for filters, sentences in {
        "who=ortiz": 4,
        "whom=mining, zoe": 2,
        "name=acme": 5,
        'name="Acme"': 4,
        "event=sue": 1,
        "speaker=police": 1,
        "speaker=(the author)": 4,
        "factuality=denied,uncertain": 2,
        "from=2024/4&to=2024-04-09": 2,
        "dates=event&to=2023": 1,
        "confidence=90": 4,
        "confidence=doubtful": 1,
        "role=agent,affected": 5,
        "role=agent,time": 0,
    }.items():
        page.evaluate("hash => { location.hash = hash; follow() }", f"{LIST}&{filters}")
        assert page.locator("article").count() == sentences, filters


def test_search_does_what_people_type(show):
    page = show(
        record("Police carried out raids", verb(1, "carry_out.03", lemma="carry")),
        record("Police shut it down", verb(1, "shut.01")),
        record("Crews shut roads and carried sand", verb(1, "shut.01"), verb(4, "carry.01")),
        record(
            "They kill , arrest , kill",
            *map(verb, (1, 3, 5), ("kill.01", "arrest.01", "kill.01"), strict=True),
        ),
        record("No police comment"),
        at=LIST,
    )
    for typed, marked in {
        "Carry out": ["carried"],
        "shut down": ["shut"],
        "kill arrest": ["kill", "arrest", "kill"],
        "crews carried": ["carried"],
        "carry.01": ["carried"],
    }.items():
        page.fill("#search", typed)
        page.keyboard.press("Enter")
        expect(page.locator("mark.v, .predicate.match")).to_have_text(marked)
    page.fill("#search", "police")
    expect(page.locator("article")).to_have_count(3)


def test_factuality_speaker_names_and_doubt_show_where_they_belong(show):
    page = show(*quarrels()[3:], at=LIST)
    expect(page.locator("mark.v").last).to_have_text("sueduncertainaccording to police")
    expect(page.locator("mark.doubtful")).to_have_text("Heagent= Ana Ortiz34% sure")
    page.keyboard.type("jji")
    expect(page.locator(".details")).to_contain_text("affected ARG1themZoë Ng90%")


def test_a_sentence_opens_on_an_event_with_roles_and_another_can_be_picked(show):
    sentence = denial(status="fragments")
    sentence["propositions"].insert(0, verb(0, "seem.01"))
    page = show(sentence, at=LIST)
    expect(page.locator("mark.v")).to_have_text("denied")
    expect(page.locator(".status")).to_contain_text("Parsed in pieces")
    page.locator(".text").get_by_text("sinking").click()
    expect(page.locator("mark.v")).to_have_text("sinkingunder “denied”")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("mark.arg1")).to_have_text("sinking the shipcontent")


def test_records_without_the_new_fields_count_proper_nouns_and_leave_out_negations(show):
    roles = argument("ARG0", 0, 3), argument("ARG1", 4, 5)
    records = [
        record("The United States sued Acme", verb(3, "sue.01", *roles, negated=negated))
        for negated in (False, True)
    ]
    for token in (one["tokens"][at] for one in records for at in (1, 2, 4)):
        token["tag"] = "NNP"
    page = show(*records)
    expect(page.locator("#triples li > a")).to_have_text(["United States sue Acme 1"])
    expect(page.locator("#notices")).to_contain_text("without factuality or names")


def test_the_address_holds_the_filters_and_the_page(show):
    page = show(*[roads()] * 120, denial(), at=LIST)
    page.get_by_label("content").check()
    expect(page.locator("article")).to_have_count(1)
    page.go_back()
    expect(page.get_by_label("content")).not_to_be_checked()
    page.fill("[name=event]", "shut")
    page.get_by_label("Last page").click()
    page.reload()
    expect(page.locator("[name=event]")).to_have_value("shut")
    expect(page.locator("article")).to_have_count(20)


def test_on_a_phone_the_title_stays_in_view_and_next_stays_put(show):
    page = show(*[event("A", "sue.01", "B", title="Mill sued")] * 520, at=LIST, size=PHONE)
    before = page.locator("#next").bounding_box()
    page.click("#next")
    page.evaluate("scrollTo(0, 3000)")
    page.keyboard.type("jj")
    assert page.evaluate("scrollY") > 2900
    expect(page.locator(".document h2")).to_have_text("Mill sued1 Mar 2024")
    expect(page.locator(".document h2")).to_be_in_viewport()
    expect(page.locator("header")).not_to_be_in_viewport()
    page.get_by_label("Last page").click()
    assert page.locator("#next").bounding_box() == before
    page.keyboard.type("jk")
    expect(page.locator("#page")).to_have_value("10")
    page.keyboard.press("o")
    page.click("#toggle-filters")
    page.fill("[name=who]", "a")
    page.get_by_role("button", name="Show 520 asserted events").click()
    expect(page.locator("#triples")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_long_derivation_is_seen_whole_and_read_by_keyboard(show):
    tree = Tree(("N/N",) * 39 + ("N",) * 40, (0,) * 40 + (2,) * 39)
    page = show(record("word " * 40), at=LIST, derivation=tree)
    page.keyboard.type("jd")
    expect(page.locator(".step")).to_have_count(79)
    expect(page.locator(".step").last).to_have_text("N>")
    expect(page.locator(".derivation")).to_be_in_viewport(ratio=0.99)
    page.keyboard.type("++")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#canvas")).not_to_have_js_property("scrollLeft", 0)
    page.keyboard.press("d")
    expect(page.locator("article")).to_be_focused()


def test_past_the_limit_everything_is_counted_and_a_sample_is_shown(show):
    page = show(*quarrels() * 40, event("Oslo", "sue.01", "Bergen"), limit=30)
    expect(page.locator("#notices")).to_contain_text("a sample of 30 of the 201 sentences")
    expect(page.locator("#summary")).to_contain_text("121 asserted events in all")
    expect(page.locator("#triples .count")).to_have_text(["80", "40", "1"])
    page.locator("#triples li > a").last.click()
    expect(page.locator("article")).to_have_count(1)
    page.evaluate("location.hash = 'confidence=90'")
    expect(page.locator("#triples .heading")).to_contain_text("in the sample only")


def test_users_text_stays_text_on_the_page_and_in_the_saved_file(show, glosses):
    markup = '=1+"<!--<script></script><img/src=x>😀$script$data'
    shut = verb(
        1,
        "shut.01",
        *(argument(f"ARG{n}", 2 * n, 2 * n + 1, names=[markup]) for n in (0, 1)),
        factuality="asserted",
    )
    fields = {"doc_id": markup, "meta": {"url": "javascript:alert(1)"}}
    page = show(record("@He shut R&amp;D", shut, **fields), glosses=glosses)
    page.locator("#triples li > a").click()
    expect(page.locator(".document h2")).to_have_text(markup)
    expect(page.locator("mark.arg1")).to_have_text(f"R&Daffectedthing <closed>= {markup}")
    expect(page.locator("img, .document a")).to_have_count(0)
    (row,) = saved_rows(page, "Save CSV")
    assert (row["arg0"], row["arg1_names"], row["roleset"]) == ("'@He", f"'{markup}", "shut.01")


def test_a_page_holds_no_local_path(show):
    page = show(roads(doc_id="/home/ana/news/a.txt#0", source="/home/ana/news/a.txt"), at=LIST)
    expect(page.locator(".document h2")).to_have_text("a.txt#0")
    assert not re.search("home|ana/", page.content())


def test_a_page_of_nothing_says_so(show):
    expect(show().locator("#shown")).to_contain_text("No events match")
