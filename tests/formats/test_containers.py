"""Zip, tar, WARC and XLSX: their contents, their shares and their limits."""

import bz2
import gzip
import io
import json
import random
import subprocess
import sys
import tarfile
import zipfile
from datetime import date, datetime

import openpyxl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from brutus.core.documents import Document, Reject
from brutus.core.settings.reading import MAX_DOCUMENT_BYTES, ReadSettings
from brutus.formats.compression import zstd
from brutus.formats.documents.collection import read_entries, survey
from tests.formats.reading import as_bytes, outcomes, read


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def tarred(members):
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w") as archive:
        for name, content in members.items():
            header = tarfile.TarInfo(name)
            header.size = len(as_bytes(content))
            archive.addfile(header, io.BytesIO(as_bytes(content)))
    return stream.getvalue()


def record(block, kind="conversion", url="https://example.com/a"):
    headers = f"WARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2021-03-05T01:00:00Z"
    block = as_bytes(block)
    return (
        f"WARC/1.0\r\n{headers}\r\nContent-Length: {len(block)}\r\n\r\n".encode()
        + block
        + b"\r\n\r\n"
    )


def response(body, *headers, status="200 OK"):
    top = "\r\n".join([f"HTTP/1.1 {status}", *headers, "", ""])
    return record(top.encode() + as_bytes(body), "response")


def story(text, id=1):
    return f'<newsitem itemid="{id}" date="1996-08-20"><text><p>{text}</p></text></newsitem>'


class Pipe(io.BytesIO):
    def seekable(self):
        return False


@pytest.mark.parametrize("pack", [zipped, tarred, lambda members: gzip.compress(tarred(members))])
def test_an_archive_is_one_source_with_its_members_documents(pack):
    members = {
        "./day/1.xml": story("Up.", 7),
        "README.txt": "About.",
        "__MACOSX/day/._1.xml": b"\0\5",
        "notes.txt": "Down.",
        "scan.pdf": "%PDF-1.4",
        "1987/01.tgz": gzip.compress(tarred({"a.zip": zipped({"b.jsonl": '{"text": "Level."}'})})),
        "cut.jsonl.gz": gzip.compress(b'{"text": "Kept."}\n')[:-4],
        "last.xml": story("End.", 8),
    }
    found = read("all", content := pack(members))
    assert [(entry.source, entry.index) for entry in found] == [("all", n) for n in range(7)]
    assert [getattr(entry, "id", None) for entry in found] == [
        *("7", "all/notes.txt#0", None, "all/1987/01.tgz/a.zip/b.jsonl#0"),
        *("all/cut.jsonl.gz#0", None, "8"),
    ]
    assert found[2].cause.startswith("in scan.pdf: Brutus does not read PDF")
    assert list(read_entries(Pipe(content), "all", ReadSettings())) == found


def in_members(compress, content, size=30_000):
    return b"".join(compress(content[at : at + size]) for at in range(0, len(content), size))


TEXTS = [random.Random(n).randbytes(4000).hex() for n in range(100)]
MEMBERS = {f"{'long' * 40}/{n}.xml": story(text) + story("Too.") for n, text in enumerate(TEXTS)}
SHARED = {
    "zip": lambda: zipped(MEMBERS),
    "tar": lambda: tarred(MEMBERS),
    "tar.bz2": lambda: in_members(bz2.compress, tarred(MEMBERS)),
    "tgz": lambda: gzip.compress(tarred(MEMBERS), 1),
    "wet": lambda: b"".join(map(record, TEXTS)),
    "wet.gz": lambda: b"".join(gzip.compress(record(text)) for text in TEXTS),
    "cut.wet.gz": lambda: b"".join(gzip.compress(record(text)) for text in TEXTS)[:-999],
}


