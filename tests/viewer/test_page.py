import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from brutus.core.trees import Tree
from brutus.viewer.page import write_page
from tests.records import argument, denial, record, roads, verb

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the PATH")

ROADS = Tree(
    ("N", "NP", r"(S[dcl]\NP)/NP", "NP[nb]/N", "N", "NP", r"S[dcl]\NP", "S[dcl]", ".", "S[dcl]"),
    (0, 1, 0, 0, 0, 2, 2, 2, 0, 2),
)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page of records, and checks afterwards that it fetched and raised nothing."""
    page, complaints = browser.new_page(), []
    page.on("pageerror", complaints.append)
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda sent: sent.url.endswith("/page.html") or complaints.append(sent.url))

    def open_page(*records, derivation=None, glosses=None):
        with (tmp_path / "page.html").open("wb") as stream:
            write_page(((record, derivation) for record in records), stream, glosses)
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield open_page
    page.close()
    assert not complaints


def test_picking_a_verb_marks_its_roles(show):
    page = show(denial())
    expect(page.locator("mark")).to_have_text(
        ["Oslo and BergenARG0", "denieddeny.01", "sinking the shipARG1"]
    )
    page.locator(".verbs").get_by_text("sinking").click()
    expect(page.locator("mark.arg1")).to_have_text("the shipARG1")
    expect(page.locator(".notes")).to_have_text('under "denied"')
    expect(page.locator("details")).to_have_count(0)


def test_the_filters_need_one_verb_to_meet_both(show):
    timed = record("Ships sank today", verb(1, "sink.01", argument("ARGM-TMP", 2, 3)))
    page = show(roads(), denial(), timed, record("No comment"))
    expect(page.locator("article")).to_have_count(4)
    page.fill("#verb", "Sink")
    expect(page.locator("mark.v")).to_have_text(["sinkingsink.01", "sanksink.01"])
    page.select_option("#role", "ARGM-TMP")
    expect(page.locator("mark.v")).to_have_text(["sanksink.01"])
    page.fill("#verb", "shut.01")
    expect(page.locator("#count")).to_have_text("No sentences match")


def test_the_derivation_is_drawn_on_request_under_its_words(show):
    page = show(roads(), derivation=ROADS)
    expect(page.locator(".step")).to_have_count(0)
    page.get_by_text("CCG derivation").click()
    expect(page.locator(".step")).to_have_count(len(ROADS.labels))
    expect(page.locator(".step.arg1")).to_have_text("NP>")
    phrase = page.locator(".step.arg1").bounding_box()
    article = page.locator(".derivation").get_by_text("the", exact=True).bounding_box()
    assert phrase["x"] == article["x"]
    assert phrase["y"] > article["y"]


def test_everything_works_by_keyboard(show):
    page = show(denial(), roads(), derivation=ROADS)
    for key in ("j", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("mark.v").first).to_have_text("sinkingsink.01")
    page.keyboard.type("/shut\nd")
    expect(page.locator("#count")).to_have_text("Sentences 1–1 of 1")
    expect(page.locator(".derivation")).to_be_visible()


def test_only_one_page_of_5000_sentences_is_drawn(show):
    page = show(*[roads()] * 4999, denial())
    expect(page.locator("article")).to_have_count(50)
    page.click("#next")
    expect(page.locator("#count")).to_have_text("Sentences 51–100 of 5,000")
    page.keyboard.type("jk")
    expect(page.locator("#count")).to_have_text("Sentences 1–50 of 5,000")
    page.fill("#verb", "deny")
    expect(page.locator("article")).to_have_count(1)


def test_markup_stays_text(show, glosses):
    markup = "<!--<script></script><img/src=x>&amp;😀$script"
    shut = verb(1, "shut.01", argument("ARG1", 2, 3))
    page = show(record(f"{markup} shut {markup}", shut, doc_id=markup), glosses=glosses)
    expect(page.locator("h2")).to_have_text(markup)
    expect(page.locator("mark.arg1")).to_have_text(f"{markup}ARG1thing <closed>")
    expect(page.locator("img")).to_have_count(0)


def test_a_page_of_nothing_says_so(show):
    expect(show().locator("#count")).to_have_text("No sentences match")
