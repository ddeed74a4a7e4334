"""The user's own list of actors, which merges names across documents."""

import os
import re
import unicodedata
from collections.abc import Iterable, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brutus import storage
from brutus.core.errors import InputError
from brutus.formats.output.nested import unnest, with_columns, with_fields, with_items
from brutus.formats.sheets import read_sheet
from brutus.text.markup import readable

AliasSource = storage.Location | Mapping[str, str]

_IGNORED = re.compile(r"^the\s+|[.'‘’`]")


def alias_key(name: str) -> str:
    """One key for "the U.S.", "US" and "u.s.", and for "Al-Qaïda" and "al Qaida"."""
    letters = unicodedata.normalize("NFKD", readable(name).casefold())
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.split(r"[\s,\-‐–—]+", _IGNORED.sub("", unaccented))).strip()


def load_aliases(source: AliasSource) -> dict[str, str]:
    """The name for each `alias_key`, from a sheet with `alias` and `name` or from a mapping."""
    if isinstance(source, Mapping):
        return _names_by_key("aliases", ((None, alias, name) for alias, name in source.items()))
    uri = os.fspath(source)
    rows = read_sheet(uri, ("alias", "name"))
    return _names_by_key(uri, ((row.line, row.cells["alias"], row.cells["name"]) for row in rows))


def _names_by_key(source: str, rows: Iterable[tuple[int | None, str, str]]) -> dict[str, str]:
    spellings: dict[str, str] = {}
    targets: dict[str, str] = {}
    lines: dict[str, int | None] = {}
    for line, alias, spelt in rows:
        name = readable(spelt)
        key, target = alias_key(alias), alias_key(name)
        if not target:
            raise InputError(source, line, f'"{alias}" has no name; fill it in or delete the row')
        spellings.setdefault(target, name)
        if key and key != target and targets.setdefault(key, target) != target:
            earlier = spellings[targets[key]]
            cause = f'"{alias}" stands for both "{earlier}" and "{name}"; keep one of the two rows'
            raise InputError(source, line, cause)
        lines.setdefault(key, line)

    # A name may be an alias in its turn: Kremlin, Moscow, Russia.
    names = {key: name for key, name in spellings.items() if key not in targets}
    for first in targets:
        chain, key = set(), first
        while key not in names:
            if key in chain:
                cause = f'the aliases of "{spellings[key]}" go round in a circle; choose one name'
                raise InputError(source, lines[key], cause)
            chain.add(key)
            key = targets[key]
        names |= dict.fromkeys(chain, names[key])
    return names


def with_aliases(records: pa.RecordBatch, aliases: Mapping[str, str]) -> pa.RecordBatch:
    """The records with the user's names in mentions, arguments and speakers."""
    mentions, record_of_mention = unnest(records["mentions"])
    mentions = with_fields(mentions, name=_renamed(mentions.field("name"), aliases))

    propositions, record = unnest(records["propositions"])
    arguments, predicate = unnest(propositions.field("arguments"))
    names, argument = unnest(arguments.field("names"))
    names = _renamed(names, aliases)
    # "Moscow and the Kremlin" is now one actor, and must count once.
    codes = pc.dictionary_encode(names, "encode").indices.to_numpy()
    firsts = np.sort(np.unique(argument * len(names) + codes, return_index=True)[1])
    names = with_items(arguments.field("names"), names.take(firsts), argument[firsts])

    speakers = propositions.field("speaker")
    propositions = with_fields(
        propositions,
        arguments=with_items(
            propositions.field("arguments"), with_fields(arguments, names=names), predicate
        ),
        speaker=with_fields(speakers, name=_renamed(speakers.field("name"), aliases)),
    )
    return with_columns(
        records,
        mentions=with_items(records["mentions"], mentions, record_of_mention),
        propositions=with_items(records["propositions"], propositions, record),
    )


def _renamed(names: pa.Array, aliases: Mapping[str, str]) -> pa.Array:
    encoded = names.dictionary_encode()
    merged = [aliases.get(alias_key(name), name) for name in encoded.dictionary.to_pylist()]
    return pa.array(merged, pa.string()).take(encoded.indices)
