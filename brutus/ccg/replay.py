"""Heads and word-word dependencies, rebuilt by replaying a batch of derivations.

The method is that of Clark, Hockenmaier and Steedman (2002): a slot's dependency goes to whatever
its head variable is unified with by the end of the derivation.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from brutus.ccg.combinators import Rule
from brutus.ccg.unification import (
    BIND,
    DEPEND,
    HEAD,
    HEADER,
    JOIN,
    NEW,
    OPERATIONS,
    OUTPUTS,
    RULE,
    SLOTS,
    leaf_program,
    step_program,
)
from brutus.core.arrays import Ints, kernel, offsets_of
from brutus.core.forests import Forest

# The columns of the table of variables. One that is bound stands for COUNT words: for the word
# FIRST if that is one, or else for the words of the variables FIRST and SECOND.
LINK, REACH, COUNT, FIRST, SECOND, COLUMNS = range(6)


class Replay(NamedTuple):
    """Nodes and words are numbered through the batch, as in the forest."""

    head: Ints  # [nodes], the one lexical head; of a coordination, its first conjunct's
    head_child: Ints  # [nodes], -1 for a leaf
    first_head: Ints  # [nodes + 1], where each node's run of `heads` starts
    heads: Ints  # a word for each conjunct, from left to right
    rule: Ints  # [nodes], a `Rule`
    first_dependency: Ints  # [words + 1], where each functor's dependencies start, by slot
    functor: Ints  # [dependencies]
    slot: Ints  # [dependencies], from 1
    argument: Ints  # [dependencies]
    reach: Ints  # [dependencies], a `Reach`
    unexplained: Ints  # [sentences], how many steps no rule explains


def replay(forest: Forest, labels: Sequence[str], indexed: Sequence[str] | None = None) -> Replay:
    """`indexed` has each word's category with CCGbank's indices, or "" to have them derived."""
    code, program = _programs(forest, labels, indexed)
    variables, head_variable, head, head_child, slots = _run(
        code,
        program,
        forest.first_child,
        forest.next_sister,
        forest.start,
        *(int(code[program + field].sum()) for field in (NEW, OUTPUTS, SLOTS)),
    )
    first_head, heads, _ = _resolve(variables, head_variable)
    first_filler, argument, reach = _resolve(variables, slots[0])
    fillers = np.diff(first_filler)
    functor, slot, reach = (np.repeat(column, fillers) for column in (slots[1], slots[2], reach))
    first_dependency = np.searchsorted(functor, np.arange(len(forest.leaf) + 1)).astype(np.int32)
    rule = code[program + RULE]
    faults = np.searchsorted(np.flatnonzero(rule == Rule.UNEXPLAINED), forest.first_node)
    unexplained = np.diff(faults).astype(np.int32)
    dependencies = (first_dependency, functor, slot, argument, reach)
    return Replay(head, head_child, first_head, heads, rule, *dependencies, unexplained)


def _programs(
    forest: Forest, labels: Sequence[str], indexed: Sequence[str] | None
) -> tuple[Ints, Ints]:
    """The programs of the batch's distinct steps end to end, and where each node's starts."""
    names = {"": 0}  # so a label's number here is one more than in the forest
    names.update((label, number) for number, label in enumerate(labels, 1))
    numbers = np.append(forest.label + 1, 0)  # the node -1 has no name
    left = numbers[forest.first_child]
    right = numbers[np.append(forest.next_sister, -1)[forest.first_child]]
    if indexed is not None:
        right[forest.leaf] = [names.setdefault(text, len(names)) for text in indexed]
    shape, spelt = (len(labels) + 1, len(labels) + 1, len(names)), list(names)
    keys = np.ravel_multi_index((numbers[:-1], left, right), shape)
    distinct, which = np.unique(keys, return_inverse=True)
    programs = [
        (
            leaf_program(spelt[parent], spelt[second])
            if not first
            else step_program(spelt[parent], spelt[first], spelt[second])
            if second
            else step_program(spelt[parent], spelt[first])
        )
        for parent, first, second in np.transpose(np.unravel_index(distinct, shape)).tolist()
    ]
    code = np.concatenate([*programs, np.empty(0, np.int32)])
    return code, offsets_of(map(len, programs))[which]


@kernel
def _run(
    code: Ints,
    program: Ints,
    first_child: Ints,
    next_sister: Ints,
    start: Ints,
    variable_count: int,
    part_count: int,
    slot_count: int,
) -> tuple[Ints, Ints, Ints, Ints, Ints]:
    """Run each node's program, which starts at code[program[node]].

    Gives the variables [variables, COLUMNS]; each node's head variable, head word and head child
    [nodes]; and the variable, word and number of each slot [3, slots].
    """
    nodes = len(program)
    variables = np.empty((variable_count, COLUMNS), np.int32)
    slots = np.empty((3, slot_count), np.int32)
    part_variable = np.empty(part_count, np.int32)
    registers = np.empty(part_count + variable_count, np.int32)
    first_part = np.empty(nodes + 1, np.int32)
    head_variable, head, head_child = program.copy(), program.copy(), program.copy()
    first_part[0] = made = opened = 0
    for node in range(nodes):
        at, child, used = program[node], first_child[node], 0
        head[node], head_child[node] = start[node], -1
        for side in range(2):
            if child >= 0:
                if side == code[at + HEAD]:
                    head[node], head_child[node] = head[child], child
                for part in range(first_part[child], first_part[child + 1]):
                    registers[used] = part_variable[part]
                    used += 1
                child = next_sister[child]
        for new in range(code[at + NEW]):
            registers[used + new] = made
            variables[made, LINK], variables[made, COUNT] = -1, 0
            made += 1
        end = at + HEADER + 4 * code[at + OPERATIONS]
        for step in range(at + HEADER, end, 4):
            operation, one = code[step], registers[code[step + 1]]
            if operation == BIND:
                variables[one, COUNT], variables[one, FIRST] = 1, start[node]
            elif operation == DEPEND:
                slots[0, opened], slots[1, opened] = one, start[node]
                slots[2, opened] = code[step + 2]
                opened += 1
            elif operation == JOIN:
                _join(variables, one, registers[code[step + 2]], registers[code[step + 3]])
            else:
                _unify(variables, one, registers[code[step + 2]], code[step + 3])
        for part in range(code[at + OUTPUTS]):
            part_variable[first_part[node] + part] = registers[code[end + part]]
        first_part[node + 1] = first_part[node] + code[at + OUTPUTS]
        head_variable[node] = part_variable[first_part[node]]
    return variables, head_variable, head, head_child, slots


@kernel
def _find(variables: Ints, variable: int) -> tuple[int, np.int32]:
    """The variable that stands for this one, and the longest reach on the way to it."""
    reach = np.int32(0)
    while variables[variable, LINK] >= 0:
        reach = max(reach, variables[variable, REACH])
        variable = variables[variable, LINK]
    return variable, reach


@kernel
def _unify(variables: Ints, one: int, other: int, reach: np.int32) -> None:
    """Link the free side to the other. If both are free, the nearer side takes on the reach."""
    (root, near), (other_root, far) = _find(variables, one), _find(variables, other)
    if root == other_root:
        return
    if not variables[root, COUNT] and (variables[other_root, COUNT] or near <= far):
        variables[root, LINK], variables[root, REACH] = other, reach
    elif not variables[other_root, COUNT]:
        variables[other_root, LINK], variables[other_root, REACH] = one, reach


@kernel
def _join(variables: Ints, one: int, other: int, both: int) -> None:
    """Two conjuncts pool the heads that they have, and share those that they still lack."""
    root, other_root = _find(variables, one)[0], _find(variables, other)[0]
    if variables[root, COUNT] and variables[other_root, COUNT]:
        variables[both, COUNT] = variables[root, COUNT] + variables[other_root, COUNT]
        variables[both, FIRST], variables[both, SECOND] = root, other_root
    else:
        _unify(variables, one, other, np.int32(0))
        _unify(variables, both, one, np.int32(0))


@kernel
def _resolve(variables: Ints, wanted: Ints) -> tuple[Ints, Ints, Ints]:
    """Where the words of each wanted variable start [wanted + 1], those words, and its reach."""
    first = np.empty(len(wanted) + 1, np.int32)
    roots, reach = wanted.copy(), wanted.copy()
    first[0] = 0
    for place in range(len(wanted)):
        roots[place], reach[place] = _find(variables, wanted[place])
        first[place + 1] = first[place] + variables[roots[place], COUNT]
    # A variable waits at the place of its first word until it has been split into single words.
    words = np.empty(first[-1], np.int32)
    for place in range(len(wanted)):
        if first[place] < first[place + 1]:
            words[first[place]] = roots[place]
    for place in range(len(words)):
        variable = words[place]
        while variables[variable, COUNT] > 1:
            left = variables[variable, FIRST]
            words[place + variables[left, COUNT]] = variables[variable, SECOND]
            variable = left
        words[place] = variables[variable, FIRST]
    return first, words, reach
