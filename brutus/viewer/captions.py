"""What the displays say about a document, a predicate and an argument."""

import re
from collections.abc import Mapping

from brutus.core.propositions import base_role
from brutus.formats.output.segments import Record
from brutus.text.markup import readable

HUES = {"v": 5, "arg0": 215, "arg1": 145, "arg2": 285, "other": 185, "modifier": 42}
DOUBTFUL = 0.6  # an argument below this confidence is marked

_LOCAL_FOLDER = re.compile(r"^(?:file:|[A-Za-z]:(?=\\)|~)?[/\\](?:.*[/\\])?")


def kept_field(meta: Mapping[str, str | None], *names: str) -> str | None:
    """The first field kept with `--keep` that has one of these names, in any letter case."""
    return next((value for key, value in meta.items() if value and key.lower() in names), None)


def without_folder(doc_id: str) -> str:
    """An id that is a local path, as the default id is, cut down to the file's name."""
    return _LOCAL_FOLDER.sub("", doc_id)


def predicate_notes(record: Record, proposition: Record) -> str:
    """What qualifies the event, such as `denied: "refused"; according to Ana Ortiz`."""

    def word(token: int) -> str:
        return f'"{readable(record["tokens"][token]["text"])}"'

    factuality, cue, speaker = (proposition[name] for name in ("factuality", "cue", "speaker"))
    notes = [proposition["voice"] == "passive" and "passive"]
    if factuality is None:  # the model cannot tell, so give what the sentence's form shows
        notes += [
            proposition["negated"] and "negated",
            proposition["modal"] and f'modal "{proposition["modal"]}"',
            proposition["parent"] is not None and f"under {word(proposition['parent'])}",
        ]
    elif factuality != "asserted":
        notes.append(factuality if cue is None else f"{factuality}: {word(cue)}")
    notes += [
        speaker and f"according to {speaker['name'] or readable(speaker['text'])}",
        proposition["event_date"],
    ]
    return "; ".join(filter(None, notes))


def new_names(argument: Record) -> str:
    """The names that an argument stands for, unless its own words spell them all."""
    names = argument["names"] or ()
    return "" if all(name in readable(argument["text"]) for name in names) else ", ".join(names)


def doubt(argument: Record) -> str:
    """The confidence of a doubtful argument, such as "34% sure"; empty for any other."""
    return f"{argument['confidence']:.0%} sure" if argument["confidence"] < DOUBTFUL else ""


def role_family(role: str) -> str:
    """Which of `HUES` a role is shown in."""
    base = base_role(role)
    if base in ("V", "ARG0", "ARG1", "ARG2"):
        return base.lower()
    return "modifier" if base.startswith("ARGM") else "other"
