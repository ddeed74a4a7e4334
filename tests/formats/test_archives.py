"""The layouts of wires, databases and web pages. The articles are made up."""

import builtins
import io
import re
import zipfile
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

import brutus
from brutus.core.documents import Document, Reject
from brutus.formats.documents.archives import nitf
from brutus.formats.documents.archives.dates import iso_date
from tests.formats.reading import outcomes, read

HEADLINE = "Ferry service halted"
BODY = ["Crews closed the harbour on Monday.", "TD Bank & the port's café said: “Wait.”"]
TEXT = "\n\n".join([HEADLINE, *BODY])
P = "".join(f"<p>{escape(paragraph)}</p>\n" for paragraph in BODY)
RULE = "_" * 60

NITF = f"""<nitf xmlns="http://iptc.org/std/NITF/2006-10-18/"><head><title>FERRY</title>
<meta name="online_sections" content="Business"/><docdata><doc-id id-string="a7"/></docdata>
<pubdata date.publication="20210304T000000" name="The Courier"/></head>
<body><body.head><hedline><hl1>{HEADLINE}</hl1></hedline><byline>Ana Ortiz</byline>
<abstract><p>Boats stay in.</p></abstract></body.head><body.content>
<block class="online_lead_paragraph"><p>{BODY[0]}</p></block>
<block class="full_text"><p>LEAD: {BODY[0]}</p>{P}
<media><media-caption>A boat waits.</media-caption></media></block>
<block class="correction_text"><p>We erred.</p></block></body.content></body></nitf>"""
NEWSML = f"""<NewsML><NewsItem><Identification><NewsIdentifier><DateId>20210304</DateId>
<PublicIdentifier>a7</PublicIdentifier></NewsIdentifier></Identification><NewsComponent>
<NewsLines><HeadLine><![CDATA[{HEADLINE}]]></HeadLine><ByLine>Ana Ortiz</ByLine></NewsLines>
<AdministrativeMetadata><Provider><Party FormalName="The Courier"/></Provider>
</AdministrativeMetadata><DescriptiveMetadata><Genre FormalName="Business"/></DescriptiveMetadata>
<NewsComponent><Role FormalName="Main"/><ContentItem><MediaType FormalName="Text"/>
<DataContent><![CDATA[{P}<P>© 2021 The Courier</P>]]></DataContent></ContentItem></NewsComponent>
<NewsComponent><Role FormalName="Caption"/><ContentItem><DataContent>A boat waits.</DataContent>
</ContentItem></NewsComponent></NewsComponent></NewsItem></NewsML>"""
G2 = f"""<n:newsMessage xmlns:n="http://iptc.org/std/nar/2006-10-01/"><n:itemSet>
<!-- <n:newsItem> is described elsewhere -->
<n:newsItem guid="photo"><n:itemMeta><n:itemClass qcode="ninat:picture"/></n:itemMeta></n:newsItem>
<n:newsItem guid="a7"><n:itemMeta><n:provider literal="The Courier"/>
<n:versionCreated>2021-03-04T23:10:00-05:00</n:versionCreated></n:itemMeta><n:contentMeta>
<n:by>Ana Ortiz</n:by><n:subject><n:name>Business</n:name></n:subject>
<n:headline>{HEADLINE}</n:headline></n:contentMeta><n:contentSet><n:inlineXML>
<html><head><title>FERRY</title></head><body><h1>{HEADLINE}</h1><p>Crews closed the
<b>harbour</b> on Monday.
    TD Bank & the port's caf&eacute; said: &#8220;Wait.&#148;</p></body></html>
</n:inlineXML></n:contentSet></n:newsItem></n:itemSet></n:newsMessage>"""
RCV1 = f"""<newsitem itemid="a7" date="2021-03-04"><title>UK: {HEADLINE}</title>
<headline>{HEADLINE}</headline><byline>Ana Ortiz</byline><text>{P}</text>
<copyright>(c) The Courier 2021</copyright><metadata><codes class="bip:topics:1.0">
<code code="Business"/></codes>
<dc element="dc.source" value="The Courier"/></metadata></newsitem>"""
REUTERS = f"""<!DOCTYPE lewis SYSTEM "lewis.dtd">
<REUTERS LEWISSPLIT="TRAIN" NEWID="a7"><DATE> 4-MAR-2021 15:01:01.79</DATE>
<TOPICS><D>Business</D></TOPICS><UNKNOWN>&#5;&#5;C T f0704&#31;reute</UNKNOWN><TEXT>&#2;
<TITLE>{HEADLINE}</TITLE><AUTHOR> Ana Ortiz</AUTHOR><DATELINE> OSLO, March 4 - </DATELINE>
<BODY>{BODY[0]}\n    {escape(BODY[1])}\n Reuter\n&#3;</BODY></TEXT></REUTERS>\n"""

