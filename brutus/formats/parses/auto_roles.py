"""The converted CCGbank's notes on nodes: `{report.01:rel} [ARG1,ARG0]` and `{stop.01:ARG0}`."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from brutus.ccg.categories import describe
from brutus.ccg.replay import replay
from brutus.core.forests import plant
from brutus.core.propositions import Argument, Proposition, base_role, is_core
from brutus.core.trees import Span, Tree
from brutus.formats.parses.errors import MalformedError

_NOTE = re.compile(r"\{([^{}]*)\}")
_ROLE = re.compile(r"(?:[CR]-)?ARG(?:M-[A-Z]+|\w)")  # leaves out the preposition of ARG2-to


def read_roles(derivation: Tree, notes: Mapping[int, str]) -> tuple[Proposition, ...]:
    """A role names only its roleset, so of several such verbs it goes to the nearest."""
    spans = derivation.spans()
    marks = []
    for node, note in notes.items():
        found = _NOTE.search(note)
        for mark in (found[1] if found else note).split(","):
            roleset, _, role = mark.strip().rpartition(":")
            if not roleset:
                raise MalformedError(
                    f"{note.strip()!r} is not a list of roles like {{rise.01:ARG1}}"
                )
            marks.append((spans[node], roleset, role))
    verbs = {span[0]: roleset for span, roleset, role in marks if role == "rel"}
    pieces: dict[int, list[Argument]] = {verb: [] for verb in sorted(verbs)}
    for (start, end), roleset, role in sorted(marks):
        if not (known := _ROLE.match(role)):
            continue
        outside = [verb for verb in verbs if verbs[verb] == roleset and not start <= verb < end]
        if outside:
            verb = min(outside, key=lambda verb: _distance(spans, verb, start, end))
            _add(pieces[verb], Argument(known[0], start, end))
    return tuple(Proposition(verb, verbs[verb], tuple(found)) for verb, found in pieces.items())


def _distance(spans: Sequence[Span], verb: int, start: int, end: int) -> tuple[int, int]:
    """The size of the lowest node over both, and then the words between them."""
    size = min(b - a for a, b in spans if a <= min(verb, start) and max(verb + 1, end) <= b)
    return size, min(abs(verb - start), abs(verb - end))


def _add(arguments: list[Argument], piece: Argument) -> None:
    """An argument that is no constituent is written on several nodes in a row."""
    last = arguments[-1] if arguments else None
    continues = last and (
        piece.role == f"C-{base_role(last.role)}"
        or (is_core(piece.role) and piece.role == last.role)
    )
    if last and continues and last.end == piece.start:
        arguments[-1] = Argument(last.role, last.start, piece.end)
    else:
        arguments.append(piece)


def role_notes(derivation: Tree, propositions: Sequence[Proposition]) -> dict[int, str]:
    """What to write before the closing `>` of each node that has a role or is a verb."""
    if not propositions:
        return {}
    highest = {span: node for node, span in enumerate(derivation.spans())}
    forest, labels = plant([derivation])
    replayed = replay(forest, labels)
    marks: dict[int, list[str]] = defaultdict(list)
    mappings = {}
    for proposition in propositions:
        for argument in proposition.arguments:
            for number, node in enumerate(_cover(highest, argument)):
                role = f"C-{base_role(argument.role)}" if number else argument.role
                marks[node].append(f"{proposition.roleset}:{role}")
        leaf = int(forest.leaf[proposition.verb])
        marks[leaf].append(f"{proposition.roleset}:rel")
        roles = ["null"] * describe(derivation.labels[leaf]).slots
        for link in range(*replayed.first_dependency[proposition.verb : proposition.verb + 2]):
            for argument in proposition.arguments:
                if argument.start <= replayed.argument[link] < argument.end:
                    roles[replayed.slot[link] - 1] = base_role(argument.role)
        mappings[leaf] = f" [{','.join(roles)}]"
    return {node: f" {{{','.join(m)}}}{mappings.get(node, '')}" for node, m in marks.items()}


def _cover(highest: Mapping[Span, int], argument: Argument) -> list[int]:
    """The fewest nodes that together have exactly the argument's words."""
    nodes, start = [], argument.start
    while start < argument.end:
        end = next(end for end in range(argument.end, start, -1) if (start, end) in highest)
        nodes.append(highest[start, end])
        start = end
    return nodes
