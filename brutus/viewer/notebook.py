"""Records as plain HTML for a notebook's cell, where scripts and style sheets may be stripped."""

from collections.abc import Sequence
from html import escape

from brutus.formats.output.segments import Record, segments
from brutus.viewer.captions import role_family, spaced_words, verb_notes
from brutus.viewer.page import HUES

SHOWN = 50


def notebook_html(first_records: Sequence[Record], total: int) -> str:
    """Each sentence once per verb, with that verb's roles marked."""
    lines = [
        f'<div style="line-height:2;margin:.3em 0">{line}</div>'
        for record in first_records
        for line in [_marked(record, verb) for verb in record["propositions"]]
        or [escape(record["text"])]
    ]
    if total > len(first_records):
        lines.append(f"<p>… and {total - len(first_records):,} more sentences</p>")
    # MathJax would otherwise set "$5 to $10" as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(lines)}</div>'


def _marked(record: Record, proposition: Record) -> str:
    words = spaced_words(record)
    parts = []
    for role, start, end in segments(proposition, len(words)):
        text = escape("".join(words[start:end]))
        if role:
            style = f"background:hsl({HUES[role_family(role)]} 80% 55% / .25);color:inherit"
            label = escape(proposition["roleset"] if role == "V" else role)
            text = (
                f' <mark style="{style};padding:.15em .3em;border-radius:.3em">{text.strip()} '
                f'<b style="font-size:.7em">{label}</b></mark>'
            )
        parts.append(text)
    notes = verb_notes(record, proposition)
    return "".join(parts) + (notes and f" <small>({escape(notes)})</small>")