# The databases' layouts, as paragraphs, to be written in each container.
NEXIS = [
    *("Download Request: Selected Items: 1-1", "FOCUS - 1 of 1,204 DOCUMENTS", "The Courier"),
    *("March 4, 2021 Thursday", "Late Edition - Final", HEADLINE, "BYLINE: Ana Ortiz"),
    *("SECTION: Business", "LENGTH: 14 words", "HIGHLIGHT: Boats stay in.", *BODY),
    *("URL: http://example.com", "GRAPHIC: A boat waits.", "It is red.", "LOAD-DATE: May 1, 2021"),
    *("LANGUAGE: ENGLISH", "Copyright 2021 The Courier"),
]
OLD_NEXIS = [
    *("1 of 1 DOCUMENT", "Copyright 2021 Courier Group", "The Courier", "March 4, 2021, Thursday"),
    *("SECTION: Business", "LENGTH: 14 words", f"HEADLINE: {HEADLINE}", "BYLINE: Ana Ortiz"),
    *(f"BODY:\n{BODY[0]}", BODY[1], "LANGUAGE: ENGLISH"),
]
NEXIS_UNI = [
    *("Job Number: 1", "Documents (1)", f"1. {HEADLINE}", "Client/Matter: -None-", "Narrowed by:"),
    *("News", HEADLINE, "The Courier", "March 4, 2021 Thursday 9:20 AM GMT", "Edition 1"),
    *(
        "Copyright 2021 The Courier All Rights Reserved",
        "Section:\xa0Business",
        "Length:\xa014 words",
    ),
    *("Byline:\xa0Ana Ortiz", "Body", *BODY, "Graphic", "A boat waits.", "Classification"),
    *("Language: ENGLISH", "Load-Date: May 1, 2021", "End of Document"),
]
FACTIVA = [
    *("SE", "Business", "HD", HEADLINE, "BY", "Ana Ortiz", "WC", "14 words", "PD", "4 mars 2021"),
    *("SN", "The Courier", "CY", "(c) 2021", "LP", BODY[0], "TD", BODY[1], "(c) 2021 The Courier."),
    *(
        "ART",
        "A boat waits.",
        "RE",
        "uk : United Kingdom",
        "AN",
        "Document COUR000020210304eh3400001",
    ),
    *("Search Summary", "Text ferry"),
]
FACTIVA_DISPLAY = [
    *("Factiva", "Business", HEADLINE, "Ana Ortiz", "1,014 words", "4 March 2021", "09:20"),
    *("The Courier", "COUR", "3", "English", "© 2021 Courier Group", *BODY),
    *("Document COUR000020210304eh3400001", "© 2022 Factiva, Inc. All rights reserved."),
]
PROQUEST = [
    *(RULE, "Report Information from ProQuest", RULE, "Table of contents", f"1. {HEADLINE}", RULE),
    *("Document 1 of 1", HEADLINE, "Author: Ana Ortiz", "Abstract: Boats stay in."),
    *("Publication info: The Courier [Oslo] 04 Mar 2021: A.1.", f"Full text: {BODY[0]}"),
    *(f"{BODY[1]}\nCredit: Ana Ortiz", "Subject: Boats", "Unheard of: Yes"),
    *("Publication title: The Courier", "Section: Business", "ProQuest document ID: a7", RULE),
    "Contact ProQuest",
]


