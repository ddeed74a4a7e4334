"""One self-contained page: the sentences as JSON, and a script that draws a screenful of them."""

import base64
import hashlib
from collections.abc import Iterable
from importlib import resources
from string import Template
from typing import Any, BinaryIO

import msgspec

from brutus.ccg.combinators import Rule
from brutus.ccg.rules import explain
from brutus.core.trees import Tree
from brutus.formats.output.segments import Record, segments
from brutus.viewer.captions import document_caption, role_family, spaced_words, verb_notes
from brutus.viewer.glosses import Glosses, gloss

HUES = {"v": 5, "arg0": 215, "arg1": 140, "arg2": 285, "other": 185, "modifier": 42}

_RULE_SIGNS = {
    Rule.FORWARD_APPLICATION: ">",
    Rule.BACKWARD_APPLICATION: "<",
    Rule.FORWARD_COMPOSITION: ">B",
    Rule.BACKWARD_COMPOSITION: "<B",
    Rule.FORWARD_SUBSTITUTION: ">S",
    Rule.BACKWARD_SUBSTITUTION: "<S",
    Rule.TYPE_RAISING: "T",
    Rule.COORDINATION: "&",
}


def write_page(
    sentences: Iterable[tuple[Record, Tree | None]], stream: BinaryIO, glosses: Glosses | None
) -> None:
    """Write records, each with its derivation if there is one."""
    folder = resources.files(__package__)
    html, style, script = (
        (folder / f"page.{suffix}").read_text("utf-8") for suffix in ("html", "css", "js")
    )
    style += "".join(f".{family} {{ --hue: {hue} }}\n" for family, hue in HUES.items())
    policy = f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'"
    page = Template(html).safe_substitute(policy=policy, style=style, script=script)
    before, after = page.encode().split(b"$sentences")
    stream.write(before)
    for number, (record, derivation) in enumerate(sentences):
        data = msgspec.json.encode(_sentence(record, derivation, glosses))
        # With no "<" in it, nothing in a document can end the element that holds the data.
        stream.write(b",\n" * (number > 0) + data.replace(b"<", rb"\u003c"))
    stream.write(after)


def _digest(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _sentence(record: Record, derivation: Tree | None, glosses: Glosses | None) -> dict[str, Any]:
    return {
        "caption": document_caption(record),
        "words": spaced_words(record),
        "verbs": [_verb(record, verb, glosses) for verb in record["propositions"]],
        "steps": _steps(derivation) if derivation else None,
    }


def _verb(record: Record, proposition: Record, glosses: Glosses | None) -> dict[str, Any]:
    roleset = proposition["roleset"]
    confidence = {a["token_start"]: round(a["confidence"], 2) for a in proposition["arguments"]}
    return {
        "token": proposition["token"],
        "lemma": proposition["lemma"],
        "roleset": roleset,
        "notes": verb_notes(record, proposition),
        "marks": [
            (
                role,
                start,
                end,
                role_family(role),
                gloss(glosses, roleset, role),
                confidence.get(start),
            )
            for role, start, end in segments(proposition, len(record["tokens"]))
            if role
        ],
    }


def _steps(derivation: Tree) -> list[tuple[str, int, str]]:
    """Each node in post-order: its category, its number of children and its rule's sign."""
    steps = []
    for category, children in zip(derivation.labels, derivation.children(), strict=True):
        below = [derivation.labels[child] for child in children]
        step = explain(category, *below) if len(below) in (1, 2) else None
        steps.append((category, len(children), _RULE_SIGNS.get(step.rule, "") if step else ""))
    return steps
