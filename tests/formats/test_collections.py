import bz2
import csv
import gzip
import io
import json
import lzma
import re
import tracemalloc
from compression import zstd
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from brutus.core.documents import Document, NoParse, Reject
from brutus.core.errors import SettingsError
from brutus.core.settings.reading import MAX_DOCUMENT_BYTES, ReadSettings
from brutus.formats import compression
from brutus.formats.documents.collection import Opened, entry_sizes, read_entries
from brutus.formats.documents.sources import read_uri
from tests.formats.reading import outcomes, read

ROWS = [
    {"id": "a1", "text": 'Rates rose, "sharply".', "date": "2024-03-01"},
    {"id": "a2", "text": "Café crews [left]}.\n\nRoads shut.", "date": "2024-03-02"},
    {"id": "a3", "text": "A back\\slash; R&D < 5", "date": "2024-03-03"},
]
CODECS = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}
CODECS[".zst"] = zstd.compress


def written(form, rows):
    if form == "parquet":
        pq.write_table(pa.Table.from_pylist(rows), stream := io.BytesIO(), row_group_size=2)
        return stream.getvalue()
    if form in ("csv", "tsv"):
        writer = csv.DictWriter(text := io.StringIO(), rows[0], delimiter=",\t"[form == "tsv"])
        writer.writeheader()
        writer.writerows(rows)
        return text.getvalue().encode()
    if form == "sgml":
        layout = '<DOC id="{id}" date="{date}">\n<TEXT>\n{text}\n</TEXT>\n</DOC>\n'
        return "".join(layout.format(**row) for row in rows).encode()
    if form == "json":
        return json.dumps(rows, indent=2).encode()
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


FORMS = ["jsonl", "json", "csv", "tsv", "parquet", "sgml"]


@pytest.mark.parametrize("codec", CODECS)
@pytest.mark.parametrize("form", FORMS)
def test_every_format_and_compression_gives_the_same_documents(form, codec):
    content = CODECS[codec](written(form, ROWS))
    for name in (f"news.{form}{codec}", f"NEWS.{form}{codec}".upper(), "-"):
        found = [{"id": d.id, "text": d.text, "date": d.date} for d in read(name, content)]
        assert found == ROWS


@pytest.mark.parametrize("form", FORMS)
def test_shares_add_up_to_the_whole_file_with_its_one_last_reject(form):
    content = gzip.compress(written(form, ROWS * 20))
    content = content if form == "parquet" else content[:-4]
    whole = read(f"a.{form}.gz", content)
    assert [entry.index for entry in whole] == list(range(60 if form == "parquet" else 61))
    assert len(list(entry_sizes(io.BytesIO(content), f"a.{form}.gz", ReadSettings()))) == len(whole)
    for share in (slice(7), slice(7, 60), slice(60, 99), slice(2, None, 3)):
        assert read(f"a.{form}.gz", content, share) == whole[share]