def as_text(paragraphs):
    return "\n\n".join(paragraphs) + "\n"


def as_html(paragraphs):
    blocks = (
        f"<DIV><P><SPAN>{escape(p).replace(chr(10), '<BR>')}</SPAN></P></DIV>" for p in paragraphs
    )
    return f"<HTML><HEAD><STYLE>.c0 {{}}</STYLE></HEAD><BODY>{'<BR>'.join(blocks)}</BODY></HTML>"


def as_rtf(paragraphs):
    text = "\\par\n\\pard\\fs20 ".join(paragraphs).replace("BODY:\n", "BODY:\\line ")
    text = re.sub(r"[^\0-\x7f]", lambda found: f"\\u{ord(found[0])}?", text)
    link = r'{\field{\*\fldinst{HYPERLINK "http://example.com"}}{\fldrslt{\cf2 harbour}}}'
    picture = r"{\pict\pngblip 89504e47}"
    return rf"{{\rtf1\ansi{{\fonttbl{{\f0 Arial;}}}}{picture}{text.replace('harbour', link)}}}"


def as_docx(paragraphs):
    runs = (escape(p).replace("\n", "</w:t><w:br/><w:t>") for p in paragraphs)
    body = "".join(f"<w:p><w:r><w:t>{run}</w:t></w:r></w:p><w:p/>" for run in runs)
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        part = f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", part)
    return stream.getvalue()


DATABASES = [NEXIS, OLD_NEXIS, NEXIS_UNI, FACTIVA, FACTIVA_DISPLAY]
TABBED_FACTIVA = re.sub(r"(?m)^([A-Z]{2,3})\n\n", r"\1\t", as_text(FACTIVA))
AS_CHARACTERS = [
    *(NITF, NEWSML, G2, RCV1, REUTERS, as_text(PROQUEST), TABBED_FACTIVA),
    *(write(layout) for layout in DATABASES for write in (as_text, as_html)),
]
EVERY_FILE = [
    *AS_CHARACTERS,
    *(write(layout) for layout in DATABASES for write in (as_rtf, as_docx)),
]


def each(contents):
    return pytest.mark.parametrize("content", contents, ids=range(len(contents)))


@each(EVERY_FILE)
def test_every_layout_gives_the_article_and_nothing_else(content):
    for name in ("-", "export.TXT", "export.xml"):
        [document] = read(name, content, keep=("source", "Byline", "section"))
        assert (document.text, document.date) == (TEXT, "2021-03-04")
        assert [section.name for section in document.sections] == ["headline", "body"]
        assert document.id in ("a7", "COUR000020210304eh3400001", f"{name}#0")
        source = "Reuters" if content is REUTERS else "The Courier"
        assert document.meta == {"source": source, "Byline": "Ana Ortiz", "section": "Business"}


@pytest.mark.parametrize("paragraph", ["Location: Pier 4", "Title: Storm", "Ortiz: We stay."])
def test_a_proquest_paragraph_that_looks_like_a_field_does_not_end_the_body(paragraph):
    content = as_text(PROQUEST).replace(BODY[1], f"{paragraph}\n\n{BODY[1]}")
    assert outcomes("a", content) == [TEXT.replace(BODY[1], f"{paragraph}\n\n{BODY[1]}")]


@each(AS_CHARACTERS)
def test_line_ends_a_byte_order_mark_and_letter_case_do_not_matter(content):
    for line_end in ("\r\n", "\r"):
        assert outcomes("a", "\ufeff" + content.replace("\n", line_end)) == [TEXT]
    assert outcomes("a", content.replace("Full text: Crews", "Full\xa0text:\xa0Crews")) == [TEXT]
    for recase in (str.upper, str.lower):
        [document] = read("a", recase(content).replace("![cdata[", "![CDATA["))
        assert (document.text.lower(), document.date) == (TEXT.lower(), "2021-03-04")


