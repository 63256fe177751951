"""Take or leave each item in turn. Returns the worth of what fits."""

from oddsmith import choose

ITEMS = [((13 * i * i + 7) % 97 + 3, (29 * i + 11) % 89 + 1) for i in range(400)]


def game(room: int = 4000) -> int:
    total = 0
    for weight, worth in ITEMS:
        if weight <= room and choose([False, True]):
            room -= weight
            total += worth
    return total
