"""Visit every town and come home. Returns the length of the way, negated."""

from oddsmith import choose

TOWNS = [(37 * i * i % 101, 53 * i % 89) for i in range(16)]
DISTANCE = [[abs(ax - bx) + abs(ay - by) for bx, by in TOWNS] for ax, ay in TOWNS]


def game() -> int:
    here, left, length = 0, set(range(1, len(TOWNS))), 0
    while left:
        town = choose(sorted(left))
        left.remove(town)
        length += DISTANCE[here][town]
        here = town
    return -(length + DISTANCE[here][0])
