"""memo.py WORKLOAD: the memoised recursion that a Python user would write. Every move is followed."""

import json
import sys
import threading
import time
from fractions import Fraction
from functools import cache
from typing import Any

TOKENS = sorted((37 * i * i + 101 * i + 50) % 997 + 1 for i in range(14))


def new21(n: int = 100_050, k: int = 100_000, w: int = 100) -> float:
    @cache
    def value(total: int) -> float:
        if total >= k:
            return float(total <= n)
        return sum([value(total + draw) for draw in range(1, w + 1)]) / w

    return value(0)


def exact(goal: int = 100, turns: int = 12) -> float:
    """Pig against the clock, in fractions."""

    @cache
    def value(left: int, score: int, pot: int) -> Fraction:
        if score + pot >= goal or left == 0:
            return Fraction(score + pot >= goal)
        roll = sum([value(left, score, pot + die) for die in range(2, 7)], value(left - 1, score, 0)) / 6
        return max(roll, value(left - 1, score + pot, 0)) if pot else roll

    return float(value(turns, 0, 0))


def pig_race(goal: int = 300, turns: int = 40) -> float:
    @cache
    def value(left: int, score: int, pot: int) -> float:
        if score + pot >= goal:
            return 1.0
        if left == 0:
            return 0.0
        roll = value(left - 1, score, 0)
        for die in range(2, 7):
            roll += value(left, score, pot + die)
        return max(roll / 6, value(left - 1, score + pot, 0)) if pot else roll / 6

    return value(turns, 0, 0)


def divisor(start: int = 6000) -> float:
    @cache
    def value(n: int, player: int) -> bool:
        if n <= 1:
            return player == 1
        return (min if player else max)([value(n - x, 1 - player) for x in range(1, n) if n % x == 0])

    return float(value(start, 0))


def tokens() -> float:
    @cache
    def value(bag: tuple[int, ...], power: int, score: int) -> int:
        best = score
        for i, token in enumerate(bag):
            rest = bag[:i] + bag[i + 1 :]
            if token <= power:
                best = max(best, value(rest, power - token, score + 1))
            if score:
                best = max(best, value(rest, power + token, score - 1))
        return best

    return value(tuple(TOKENS), 500, 0)


def connect_four(columns: int = 5, rows: int = 4) -> float:
    feet = [1 << c * (rows + 1) for c in range(columns)]

    @cache
    def value(mine: int, both: int) -> int:
        theirs = mine ^ both
        for step in (1, rows, rows + 1, rows + 2):
            pairs = theirs & theirs >> step
            if pairs & pairs >> 2 * step:
                return -1
        return max([-value(theirs, both | both + f) for f in feet if not both & f << rows - 1], default=0)

    return value(0, 0)


def main(workloads: dict[str, Any]) -> None:
    """Times the workload that the command names, on a stack deep enough for it."""

    def timed() -> None:
        start = time.perf_counter()
        value = workloads[sys.argv[1]]()
        print(json.dumps({"value": value, "seconds": time.perf_counter() - start}))

    sys.setrecursionlimit(10**6)
    threading.stack_size(1 << 29)
    threading.Thread(target=timed).start()


if __name__ == "__main__":
    main(globals())
