"""How input files are read, and the flags that every labeling command shares."""

from argparse import ArgumentParser, Namespace
from typing import Literal, get_args

from brutus.core.errors import SettingsError
from brutus.core.propositions import PredicateKinds
from brutus.core.settings.loading import Settings

InputFormat = Literal[
    "text",
    "lines",
    "jsonl",
    "json",
    "csv",
    "tsv",
    "parquet",
    "sgml",
    "newsml",
    "nexis",
    "factiva",
    "proquest",
    "html",
    "auto",
    "candc-xml",
    "penn",
    "conll",
]

MAX_DOCUMENT_BYTES = 16 * 2**20
MAX_WHOLE_FILE_BYTES = 128 * 2**20  # for formats that cannot be read a document at a time
MAX_NESTING = 500
MAX_SENTENCE_WORDS = 20_000


class ReadSettings(Settings, frozen=True):
    """Each of these can change the records of an input."""

    input_format: InputFormat | None = None
    encoding: str = "utf-8"
    text_field: tuple[str, ...] = ()
    id_field: str | None = None
    date_field: str | None = None
    keep: tuple[str, ...] = ()
    presplit: bool = False
    predicates: PredicateKinds = "all"

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding)
        except LookupError as error:
            raise SettingsError(
                f"--encoding {self.encoding}: no such encoding; try utf-8, utf-16 or cp1252"
            ) from error


def add_read_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading the input")
    group.add_argument(
        "--input-format",
        choices=get_args(InputFormat),
        help="by default, taken from each file's name and first characters; "
        "`text` is a document per file, `lines` one per line, `newsml` also NITF and RCV1, "
        "and `auto` is CCGbank's AUTO",
    )
    group.add_argument("--encoding", help="of the input files (default: utf-8)")
    group.add_argument(
        "--text-field",
        action="append",
        metavar="FIELD",
        help="the field to label, such as article.body (default: text); may be repeated",
    )
    group.add_argument("--id-field", metavar="FIELD", help="the document's id (default: id)")
    group.add_argument("--date-field", metavar="FIELD", help="the document's date (default: date)")
    group.add_argument(
        "--keep",
        action="extend",
        type=lambda names: names.split(","),
        metavar="FIELD",
        help="a field to copy into `meta`, such as byline; may be repeated, or a list a,b",
    )
    group.add_argument(
        "--presplit",
        action="store_true",
        default=None,
        help="each text is one sentence, and gives exactly one record",
    )
    group.add_argument(
        "--predicates",
        choices=get_args(PredicateKinds),
        help="`verbs` leaves out nouns and adjectives (default: all)",
    )


def read_flags(arguments: Namespace) -> dict[str, object]:
    """The flags of `add_read_arguments`, for `load_settings`."""
    return {name: getattr(arguments, name) for name in ReadSettings.__struct_fields__}