@pytest.mark.parametrize("suffix", SHARED)
def test_a_share_starts_at_its_bookmark(suffix):
    class Counting(io.BytesIO):
        count = 0

        def read(self, size=-1):
            self.count += len(data := super().read(size))
            return data

    name, content, settings = f"a.{suffix}", SHARED[suffix](), ReadSettings()
    whole = read(name, content)
    bookmarks = [bookmark for _, bookmark in survey(io.BytesIO(content), name, settings)]
    assert len(bookmarks) == len(whole) >= len(TEXTS)
    for start in (0, 1, 50, 51, len(whole) - 1):
        stream, share = Counting(content), slice(start, start + 3)
        found = read_entries(stream, name, settings, share=share, bookmark=bookmarks[start])
        assert list(found) == whole[share]
    assert suffix == "tgz" or stream.count < len(content) / 2  # one gzip member has no way in


def test_a_damaged_tar_keeps_the_members_before_the_damage():
    content = tarred({"a.txt": "Up.", "b.txt": "Down."})
    for damaged in (content[:1024], content[:1100], content[:1538], content[:1024] + b"x" * 9000):
        assert outcomes("a.tar", damaged) == ["Up.", Reject]
    assert outcomes("a.tar", content + content) == ["Up.", "Down."] * 2


def test_a_bad_member_of_a_zip_is_the_only_one_lost():
    content = zipped({"a.txt": "Up.", "b.txt": "Down.", "c.txt": "End."}, zipfile.ZIP_STORED)
    assert outcomes("a.zip", content.replace(b"Down.", b"Dawn.")) == ["Up.", Reject, "End."]
    assert "truncated" in read("a.zip", content[:-30])[0].cause
    assert "deflate" in read("a.zip", zipped({"a.txt": "Up."}, zipfile.ZIP_BZIP2))[0].cause


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


SMALL = [
    zipped({"a.xml": story("Up."), "b.zip": zipped({"c.txt": "Down."})}, zipfile.ZIP_STORED),
    tarred({"é" * 80: story("Up."), "b.txt": "Down."})[:4096],
    record("Up.") + response(b"", "Content-Type: image/png") + record("Down."),
    workbook([["text"], ["Up."]]),
]


@given(st.sampled_from(SMALL), st.data())
def test_damage_anywhere_gives_documents_or_lasting_rejects(content, data):
    for _ in range(5):
        start = data.draw(st.integers(4, len(content)))
        wrong = data.draw(st.binary(min_size=1, max_size=4))
        found = read("a", content[:start] + wrong + content[start + len(wrong) :])
        assert all(isinstance(entry, Document) or entry.lasting for entry in found)


def test_archives_may_nest_three_deep():
    content = zipped({"a.zip": zipped({"b.zip": zipped({"c.txt": "Up."})})})
    assert outcomes("a.zip", content) == ["Up."]
    assert "limit of 3" in read("a.zip", zipped({"d.zip": content}))[0].cause


def zeros(size):
    return zstd.compress(bytes(2**24)) * (size >> 24)


def tar_header(size, kind=tarfile.REGTYPE):
    header = tarfile.TarInfo("a.txt")
    header.size, header.type = size, kind
    return zstd.compress(header.tobuf(tarfile.GNU_FORMAT))


def sheet_with(cells):
    parts = zipfile.ZipFile(io.BytesIO(workbook([["text"], ["Up."]])))
    end = b"</sheetData>"
    return zipped({name: parts.read(name).replace(end, cells + end) for name in parts.namelist()})


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")
def test_small_files_that_inflate_hugely_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    member = zipped({"a.txt": b"a" * 2**26})
    directory = member.index(b"PK\1\2")
    entry, end = member[directory:-22], member[-22:]
    overlapping = member[:directory] + entry * 999 + end[:12]
    files = {
        "200 times": member,
        "overlap": overlapping + (len(entry) * 999).to_bytes(4, "little") + end[16:],
        "200 times its": tar_header(2**33) + zeros(2**33),
        "tar file": tar_header(2**32, tarfile.GNUTYPE_LONGNAME) + zeros(2**32),
        "WARC file": zstd.compress(b"WARC/1.0\r\nWARC-Type: ") + zeros(2**32),
        "inflates": zstd.compress(record(bytes(2**24), "request")) * 99,
        "16 MB": response(zeros(2**32), "Content-Type: text/html", "Content-Encoding: zstd"),
        "128 MB": zstd.compress(b"<html>") + zstd.compress(b"a" * 2**24) * 256,
        "tags": zstd.compress(b"<html>" + b"<b>" * 2**21),
        "attributes": b"<html><p %s>" % b" ".join(b"a%d" % n for n in range(10**5)),
        "more rows": sheet_with(
            b'<row r="1048576"><c r="XFD1048576"/></row><row r="99999999999"/>'
        ),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    script = """if True:
        import json, resource, sys
        import brutus, pyarrow
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
        resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
        rejects = []
        list(brutus.read(sys.argv[1], on_reject=rejects.append))
        peak = next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1]
        print(json.dumps([{r.source.split("/")[-1]: r.cause for r in rejects}, int(peak)]))
    """
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path])
    causes, peak_kilobytes = json.loads(output)
    assert [name for name in files if name not in causes[name]] == []
    assert peak_kilobytes < 2**19