@each([NITF, NEWSML, G2, RCV1, REUTERS, *(as_text(layout) for layout in DATABASES[1:])])
def test_files_joined_with_cat_give_each_article(content):
    assert outcomes("a", f"{content}\n{content}") == [TEXT, TEXT]
    assert read("a", f"{content}\n{content}", slice(1, None))[0].index == 1


@each(
    [
        NITF,
        NEWSML,
        G2,
        RCV1,
        REUTERS,
        as_text(NEXIS_UNI),
        as_text(FACTIVA),
        as_text(FACTIVA_DISPLAY),
    ]
)
def test_an_article_that_is_cut_short_is_a_reject(content):
    assert outcomes("a", content + content[: content.rindex("Bank")]) == [TEXT, Reject]


@given(st.sampled_from(EVERY_FILE), st.data())
def test_damage_anywhere_gives_documents_or_lasting_rejects(content, data):
    for _ in range(5):
        whole = content if isinstance(content, bytes) else content.encode()
        start = data.draw(st.integers(0, len(whole)))
        end = start + data.draw(st.sampled_from([0, 1, 9, 200, 9999]))
        damaged = whole[:start] + data.draw(st.binary(max_size=2)) + whole[end:]
        assert all(isinstance(entry, Document) or entry.lasting for entry in read("a", damaged))


def test_fields_to_keep_may_be_listed_with_commas_in_python(tmp_path):
    (tmp_path / "a.xml").write_text(RCV1)
    [document] = brutus.read(tmp_path / "a.xml", keep="source,byline")
    assert document.meta == {"source": "The Courier", "byline": "Ana Ortiz"}


def test_other_fields_can_be_labelled_or_name_the_article():
    [document] = read("a", as_text(NEXIS), text_field=("highlight", "dateline"), id_field="url")
    assert (document.text, document.id) == ("Boats stay in.", "http://example.com")
    assert "headline, body" in read("a", RCV1, text_field=("story",))[0].cause


def test_a_transcripts_speakers_are_not_fields():
    turns = ["SMITH: Good evening.", "LANGUAGE: It changes.", "JONES: Good night."]
    export = [*NEXIS[1:4], "SHOW: Tonight", HEADLINE, "LENGTH: 9 words", *turns, *NEXIS[-3:]]
    assert outcomes("a", as_text(export)) == ["\n\n".join([HEADLINE, *turns])]


def test_factivas_html_marks_the_headline_among_longer_lines():
    page = as_html(FACTIVA_DISPLAY).replace("Ana Ortiz", "Ana Ortiz and Per Vale in Oslo")
    headline = f'<div class="article enArticle"><div id="hd"><span class="enHeadline">{HEADLINE}'
    assert outcomes("a", page.replace(f"<DIV><P><SPAN>{HEADLINE}", headline)) == [TEXT]


@pytest.mark.parametrize(
    ("section", "headline", "byline"),
    [
        (None, HEADLINE, "Ana Ortiz, Per Lindqvist and Li Wei in Oslo"),
        (None, "Ferry Service Halted", "Ana Ortiz and Per Lindqvist"),
        ("Business and Finance", "Ferry Service Halted Again", None),
        ("Business and Finance", "Ferries halted", "By Ana Ortiz"),
        ("Business", "By the sea, all is still", None),
    ],
)
def test_factivas_headline_is_told_from_its_section_and_byline(section, headline, byline):
    export = [*filter(None, [section, headline, byline]), *FACTIVA_DISPLAY[4:]]
    [document] = read("a", as_text(export), keep=("section", "headline", "byline"))
    assert list(document.meta.values()) == [section, headline, byline]


def test_factivas_publisher_is_not_text():
    header, publisher = FACTIVA_DISPLAY[:11], "Courier Newspapers Ltd."
    export = [*header, publisher, *BODY, publisher, *FACTIVA_DISPLAY[-2:]]
    assert outcomes("a", as_text(export)) == [TEXT]