@pytest.mark.parametrize("form", ["jsonl", "json", "csv", "tsv"])
@given(
    texts=st.lists(st.text('a"\\,\t\n\r []{}é😀'), min_size=1, max_size=9),
    chunk=st.integers(1, 40),
)
def test_texts_survive_wherever_the_chunks_end(form, texts, chunk):
    if form == "tsv":  # a line break and then a tab reads as the next row of TSV with bare quotes
        texts = [re.sub(r"(?s)([\r\n][^\r\n\t]+)\t", r"\1", text) for text in texts]
    content = written(
        form, [{"id": "x" * 2**16, "text": ""}, *({"id": 1, "text": t} for t in texts)]
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(compression, "CHUNK_BYTES", 2**16 + chunk * 3)
        assert outcomes(f"a.{form}", content) == ["", *texts]


@pytest.mark.parametrize("codec", [".gz", ".bz2", ".xz", ".zst"])
def test_a_damaged_archive_keeps_its_good_documents(codec):
    member = CODECS[codec](written("jsonl", ROWS))
    texts = [row["text"] for row in ROWS]
    assert outcomes("a.jsonl", member + member + b"\0" * 9 * (codec == ".gz")) == texts * 2
    assert outcomes("a.jsonl", member + b"not an archive at all") == [*texts, Reject]
    *_, reject = read("a.jsonl", member + member[:12])
    assert (reject.index, reject.line) == (3, 4)
    assert "truncated" in reject.cause


@pytest.mark.parametrize("failure", [ConnectionResetError(), OSError(5, "I/O"), MemoryError()])
@pytest.mark.parametrize(("form", "codec"), [("jsonl", ""), ("jsonl", ".bz2"), ("parquet", "")])
def test_a_failing_stream_is_never_a_reject(form, codec, failure):
    class Failing(io.BytesIO):
        reads = 0

        def read(self, size=-1):
            self.reads += 1
            if self.reads > (3 if form == "parquet" else 1):
                raise failure
            return super().read(size)

    with pytest.raises(type(failure)):
        list(read_entries(Failing(CODECS[codec](written(form, ROWS))), "a", ReadSettings()))


@pytest.mark.parametrize("form", FORMS)
def test_a_document_over_the_limit_is_the_only_one_lost(form):
    rows = [ROWS[0], ROWS[1] | {"text": "a" * (MAX_DOCUMENT_BYTES + 1)}, ROWS[2]]
    first, reject, last = read(f"a.{form}", written(form, rows))
    assert (first.id, last.id) == ("a1", "a3")
    assert "16 MB" in reject.cause


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.json", "a.sgml", "a.auto", "a.mrg"])
def test_a_file_that_inflates_hugely_is_read_in_bounded_memory(name):
    content = zstd.compress(b"a" * 2**20) * 64
    tracemalloc.start()
    [reject] = read(name, content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "16 MB" in reject.cause
    assert peak < 3 * MAX_DOCUMENT_BYTES


@pytest.mark.parametrize(
    ("name", "nested"),
    [
        ("a.jsonl", lambda n: '{"text": "[{", "x": ' + "[" * (n - 1) + "]" * (n - 1) + "}"),
        ("a.sgml", lambda n: "<DOC><TEXT>" + "<B>" * (n - 2) + "Hi</TEXT></DOC>"),
        ("a.mrg", lambda n: "(S1 " + "(S " * (n - 1) + "(NN it)" + ")" * n),
        ("a.mrg", lambda n: "(S " * (n - 1) + "(NN it)" + ")" * (n - 1)),
        ("a.auto", lambda n: "(<T NP 0 1> " * (n - 1) + "(<L NP NN NN it NP>)" + ")" * (n - 1)),
    ],
)
def test_nesting_is_limited_to_500(name, nested):
    assert isinstance(read(name, nested(500))[0], Document)
    assert "500" in read(name, nested(501))[0].cause


def test_named_fields_become_sections_and_meta():
    row = {
        "n": 7.0,
        "Title": "Dog bites",
        "story": {"body": ["He ran.", "It fell."]},
        "tags": ["x"],
    }
    [document] = read(
        "a.jsonl",
        json.dumps(row),
        text_field=("title", "story.body"),
        id_field="n",
        keep=("tags", "desk"),
    )
    assert document.text == "Dog bites\n\nHe ran.\n\nIt fell."
    assert [(s.name, s.start, s.end) for s in document.sections] == [
        ("headline", 0, 9),
        ("body", 11, 28),
    ]
    assert (document.id, document.meta) == ("7", {"tags": '["x"]', "desk": None})


@pytest.mark.parametrize(
    "flag", [{"text_field": ("body",)}, {"id_field": "u"}, {"date_field": "u"}]
)
@pytest.mark.parametrize("form", FORMS)
def test_a_missing_field_lists_those_that_are_there(form, flag):
    [reject] = read(f"a.{form}", written(form, ROWS[:1]), **flag)
    assert set(reject.cause.rpartition(": ")[2].split(", ")) == {"id", "text", "date"}


def test_news_please_needs_no_flags():
    article = {"date_publish": "2024-03-01 08:00:00", "maintext": "Rates rose.", "text": None}
    [document] = read("a.json", json.dumps(article, indent=4))
    assert (document.id, document.text) == ("a.json#0", "Rates rose.")
    assert document.date == "2024-03-01 08:00:00"


def test_tokens_and_predicates_are_kept_exactly():
    [document] = read("a.jsonl", '{"tokens": ["New York", "-LRB-", "won"], "predicates": [2]}')
    assert (document.sentence.words, document.predicates) == (("New York", "-LRB-", "won"), (2,))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "cut', "not valid JSON"),
        (b"[1, 2]", "JSON object"),
        (b'{"text": 5}', "not text"),
        (b'{"text": "caf\xe9"}', "--encoding"),
        (b'{"text": "\\ud83d"}', "half of a character"),
        (b'{"text": "\\udce9"}', "half of a character"),
        (b'{"text": "It did not rain.", "tokens": ["rain"]}', "--text-field text"),
        (b'{"tokens": "a b"}', "list of strings"),
        (b'{"tokens": ["a"], "predicates": [1]}', "indices"),
        (b'{"tokens": ["a"], "predicates": [0, 0]}', "twice"),
    ],
)
def test_a_bad_line_is_the_only_one_lost(line, cause):
    first, reject, last = read("a.json", b'{"text": "A"}\n\n' + line + b'\n{"text": "B"}')
    assert (first.text, last.text, reject.index, reject.line) == ("A", "B", 1, 3)
    assert cause in reject.cause


