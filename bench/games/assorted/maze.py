"""A drunkard's walk among walls. True if it finds the exit in time."""

import random

SIZE = 40
WALLS = {(x, y) for x in range(SIZE) for y in range(SIZE) if (7 * x + 13 * y * y) % 11 == 3}
STEPS = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (-1, 0)}


def step(place: tuple[int, int], heading: str) -> tuple[int, int]:
    dx, dy = STEPS[heading]
    x, y = place[0] + dx, place[1] + dy
    return (x, y) if 0 <= x < SIZE and 0 <= y < SIZE and (x, y) not in WALLS else place


def game(time: int = 600) -> bool:
    place = (20, 20)
    for _ in range(time):
        place = step(place, random.choice(list(STEPS)))
        if place == (10, 12):
            return True
    return False