def test_a_paragraph_that_opens_like_a_factiva_code_is_text():
    export = TABBED_FACTIVA.replace("\t", " ").replace("(c) 2021 The Courier.", "AN inquiry began.")
    assert outcomes("a", export) == [f"{TEXT}\n\nAN inquiry began."]


def test_a_headline_or_paragraph_that_opens_like_a_nexis_field_is_text():
    text = ["Source: Ferry talks fail", "Guests: none came.", "Update: they met."]
    export = [*NEXIS[1:4], text[0], "LENGTH: 9 words", *text[1:], *NEXIS[-3:]]
    assert outcomes("a", as_text(export)) == ["\n\n".join(text)]


def test_nexis_fields_of_broadcasts_and_corrections_are_not_text():
    headline = "Paper prints last edition"
    export = [*NEXIS[1:5], headline, "REPORTERS: Ana Ortiz", "LENGTH: 9 words", *BODY]
    export += ["EDITOR-NOTE: Late.", "CORRECTION: We erred.", "It was Sunday.", *NEXIS[-3:]]
    assert outcomes("a", as_text(export)) == [TEXT.replace(HEADLINE, headline)]
    correction = [*NEXIS[1:4], "LENGTH: 3 words", "CORRECTION: We erred.", *NEXIS[-3:]]
    assert outcomes("a", as_text(correction)) == ["CORRECTION: We erred."]


def test_factiva_with_a_subheading_and_a_french_word_count():
    export = as_text(FACTIVA_DISPLAY).replace("1,014 words", "1 014 mots")
    export = export.replace(HEADLINE, f"{HEADLINE}\nBoats stay in")
    assert outcomes("a", export) == [TEXT.replace(HEADLINE, f"{HEADLINE}; Boats stay in")]


def test_a_caption_block_is_not_text():
    blocks = f'<block id="Caption"><p>A boat waits.</p></block><block id="Main">{P}</block>'
    story = f"<nitf><body><body.content>{blocks}</body.content></body></nitf>"
    assert outcomes("a", story) == ["\n\n".join(BODY)]


def test_a_monthly_with_an_edition_has_its_date():
    export = as_text(NEXIS).replace("March 4, 2021 Thursday\n", "March 2021")
    assert read("a", export)[0].date == "2021-03"


def test_an_rtf_export_with_a_byte_order_mark_keeps_its_first_article():
    assert outcomes("a", "\ufeff" + as_rtf(OLD_NEXIS * 2)) == [TEXT, TEXT]


def test_links_and_editors_notes_are_not_text():
    assert outcomes("a", as_text(NEXIS_UNI).replace("\nBody\n", "\nBody\nLink to Image\n")) == [
        TEXT
    ]
    assert outcomes("a", NITF.replace("<media>", "<note><p>Eds: new.</p></note><media>")) == [TEXT]


@pytest.mark.parametrize(
    "notice",
    [
        "</p><p>(c) The Courier 04/03/2021. All Rights Reserved. Ask before you copy it.",
        "</p><p>Courier Monitoring/ (c) Courier 2021.",
        "</p><p>No part of this story may be reproduced without consent.",
        " (c) Copyright 2021 Courier News Agency.",
    ],
)
def test_copyright_notices_are_left_out(notice):
    assert outcomes("a", RCV1.replace("</p>\n</text>", f"{notice}</p></text>")) == [TEXT]


def test_the_code_lists_of_a_corpus_are_not_articles():
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("codes/topic_codes.txt", "C42\tLABOUR")
        archive.writestr("all-places-strings.lc.txt", "norway")
        archive.writestr("1newsML.xml", RCV1)
    assert outcomes("a.zip", stream.getvalue()) == [TEXT]