@pytest.mark.parametrize("ending", ["", ",", ', {"text": "B'])
def test_a_truncated_json_array_is_reported_once(ending):
    assert outcomes("a.json", '[{"text": "A"}' + ending) == ["A", Reject]


@pytest.mark.parametrize(
    "content",
    [
        '\ufeffID;Text\r\n1;"Up, up"\r\n;\r\n\r\n2;Down\r\n',
        "sep=;\nMarch export\n\n id ; text \n1;Up, up\n2;Down",
        'id, text\r1, "Up, up"\r2, Down\r',
        ',id,text,\n0,1,"Up, up",\n,id,text,\n1,2,Down\n',
        "id|text\n1|Up, up\n2|Down\n",
    ],
)
def test_csv_as_people_save_it(content):
    assert [(d.id, d.text) for d in read("a.csv", content)] == [("1", "Up, up"), ("2", "Down")]


def test_a_bad_csv_row_is_the_only_one_lost():
    content = 'id,text\n1,Up, up\n2,"Open\n3,Fine\n4,"Quoted"\n5\n'
    assert outcomes("a.csv", content) == [Reject, Reject, "Fine", "Quoted", Reject]


def test_tsv_needs_no_quoting():
    texts = ['"Go," he said.', '"It never closes', 'A 5" nail', "End"]
    assert outcomes("a.tsv", "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts)) == texts


def test_tsv_keeps_rows_apart_between_bare_quotes_and_a_quoted_cell_whole():
    texts = ['"We will, he said.', "It rose.", 'We have."']
    assert outcomes("a.tsv", "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts)) == texts
    assert outcomes("a.tsv", 'id\ttext\n1\t"Up.\n\tDown."\n') == ["Up.\n\tDown."]


def test_csv_as_spark_writes_it():
    texts = ['"We sold", he said.', "He is 6'2\", tall", 'A \\ and\n"b"', "", "Plain"]
    cells = (text.replace("\\", "\\\\").replace('"', '\\"') for text in texts)
    assert outcomes("a.csv", "text,id\n" + "".join(f'"{cell}",1\n' for cell in cells)) == texts
    assert outcomes("a.csv", 'text,id\n"C:\\",1\n"a \\""b""",2\n') == ["C:\\", 'a \\"b"']


def test_columns_with_no_header_are_numbered_as_in_spark():
    content = '7,"The \\"new\\" rates, as set, rose."\n8,Down.\n'
    found = read("part-0.csv", content, text_field=("_c1",), id_field="_c0")
    assert [(d.id, d.text) for d in found] == [
        ("7", 'The "new" rates, as set, rose.'),
        ("8", "Down."),
    ]
    assert "_c1" in read("part-0.csv", "7,The new rates rose on Monday.\n")[0].cause


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table", "records"])
def test_json_as_pandas_writes_it(orient):
    content = pd.DataFrame(ROWS).to_json(orient=orient)
    assert [{"id": d.id, "text": d.text, "date": d.date} for d in read("a.json", content)] == ROWS


@pytest.mark.parametrize(
    ("written", "date"),
    [
        (1709251200000, "2024-03-01"),
        (-152323200000, "1965-03-05"),
        (199065600000, "1976-04-23"),
        (202403011200, "202403011200"),
        (20240301, "20240301"),
    ],
)
def test_a_records_date_in_milliseconds_is_iso(written, date):
    assert read("a.jsonl", json.dumps({"text": "Up.", "date": written}))[0].date == date


@pytest.mark.parametrize(
    "element", ["<DATE>910514\n</DATE>", "<PUBDATE> 910514</PUBDATE>", "<DATE1>14 May 1991</DATE1>"]
)
def test_trec_dates_that_are_not_in_the_id(element):
    [document] = read("a", f"<DOC><DOCNO>FT911-3</DOCNO>{element}<TEXT>Up.</TEXT></DOC>")
    assert document.date == "1991-05-14"


def test_an_envelopes_articles_come_before_its_other_lists():
    envelope = {"related": [{"text": "ferry", "url": "a"}], "articles": [{"text": "Up."}]}
    assert outcomes("a.json", json.dumps(envelope)) == ["Up."]


def test_pandas_dates_in_milliseconds_and_a_table_larger_than_a_document():
    texts = {"0": "a" * MAX_DOCUMENT_BYTES, "1": "Up."}
    found = read("a.json", json.dumps({"text": texts, "date": {"0": 1709251200000, "1": None}}))
    assert [(d.text, d.date) for d in found] == [(texts["0"], "2024-03-01"), ("Up.", None)]


@pytest.mark.parametrize("prefix", ["", "response.results."])
def test_pages_of_an_api_give_the_articles_in_their_envelopes(prefix):
    results = [{"webUrl": row["id"], "fields": {"body": row["text"]}} for row in ROWS]
    pages = [{"response": {"page": 1, "results": each}} for each in ([], results[:2], results[2:])]
    flags = {"text_field": (f"{prefix}fields.body",), "id_field": f"{prefix}webUrl"}
    for name, indent in (("a.jsonl", None), ("a.json", 1)):
        content = "\n".join(json.dumps(page, indent=indent) for page in pages)
        found = read(name, content, **flags)
        assert [(d.id, d.text) for d in found] == [(row["id"], row["text"]) for row in ROWS]
    assert outcomes("a.json", json.dumps({"id": 9, "articles": ROWS})) == [r["text"] for r in ROWS]
    assert "response.results.fields.body" in read("a.json", json.dumps(pages[1]))[0].cause


def test_an_articles_own_lists_are_no_envelope_or_table():
    blocks = {"id": "a", "blocks": [{"id": 1, "text": "Up."}, {"id": 2, "text": "Down."}]}
    assert outcomes("a.json", json.dumps(blocks), text_field=("blocks.text",)) == ["Up.\n\nDown."]
    assert outcomes("a.json", json.dumps(blocks)) == [Reject]
    assert outcomes("a.json", json.dumps({"text": "Up.", "items": ROWS})) == ["Up."]
    assert outcomes("a.json", '{"text": ["Up.", "Down."]}') == ["Up.\n\nDown."]
    assert outcomes("a.json", '{"text": ["A", "B"], "tags": [1, 2]}\n' * 2) == ["A\n\nB"] * 2


def test_parquet_values_of_any_type():
    rows = [{"id": 3, "article": {"body": None}, "date": date(2024, 3, 1), "score": 0.5}]
    [found] = read("a", written("parquet", rows), text_field=("article.body",), keep=("score",))
    assert (found.id, found.text, found.date) == ("3", "", "2024-03-01")
    assert found.meta == {"score": "0.5"}


@pytest.mark.parametrize("nest", [lambda text: text, lambda text: [text] * 1000])
def test_a_parquet_dictionary_is_not_expanded_past_the_limit(nest):
    codes = np.array([nest(code) for code in [0] * 32 + [1]], np.int32)
    texts = pa.DictionaryArray.from_arrays(codes.ravel(), ["a" * (MAX_DOCUMENT_BYTES + 1), "Up"])
    if codes.ndim > 1:
        texts = pa.ListArray.from_arrays(np.arange(34) * 1000, texts)
    stream = io.BytesIO()
    options = {"compression": "zstd", "store_schema": False, "write_statistics": False}
    pq.write_table(pa.table({"text": texts}), stream, dictionary_pagesize_limit=2**30, **options)
    most, found = 0, []
    for entry in read_entries(stream := io.BytesIO(stream.getvalue()), "a", ReadSettings()):
        most = max(most, pa.total_allocated_bytes())
        found.append(entry)
    assert all("16 MB" in reject.cause for reject in found[:32])
    assert found[32].text.startswith("Up")
    assert most < 10 * MAX_DOCUMENT_BYTES + pa.total_allocated_bytes()


def test_a_window_too_large_is_not_called_damage():
    compressor = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 20})
    frame = bytearray(compressor.compress(b"Rates rose.") + compressor.flush())
    frame[5] = (30 - 10) << 3  # the window's size, as `zstd --long=30` writes it
    assert "without --long" in read("a.txt.zst", bytes(frame))[0].cause


