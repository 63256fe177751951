"""assorted.py GAME: the memoised recursion that a Python user would write for each game in games/assorted."""

from functools import cache
from itertools import combinations, product

from memo import main


def stones() -> float:
    piles = [(17 * i * i + 5 * i) % 101 + 1 for i in range(1500)]

    @cache
    def lead(left: int, right: int) -> int:
        if left > right:
            return 0
        return max(piles[left] - lead(left + 1, right), piles[right] - lead(left, right - 1))

    return lead(0, len(piles) - 1)


def duel(health: int = 120, potions: int = 3) -> float:
    @cache
    def wins(mine: int, my_potions: int, theirs: int, their_potions: int) -> float:
        if mine <= 0:
            return 0.0

        def after(damage: int) -> float:
            return 1 - wins(max(0, theirs - damage), their_potions, mine, my_potions)

        best = max(sum([after(damage) for damage in range(2, 8)]) / 6, 0.35 * after(11) + 0.65 * after(1))
        return max(best, 1 - wins(theirs, their_potions, mine + 8, my_potions - 1)) if my_potions else best

    return wins(health, potions, health, potions)


def red_black(cards: int = 1000) -> float:
    @cache
    def value(red: int, black: int) -> float:
        drawn = 0.0
        if red:
            drawn += red / (red + black) * (value(red - 1, black) + 1)
        if black:
            drawn += black / (red + black) * (value(red, black - 1) - 1)
        return max(drawn, 0.0)

    return value(cards, cards)


def knapsack(room: int = 4000) -> float:
    items = [((13 * i * i + 7) % 97 + 3, (29 * i + 11) % 89 + 1) for i in range(400)]

    @cache
    def value(item: int, room: int) -> int:
        if item == len(items):
            return 0
        weight, worth = items[item]
        left = value(item + 1, room)
        return max(left, worth + value(item + 1, room - weight)) if weight <= room else left

    return value(0, room)


def tour() -> float:
    towns = [(37 * i * i % 101, 53 * i % 89) for i in range(16)]
    distance = [[abs(ax - bx) + abs(ay - by) for bx, by in towns] for ax, ay in towns]

    @cache
    def length(here: int, left: frozenset[int]) -> int:
        if not left:
            return distance[here][0]
        return min([distance[here][town] + length(town, left - {town}) for town in left])

    return -length(0, frozenset(range(1, len(towns))))


def chomp(height: int = 7, width: int = 10) -> float:
    @cache
    def wins(rows: tuple[int, ...]) -> bool:
        bites = [(row, column) for row in range(height) for column in range(rows[row]) if row or column]
        rests = [tuple(min(n, column) if r >= row else n for r, n in enumerate(rows)) for row, column in bites]
        return not min([wins(rest) for rest in rests], default=True)

    return float(wins((width,) * height))


def urn(most: int = 30) -> float:
    @cache
    def value(counts: tuple[int, ...]) -> float:
        if min(counts) == 0:
            return float(counts[0] == 0)
        return sum([n * value(counts[:i] + (n - 1,) + counts[i + 1 :]) for i, n in enumerate(counts)]) / sum(counts)

    return value((most, most - 1, most - 2, most - 3))


def maze(time: int = 600, size: int = 40) -> float:
    walls = {(x, y) for x in range(size) for y in range(size) if (7 * x + 13 * y * y) % 11 == 3}

    @cache
    def value(place: tuple[int, int], left: int) -> float:
        if place == (10, 12):
            return 1.0
        if left == 0:
            return 0.0
        total = 0.0
        for dx, dy in ((0, 1), (0, -1), (1, 0), (-1, 0)):
            x, y = place[0] + dx, place[1] + dy
            total += value((x, y) if 0 <= x < size and 0 <= y < size and (x, y) not in walls else place, left - 1)
        return total / 4

    return value((20, 20), time)


def shut_the_box(size: int = 13) -> float:
    rolls = [sum(dice) for dice in product(range(1, 7), repeat=3)]
    chances = {roll: rolls.count(roll) / len(rolls) for roll in rolls}

    @cache
    def value(tiles: tuple[int, ...]) -> float:
        total = 0.0
        for roll, chance in chances.items():
            ways = [way for count in (1, 2, 3) for way in combinations(tiles, count) if sum(way) == roll]
            total += chance * max([value(tuple(t for t in tiles if t not in way)) for way in ways], default=0.0)
        return total if tiles else 1.0

    return value(tuple(range(1, size + 1)))


def series(goal: int = 700) -> float:
    @cache
    def value(home: int, away: int, won_last: bool) -> float:
        if max(home, away) == goal:
            return float(won_last)
        chance = (0.55 if won_last else 0.45) - (0.02 if home > away else 0)
        return chance * value(home + 1, away, True) + (1 - chance) * value(home, away + 1, False)

    return value(0, 0, True)


def ladders(rounds: int = 50) -> float:
    jumps = {4: 14, 9: 31, 17: 7, 21: 42, 28: 84, 51: 67, 54: 34, 62: 19, 64: 60, 71: 91, 87: 24, 93: 73, 95: 75}
    jumps[98] = 79

    @cache
    def value(mine: int, theirs: int, turn: int) -> float:
        if turn == 2 * rounds:
            return 0.0
        total = 0.0
        for square in range(mine + 1, mine + 7):
            total += turn % 2 == 0 if square >= 100 else value(theirs, jumps.get(square, square), turn + 1)
        return total / 6

    return value(0, 0, 0)


def coins(length: int = 25) -> float:
    @cache
    def wins(row: str) -> bool:
        rests = [row[:i] + "TT" + row[i + 2 :] for i in range(length - 1) if row[i : i + 2] == "HH"]
        return not min([wins(rest) for rest in rests], default=True)

    return float(wins("H" * length))


if __name__ == "__main__":
    main(globals())