def test_reuters_briefs_and_unprocessed_stories():
    brief = '<TEXT TYPE="BRIEF">&#2;\n******<TITLE>RATES RISE &lt;IBM>\n</TITLE>Blah blah blah.'
    stories = (brief, '<TEXT TYPE="UNPROC">&#2;Rates fell.\n Reuter\n&#3;')
    content = "".join(f"<REUTERS>{story}</TEXT></REUTERS>" for story in stories)
    assert outcomes("a.sgm", content) == ["RATES RISE <IBM>", "Rates fell."]
    unprocessed = "<REUTERS><TEXT>&#2;\nRATES\nFALL\n    They fell.</TEXT></REUTERS>"
    assert read("a.sgm", unprocessed, keep=("headline",))[0].meta == {"headline": "RATES FALL"}
    assert outcomes("a.sgm", b"<REUTERS><TEXT>Z\xfcrich</TEXT></REUTERS>") == ["Zürich"]


def test_xml_is_read_in_the_encoding_that_it_declares():
    declaration = '<?xml version="1.0" encoding="iso-8859-1" ?>\n'
    assert outcomes("a.xml", (declaration + RCV1).encode("cp1252")) == [TEXT]
    assert "--encoding" in read("a.xml", RCV1.encode("cp1252"))[0].cause


def test_no_entity_is_fetched_or_expanded(tmp_path):
    (tmp_path / "secret").write_text("The key is 1234.")
    doubling = "".join(f'<!ENTITY e{n} "&e{n - 1};&e{n - 1};">' for n in range(1, 40))
    for entities in (f'<!ENTITY e39 SYSTEM "{tmp_path}/secret">', f'<!ENTITY e0 "ha">{doubling}'):
        doctype = f"<!DOCTYPE x [{entities}]>"
        [reject] = read("a.xml", doctype + RCV1.replace("Monday", "&e39;"))
        assert "&e39;" in reject.cause
        part = zipfile.ZipFile(io.BytesIO(as_docx(["It is X."]))).read("word/document.xml")
        with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
            archive.writestr("word/document.xml", doctype.encode() + part.replace(b"X.", b"&e39;"))
        assert outcomes("a.docx", stream.getvalue()) in (["It is\n\n"], [Reject])


def test_xml_that_nests_too_deep_is_a_reject():
    assert "nesting" in read("a", RCV1.replace("Monday", "<b>" * 300 + "</b>" * 300))[0].cause


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"%PDF-1.7\n%\xe2\xe3", "PDF"),
        ('<?xml version="1.0"?>\n<!-- scan --><alto xmlns="x"><Layout/></alto>', "ALTO"),
        ("<mets:mets><mets:file/></mets:mets>", "METS"),
        ('<rss version="2.0"><channel/></rss>', "RSS"),
        ("<stories><story>Rates rose.</story></stories>", "<stories>"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "DOC, XLS"),
        (b"\x1f\x9d\x90<", "gzip -dc"),
        (b"\x7fELF\2\1\1\0", "binary"),
        (as_html(PROQUEST[6:-2]).replace("Full text", "Text"), "ProQuest"),
    ],
)
def test_a_format_that_is_not_read_is_refused_by_name_whatever_its_suffix(content, named):
    for name in ("a", "a.txt", "a.csv", "a.json"):
        [reject] = read(name, content)
        assert named in reject.cause


@pytest.mark.parametrize(
    "text",
    [
        "<Acme Corp> said it grew.",
        "<p>Rates rose.</p>",
        "He wrote\n\n500 words\n\nin 2020.\n\nBody\n\nand soul.",
        f"Notes\n{RULE}\nTitle: none",
    ],
)
def test_prose_is_not_taken_for_an_archive(text):
    assert outcomes("a.txt", text) == [text]


def test_a_word_document_that_is_no_export_is_one_text():
    for content in (as_docx(BODY), as_rtf(BODY)):
        assert [text.strip() for text in outcomes("a", content)] == ["\n\n".join(BODY)]


