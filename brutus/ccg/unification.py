"""Each distinct step of a derivation, compiled once into unifications over head variables.

A node has one variable for each of its category's `parts`. A program sees them as registers: the
left child's, then the right child's, then new ones.
"""

from functools import lru_cache

import numpy as np

from brutus.ccg.categories import (
    CACHE_SIZE,
    Category,
    Conjunct,
    Functor,
    is_modifier,
    is_nominal,
    matches,
    parse,
    parts,
    spine,
)
from brutus.ccg.combinators import Rule, Step
from brutus.ccg.indices import (
    INDEX,
    SELF,
    Index,
    Reach,
    argument_places,
    derive_indices,
    gap_of,
    read_indices,
)
from brutus.ccg.rules import explain, head_child
from brutus.core.arrays import Ints

# A program is this header, its operations of four numbers each, then the parent's registers.
RULE, HEAD, NEW, SLOTS, OPERATIONS, OUTPUTS, HEADER = range(7)

UNIFY = 0  # register, register, reach
JOIN = 1  # register, register, the register that stands for both
BIND = 2  # the register that stands for the word itself
DEPEND = 3  # register, slot

Registers = list[int]


class _Program:
    def __init__(self, *children: Category) -> None:
        self.size = 0
        self.operations: list[tuple[int, int, int, int]] = []
        self.children = [self.new(len(parts(child))) for child in children]
        self.inherited = self.size

    def new(self, count: int) -> Registers:
        self.size += count
        return list(range(self.size - count, self.size))

    def unify(self, ones: Registers, others: Registers, reach: Reach = Reach.LOCAL) -> None:
        self.operations += [(UNIFY, a, b, reach) for a, b in zip(ones, others, strict=True)]

    def instantiate(self, indices: list[Index], head: int) -> Registers:
        """Registers for a category with these indices, headed by the register `head`."""
        shared = {SELF: head}
        registers = []
        for variable, reach in indices:
            if variable not in shared:
                [shared[variable]] = self.new(1)
            registers.append(self.through(shared[variable], reach))
        return registers

    def through(self, register: int, reach: Reach) -> int:
        """A stand-in for `register` that makes long-range whatever is unified with it."""
        if reach == Reach.LOCAL:
            return register
        stand_in = self.new(1)
        self.unify(stand_in, [register], reach)
        return stand_in[0]

    def code(self, step: Step, outputs: Registers) -> Ints:
        slots = sum(operation[0] == DEPEND for operation in self.operations)
        header = [step.rule, step.head, self.size - self.inherited, slots]
        operations = [number for operation in self.operations for number in operation]
        sizes = [len(self.operations), len(outputs)]
        return np.array([*header, *sizes, *operations, *outputs], np.int32)


@lru_cache(CACHE_SIZE)
def leaf_program(label: str, indexed: str) -> Ints:
    """Binds a word to its category and opens a dependency for each of its slots."""
    category, program = parse(label), _Program()
    [word] = program.new(1)
    program.operations.append((BIND, word, 0, 0))
    usable = indexed != label and INDEX.sub("", indexed) == label
    indices = read_indices(category, indexed) if usable else derive_indices(category)
    registers = program.instantiate(indices, word)
    for slot, (depth, place) in enumerate(reversed([*enumerate(argument_places(category))]), 1):
        if indices[depth].variable == SELF:
            program.operations.append((DEPEND, registers[place], slot, 0))
    return program.code(Step(Rule.LEXICAL, 0), [word, *registers[1:]])


@lru_cache(CACHE_SIZE)
def step_program(parent_label: str, *labels: str) -> Ints:
    """Makes a node's variables from those of its one or two children."""
    step = explain(parent_label, *labels)
    step = step or Step(Rule.UNEXPLAINED, head_child(parent_label, *labels))
    parent, children = parse(parent_label), [parse(label) for label in labels]
    program = _Program(*children)
    head, registers = children[step.head], program.children[step.head]
    match step.rule:
        case Rule.FORWARD_APPLICATION | Rule.FORWARD_COMPOSITION:
            outputs = _compose(program, children[0], 0, step)
        case Rule.BACKWARD_APPLICATION | Rule.BACKWARD_COMPOSITION:
            outputs = _compose(program, children[1], 1, step)
        case Rule.FORWARD_SUBSTITUTION:
            outputs = _substitute(program, children[0], 0, step)
        case Rule.BACKWARD_SUBSTITUTION:
            outputs = _substitute(program, children[1], 1, step)
        case Rule.TYPE_RAISING:
            result = program.new(argument_places(parent)[0] - 1)
            outputs = [registers[0], *result, result[0], *result, *registers]
        case Rule.COORDINATION:
            outputs = program.new(len(registers))
            program.operations += [
                (JOIN, a, b, both) for a, b, both in zip(*program.children, outputs, strict=True)
            ]
        case _:
            outputs = _change(program, _unconjoined(parent), _unconjoined(head), registers)
    return program.code(step, outputs)


def _compose(program: _Program, category: Category, side: int, step: Step) -> Registers:
    functor, secondary = program.children[side], program.children[1 - side]
    place, head = argument_places(category)[0], program.children[step.head][0]
    passed_up = step.degree + len(functor) - place
    program.unify(functor[place:], secondary[step.degree : passed_up])
    if step.degree:
        return [head] * step.degree + functor[1:place] + secondary[passed_up:]
    program.unify([functor[1]], [head])
    return [head, *functor[2:place]]


def _substitute(program: _Program, category: Category, side: int, step: Step) -> Registers:
    functor, secondary = program.children[side], program.children[1 - side]
    shared, place = argument_places(category)[:2]
    program.unify(functor[place:], secondary[1:])
    return [program.children[step.head][0], *functor[2:place], *functor[shared:]]


def _change(program: _Program, parent: Category, child: Category, old: Registers) -> Registers:
    """The head child under a new category, whose noun or subject fills a gap in the child."""
    if matches(parent, child):
        return old
    outputs = program.instantiate(derive_indices(parent), old[0])
    if isinstance(parent, Functor) and is_modifier(parent) and (gap := gap_of(child)):
        places = zip(spine(parent), argument_places(parent), strict=True)
        for filler in [place for functor, place in places if is_nominal(functor.argument)][:1]:
            program.unify([old[gap.place]], [program.through(outputs[filler], gap.reach)])
    return outputs


def _unconjoined(category: Category) -> Category:
    return category.category if isinstance(category, Conjunct) else category