def test_text_that_pandas_wrote_as_nan_is_empty():
    assert outcomes("a.jsonl", '{"text": NaN}') == [""]


def test_tokens_that_spell_the_text_are_used():
    row = {"text": "It can't (yet).", "tokens": ["it", "ca", "n't", "-LRB-", "yet", "-RRB-"]}
    assert read("a.jsonl", json.dumps(row))[0].sentence.words == tuple(row["tokens"])


def test_gigaword():
    [document] = read(
        "xin_eng_199501",
        '<DOC id="XIN_ENG_19950102.0007" type="story" >\n<HEADLINE>\nPort opens\n</HEADLINE>\n'
        "<DATELINE>\nOSLO, Jan. 2\n</DATELINE>\n<TEXT>\n<P>\nA&B &AMP; R&notes\nmerged\n</P>\n"
        "<P>\nShips came.\n</P>\n</TEXT>\n</DOC>\n",
        keep=("type",),
    )
    assert document.text == "Port opens\n\nOSLO, Jan. 2\n\nA&B & R&notes\nmerged\n\nShips came."
    assert [section.name for section in document.sections] == ["headline", "dateline", "body"]
    assert (document.date, document.meta) == ("1995-01-02", {"type": "story"})


def test_trec_with_a_document_that_is_cut_short():
    whole = (
        "<doc><DOCNO> AP880212-0001 </DOCNO><HEAD>Up</HEAD><BY>Al</BY><TEXT>It rose.</TEXT></doc>"
    )
    reject, document = read("ap880212", f"<FILE>\n<DOC><TEXT>Cut\n{whole}\n</FILE>", keep=("BY",))
    assert (reject.line, document.line) == (2, 3)
    assert (document.id, document.date) == ("AP880212-0001", "1988-02-12")
    assert (document.text, document.meta) == ("Up\n\nIt rose.", {"BY": "Al"})