PAGE = f"""<!DOCTYPE html><html><head><meta charset="windows-1252">
<title>{HEADLINE} | The Courier</title><script>var sold = "cookies";</script>
<meta property="article:published_time" content="2021-03-04T09:20:00Z"></head>
<body><nav><a href="/">Go home</a></nav><article><h1>{HEADLINE}</h1>{P}</article>
<footer>We reserve all rights.</footer></body></html>"""


def test_a_saved_page_gives_its_article():
    single_file = "MIME-Version: 1.0\nContent-Type: multipart/related;\n\tboundary=x\n\n--x\n"
    single_file += f"Content-Type: text/html\n\n{PAGE}\n--x--\n"
    for name, page in (("a.html", PAGE), ("a.txt", PAGE), ("a.mhtml", single_file)):
        [document] = read(name, page.encode("cp1252"))
        assert (document.text, document.date) == (TEXT, "2021-03-04")
    unlabelled = PAGE.replace("windows-1252", "utf-8")
    assert outcomes("a", unlabelled.encode().replace(b"cookies", b"\xe9")) == [TEXT]
    assert "--encoding" in read("a", unlabelled.encode("cp1252"))[0].cause
    assert "no article" in read("a.html", "<html><script>run()</script></html>")[0].cause


def test_a_missing_extra_or_a_bug_is_not_blamed_on_the_input(monkeypatch):
    real_import = builtins.__import__

    def without_the_extra(name, *rest, **named):
        return real_import("absent_module" if name == "trafilatura" else name, *rest, **named)

    monkeypatch.setattr(builtins, "__import__", without_the_extra)
    monkeypatch.setattr(nitf, "nitf_body", lambda _: [][0])
    [page], [story] = read("a.html", PAGE.encode("cp1252")), read("a.xml", NITF)
    assert "brutus-srl[web]" in page.cause
    assert not page.lasting
    assert not story.lasting


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("20210304T192751+1100", "2021-03-04"),
        ("Thursday, March 14, 2021 9:20 AM GMT", "2021-03-14"),
        ("4. März 2021", "2021-03-04"),
        ("1er mars 2021", "2021-03-01"),
        ("4 de marzo de 2021", "2021-03-04"),
        ("Feb 24-Mar 2, 2021", "2021-02-24"),
        ("March 4, 2021 - March 10, 2021", "2021-03-04"),
        ("Dec 28, 2020-Jan 3, 2021", "2020-12-28"),
        ("Mar/Apr 2021", "2021-03"),
        ("Spring 2021", "2021"),
        ("01/02/2021", None),
        ("Edition 2", None),
    ],
)
def test_dates(written, date):
    assert iso_date(written) == date


@pytest.mark.parametrize(
    ("sample", "count", "first_date"),
    [
        ("factiva.html", 2, "2011-12-29"),
        ("factiva.rtf", 55, "2000-04-07"),
        ("newsml-afp.xml", 1, "2014-08-29"),
        ("newsml-g2.xml", 1, "2016-10-18"),
        ("nexis-uni.DOCX", 10, "2019-07-01"),
        ("nexis.TXT", 10, "2010-01-11"),
        ("nexis.html", 32, "2000-11-30"),
        ("nitf-aap.xml", 1, "2013-10-20"),
        ("nitf-ap.xml", 1, "2015-12-10"),
        ("page.html", 1, "2013-11-27"),
        ("proquest.txt", 5, "2024-09-20"),
        ("rcv1.xml", 1, "1996-08-20"),
        ("whirlwind.warc.gz", 1, "2008-07-04"),
        ("whirlwind.warc.wet.gz", 1, "2024-05-18"),
    ],
)
def test_real_files(data, sample, count, first_date):
    documents = read("-", (data / "samples/archives" / sample).read_bytes())
    assert len({document.id for document in documents}) == len(documents) == count
    assert documents[0].date == first_date
    for document in documents:
        assert document.date
        assert document.sections[0].name == "headline"
        assert not re.search(r"(?im)</|^(?:load-date|length|copyright 2|end of doc)", document.text)
