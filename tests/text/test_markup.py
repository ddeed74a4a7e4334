import pytest

from brutus.text.markup import readable
from tests.text.splits import sentences, slices

CLEAN = "“We didn’t arrest José – or AT&T’s staff,”"


@pytest.mark.parametrize(
    "damaged",
    [
        "&ldquo;We didn&rsquo;t arrest Jos&eacute; &ndash; or AT&amp;T&#8217;s staff,&#x201D;",
        "&#147;We didn&amp;#146;t arrest Jos&#233;&nbsp;&#150; or AT&T&RSQUO;s staff,&#148;",
        '<P>“We <b>did</b>n’t <a title="a > b" href=x>arrest</a> José – or AT&T’s staff,”',
        "&lt;p&gt;“We didn’t arrest &lt;i&gt;José&lt;/i&gt; – or AT&T’s staff,”&lt;/p&gt;",
        f"<!-- ad --><script>if (a<b) go('</p>')</script><![CDATA[{CLEAN}]]><img src='x'/>",
        "\ufeff“We didn’t ar\u200brest Jo\xadsé – or AT&T’s staff,”\x03",
        "“We didn’t ar-\r\n  rest José – or AT&T’s staff,”",
        "“We didn’t ar-<br>\nrest José – or AT&T’s staff,”",
        "“We didn’t ar\xad\nrest José – or AT&T’s staff,”",
        "“We didn’t ar- rest José – or AT&T’s staff,”",
        CLEAN.encode().decode("cp1252", "replace"),
        CLEAN.encode().decode("cp1252", "ignore"),
        CLEAN.encode().decode("latin-1"),
        CLEAN.encode().decode("latin-1").encode().decode("latin-1"),
        CLEAN.encode().decode("mac_roman"),
        CLEAN.encode("cp1252").decode("latin-1"),
    ],
)
def test_damaged_text_reads_as_the_clean_text(damaged):
    assert readable(damaged) == CLEAN
    assert sentences(damaged) == sentences(CLEAN)


@pytest.mark.parametrize("mark", "?\ufffd")
def test_a_lost_apostrophe_keeps_its_negation(mark):
    assert sentences(f"Li{mark}s jury didn{mark}t agree") == ["Li 's jury did n't agree"]


@pytest.mark.parametrize(
    "text",
    [
        "Acme <ACM.N> and <Time Inc> bought USAir <U> shares",
        "If a < b and c > d, mail <desk@example.org>",
        "See https://example.org/?a=1&copy=2&lt=3 on R&D; now",
        "“CAFÉ” in SÃO PAULO—état, Åsa",
        "short- and long-term",
    ],
)
def test_text_that_only_looks_damaged_stays(text):
    assert readable(text) == text


def test_offsets_count_in_the_original():
    text = "<p>Jos&eacute; <b>did</b>n&#39;t ar-\nrest them&#8230;</p>"
    assert slices(text) == ["Jos&eacute;", "did", "n&#39;t", "ar-\nrest", "them", "&#8230;"]


def test_a_block_tag_ends_a_sentence():
    text = "<h2>Roads shut</h2><ul><li>one bridge<li>two <em>tunnels</em></ul>crews left"
    assert sentences(text) == ["Roads shut", "one bridge", "two tunnels", "crews left"]
    assert readable(text) == "Roads shut one bridge two tunnels crews left"


@pytest.mark.parametrize(
    ("broken", "mended"),
    [
        ("dis-\nmissed", "dismissed"),
        ("Washing-\nton", "Washington"),
        ("Zampe-\nroni", "Zamperoni"),
        ("AR-\nRESTED", "ARRESTED"),
        ("state-\nowned", "state-owned"),
        ("anti-\ndumping", "anti-dumping"),
        ("Franco-\nGerman", "Franco-German"),
        ("12-\nyear", "12-year"),
        ("short-\nand long-term", "short- and long-term"),
        ("co-operate, or co-\noperate", "co-operate, or co-operate"),
    ],
)
def test_a_hyphen_at_a_line_end_stays_only_in_a_compound(broken, mended):
    assert readable(broken) == mended
