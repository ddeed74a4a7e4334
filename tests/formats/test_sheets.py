import zipfile

import pytest

from brutus.core.errors import InputError
from brutus.formats.sheets import read_sheet

CLEAN = 'alias,name\nZoë,"Ortiz, Zoë"\n'


def read(tmp_path, data):
    (tmp_path / "sheet").write_bytes(data if isinstance(data, bytes) else data.encode())
    return [row.cells for row in read_sheet(str(tmp_path / "sheet"), ("alias", "name"))]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        '"alias";"name"\n"Zoë";"Ortiz, Zoë"',
        CLEAN.encode("utf-8-sig"),
        "alias\tname\r\nZoë\tOrtiz, Zoë\r\n".encode("utf-16"),
        "sep=;\rOur actors;\r;\r Name ;ALIAS\rOrtiz, Zoë;Zoë \r;\r",
        'alias, name\nZoë, "Ortiz, Zoë"\nalias, name\n',
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, saved):
    assert read(tmp_path, saved) == [{"alias": "Zoë", "name": "Ortiz, Zoë"}]


def test_a_workbook_is_read_with_whole_numbers_as_they_were_typed(tmp_path):
    text = '<table:table-cell office:value-type="string" office:string-value="{}"/>'.format
    number = '<table:table-cell office:value-type="float" office:value="7"/>'
    rows = [text("alias") + text("name"), number + text("G7")]
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "book", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f'<table:table table:name="A">{table}</table:table>')
    assert read(tmp_path, (tmp_path / "book").read_bytes()) == [{"alias": "7", "name": "G7"}]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (CLEAN.encode("cp1252"), "line 2: this is not UTF-8"),
        ("Zoë,Ortiz\n", "no header row has `alias` and `name`"),
        ("alias,name,Name\n", "two columns are named name"),
        ("alias,name\n\nZoë,Ortiz, Zoë\n", "line 3: the row has 3 cells"),
        ('alias,name\nZoë,"Ortiz\nAl,Gore\n', "line 2: the row's quotes do not pair up"),
        (b"PK\x03\x04 cut short", "no workbook"),
    ],
)
def test_an_unclear_sheet_is_refused_with_the_cause(tmp_path, saved, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, saved)