def test_plain_text_by_file_by_line_and_in_another_encoding():
    assert outcomes("a.txt", "\ufeffOne\r\n\r\nTwo\r\n") == ["One\n\nTwo\n"]
    assert outcomes("a.txt", "One\r\n\r\nTwo\r\n", input_format="lines") == ["One", "", "Two"]
    for encoding in ("utf-16-le", "utf-16-be"):
        assert outcomes("a.txt", "\ufeffid\ttext\r\n1\tCafé".encode(encoding)) == ["Café"]
    for encoding in ("cp1252", "utf-16-le"):
        assert outcomes("a.txt", "Café".encode(encoding), encoding=encoding) == ["Café"]
        assert "--encoding" in read("a.txt", "Café".encode(encoding))[0].cause


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.xyz", b"Hi"), ("a", b"\x7fELF\2\1\1\0"), ("a.parquet", b"PAR1cut"), ("a.gz", b"")],
)
def test_a_file_that_cannot_be_read_is_one_reject(name, content):
    assert outcomes(name, content) == [Reject]


def derivation(subject):
    return (
        f"(<T S[dcl] 1 2> (<L NP PRP PRP {subject} NP>) "
        "(<L S[dcl]\\NP VBD VBD fell S[dcl]\\NP>) )\n"
    )


AUTO = (
    f"ID=1\n{derivation('It')}ID=2\n(<L NP POS POS fail NP>)\nID=3\n(<T\nID=4\n{derivation('We')}"
)


def test_parser_output_counts_failed_parses_apart():
    assert outcomes("-", AUTO) == ["It fell", NoParse, Reject, "We fell"]
    assert read("-", AUTO, slice(1, None)) == read("-", AUTO)[1:]


def test_trees_are_paired_by_file_name_and_aligned_by_words(tmp_path):
    for name, subject in (("a", "It"), ("b", "We")):
        (tmp_path / f"{name}.auto").write_text(derivation(subject) + derivation("They"))
        tree = f"(S1 (S (NP (PRP {subject})) (VP (VBD fell))))"
        (tmp_path / f"{name}.mrg.gz").write_bytes(gzip.compress(tree.encode()))
    found = list(read_uri(f"{tmp_path}/*.auto", ReadSettings(), trees=f"{tmp_path}/*.gz"))
    assert [entry.sentence.views for entry in found[::2]] == [{"ccg", "cfg"}] * 2
    assert "b.mrg.gz" in found[3].cause


def test_trees_do_not_go_with_raw_text():
    with pytest.raises(SettingsError, match="parser output"):
        next(read_entries(io.BytesIO(b"Hi"), "a", ReadSettings(), trees=Opened(io.BytesIO(), "b")))


@pytest.mark.parametrize(
    "sample",
    [
        "sgml/gigaword.sgml",
        "candc/sentences.xml",
        "candc/wsj-10.auto",
        "depccg/example.auto",
        "ccgbank/wsj-10.mrg",
        "charniak/nbest.txt",
        "charniak/pretty.txt",
        "malt/gum_news_iodine.tab",
        "malt/gum_news_iodine.conll",
    ],
)
def test_real_files_are_recognised_without_their_names(data, sample):
    found = read("-", (data / "samples" / sample).read_bytes())
    assert all(entry.sections or entry.sentence.views for entry in found)
    assert found


def test_a_piped_table_is_told_from_prose_by_its_header():
    assert outcomes("-", "id,Body\n1,Up\n", text_field=("body",)) == ["Up"]
    assert outcomes("-", "Call, text, or write.") == ["Call, text, or write."]