PAGE = "<html><body><nav>Home</nav><article><p>The café closed.</p></article></body></html>"


def test_a_crawl_gives_its_pages_however_they_were_sent():
    html, packed = "Content-Type: text/html", gzip.compress(PAGE.encode())
    chunked = b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed)
    crawl = [
        record("software: none", "warcinfo"),
        record("GET / HTTP/1.1", "request"),
        response(PAGE, html, status="404 Not Found"),
        response(bytes(MAX_DOCUMENT_BYTES + 1), "Content-Type: video/mp4"),
        response(PAGE.encode("cp1252"), "content-type: TEXT/HTML; charset=ISO-8859-1"),
        response(chunked, html, "Transfer-Encoding: chunked", "Content-Encoding: gzip"),
        response(pa.compress(PAGE.encode(), "brotli", True), html, "Content-Encoding: br"),
        response(PAGE, html, "Transfer-Encoding: chunked", "Content-Encoding: gzip"),
        response("%PDF-1.4", "Content-Type: application/pdf"),
    ]
    *pages, reject = read("a.warc", b"".join(crawl))
    expected = ("https://example.com/a", "2021-03-05", "The café closed.")
    assert [(page.id, page.date, page.text) for page in pages] == [expected] * 4
    assert reject.cause.startswith("https://example.com/a: Brutus does not read PDF")
    assert "no pages" in read("a.warc", crawl[0])[0].cause


def test_a_crawled_page_with_no_content_type_is_known_by_its_markup():
    page = "<HTML><body><article><p>Crews closed the harbour on Monday.</p></article></body></HTML>"
    assert outcomes("a.warc", response(page) + response("a = 1")) == [
        "Crews closed the harbour on Monday."
    ]


def test_wet_with_other_line_ends_or_a_damaged_record():
    content, text = (
        record("Ferry halted\nUp.\nDown.\nEnd.\n") * 2,
        "Ferry halted\n\nUp.\n\nDown.\n\nEnd.",
    )
    unix = content.replace(b"\r\n", b"\n")
    for saved in (b"\xef\xbb\xbf" + content, unix, unix.replace(b"\n", b"\r\n"), content.lower()):
        assert [found.lower() for found in outcomes("a", saved)] == [text.lower()] * 2
    assert outcomes("a", content.replace(b"Up.", b"Up and away.", 1)) == [Reject, text]
    assert outcomes("a", content[:-9]) == [text, Reject]


def test_a_workbook_as_people_keep_it():
    header = [None, "ID", " Text ", "Date"]
    march = [["March"], [], header, [None, 1, "Up.", date(2021, 3, 4)], [" "], header, [None, 2]]
    april = [["text", "date"], ["Down._x000D_", datetime(2021, 4, 1, 9, 30)]]
    found = read("a.xlsx", workbook([["Notes"], ["None"]], march, april))
    assert [(d.id, d.text, d.date, d.line) for d in found] == [
        ("1", "Up.", "2021-03-04", 4),
        ("2", "", None, 7),
        ("a.xlsx#2", "Down.\r", "2021-04-01T09:30:00", 2),
    ]
    assert read("a.xlsx", workbook([["n", "story"], [1, "Up."]]))[0].cause.endswith(": n, story")
