"""Paths through any tree that is given as each node's parent."""

from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Hashes, Ints, kernel
from brutus.features.symbols import Sequences, marks

UP, DOWN = marks(">", "<")


class Paths(NamedTuple):
    """For each row, the nodes from its source up to the common ancestor and down to its target."""

    apex: Ints  # [rows], the common ancestor; -1 if the two are under different roots
    row: Ints  # [steps]
    node: Ints  # [steps]
    down: Flags  # [steps]

    def labelled(self, item: Hashes) -> Sequences:
        """The paths written with one item [steps] for each node."""
        return Sequences(len(self.apex), self.row, item, np.where(self.down, DOWN, UP))

    def at_apex(self) -> Flags:
        return self.node == self.apex[self.row]


def find_paths(parent: Ints, source: Ints, target: Ints) -> Paths:
    return Paths(*_walk(parent, source, target))


@kernel
def _walk(parent: Ints, source: Ints, target: Ints) -> tuple[Ints, Ints, Ints, Flags]:
    """From parent [nodes], source and target [rows], the arrays of `Paths`."""
    apex, ups, downs = source.copy(), np.zeros_like(source), np.zeros_like(source)
    above_source = np.full_like(parent, -1)
    steps = 0
    for row in range(len(source)):
        node = source[row]
        while node >= 0 and above_source[node] != row:  # a cycle in a user's tree ends the climb
            above_source[node], node = row, parent[node]
        node = target[row]
        while node >= 0 and above_source[node] != row and downs[row] < len(parent):
            node = parent[node]
            downs[row] += 1
        apex[row] = node if node >= 0 and above_source[node] == row else -1
        if apex[row] < 0:
            ups[row] = downs[row] = 1
        else:
            node, ups[row] = source[row], 1
            while node != apex[row]:
                node = parent[node]
                ups[row] += 1
        steps += ups[row] + downs[row]

    rows, nodes = np.empty(steps, np.int32), np.empty(steps, np.int32)
    down = np.empty(steps, np.bool_)
    at = 0
    for row in range(len(source)):
        turn, stop = at + ups[row], at + ups[row] + downs[row]
        node = source[row]
        for step in range(at, turn):
            rows[step], nodes[step], down[step], node = row, node, False, parent[node]
        node = target[row]
        for step in range(stop - 1, turn - 1, -1):
            rows[step], nodes[step], down[step], node = row, node, True, parent[node]
        at = stop
    return apex, rows, nodes, down
