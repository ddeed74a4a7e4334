"""Records as plain HTML for a notebook's cell, where scripts and style sheets may be stripped."""

from collections.abc import Sequence
from html import escape

from brutus.formats.output.segments import Record, segments
from brutus.model.role_words import role_word
from brutus.text.markup import readable
from brutus.viewer.captions import HUES, doubt, new_names, predicate_notes, role_family

SHOWN = 50
_MOST_PREDICATES = 30  # of one sentence, as each repeats it


def notebook_html(first_records: Sequence[Record], total: int) -> str:
    """Each sentence once per predicate, with that predicate's roles marked."""
    lines = [
        f'<div style="line-height:2;margin:.3em 0">{line}</div>'
        for record in first_records
        for line in _lines(record)
    ]
    if total > len(first_records):
        lines.append(f"<p>… and {total - len(first_records):,} more sentences</p>")
    # MathJax would otherwise set "$5 to $10" as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(lines)}</div>'


def _lines(record: Record) -> list[str]:
    propositions = record["propositions"]
    lines = [_marked(record, proposition) for proposition in propositions[:_MOST_PREDICATES]]
    if len(propositions) > len(lines):
        lines.append(f"… and {len(propositions) - len(lines):,} more predicates")
    return lines or [escape(readable(record["text"]))]


def _marked(record: Record, proposition: Record) -> str:
    tokens, roleset, offset = record["tokens"], proposition["roleset"], record["start"]
    arguments = {argument["token_start"]: argument for argument in proposition["arguments"]}
    parts = []
    for role, first, last in segments(proposition, len(tokens)):
        start, end = tokens[first]["start"], tokens[last - 1]["end"]
        text = escape(readable(record["text"][start - offset : end - offset]))
        if role == "V":
            text = _mark(text, role, roleset, predicate_notes(record, proposition))
        elif role:
            names, unsure = new_names(arguments[first]), doubt(arguments[first])
            aside = "; ".join(filter(None, [names and f"= {names}", unsure]))
            text = _mark(text, role, role_word(roleset, role), aside)
        parts.append(" " * (first > 0 and start > tokens[first - 1]["end"]) + text)
    return "".join(parts)


def _mark(html: str, role: str, label: str, aside: str) -> str:
    style = f"background:hsl({HUES[role_family(role)]} 80% 55% / .25);color:inherit"
    return (
        f'<mark title="{escape(role)}" style="{style};padding:.15em .3em;border-radius:.3em">'
        f'{html} <b style="font-size:.7em">{escape(label)}</b>'
        f"{aside and f' <small>({escape(aside)})</small>'}</mark>"
    )
