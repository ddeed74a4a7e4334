"""What every display says about a sentence and about a verb."""

from brutus.core.propositions import base_role
from brutus.formats.output.segments import Record


def document_caption(record: Record) -> str:
    return " · ".join(filter(None, [record["doc_id"], record["date"]]))


def verb_notes(record: Record, proposition: Record) -> str:
    """What qualifies the event, such as `passive, negated, under "denied"`."""
    parent = proposition["parent"]
    notes = [
        proposition["voice"] == "passive" and "passive",
        proposition["negated"] and "negated",
        proposition["modal"] and f'modal "{proposition["modal"]}"',
        parent is not None and f'under "{record["tokens"][parent]["text"]}"',
    ]
    return ", ".join(note for note in notes if note)


def role_family(role: str) -> str:
    """Which of six colours a role is shown in."""
    base = base_role(role)
    if base in ("V", "ARG0", "ARG1", "ARG2"):
        return base.lower()
    return "modifier" if base.startswith("ARGM") else "other"


def spaced_words(record: Record) -> list[str]:
    """Each token as the text spells it, with a space before it where the text has any."""
    text, offset, end = record["text"], record["start"], record["start"]
    words = []
    for token in record["tokens"]:
        words.append(
            " " * (token["start"] > end) + text[token["start"] - offset : token["end"] - offset]
        )
        end = token["end"]
    return words
