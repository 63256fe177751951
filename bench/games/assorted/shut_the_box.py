"""Shut the Box: close tiles that add up to the roll of three dice. True if all get closed."""

from itertools import combinations
from random import randint

from oddsmith import choose


def game(size: int = 13) -> bool:
    tiles = list(range(1, size + 1))
    while tiles:
        roll = randint(1, 6) + randint(1, 6) + randint(1, 6)
        ways = [way for count in (1, 2, 3) for way in combinations(tiles, count) if sum(way) == roll]
        if not ways:
            return False
        for tile in choose(ways):
            tiles.remove(tile)
    return True
