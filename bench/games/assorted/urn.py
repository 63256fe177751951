"""Draw marbles of four colours until one colour is gone. True if that is the first."""

import random


def game(most: int = 30) -> bool:
    counts = [most, most - 1, most - 2, most - 3]
    while min(counts) > 0:
        colour = random.choices(range(4), weights=counts)[0]
        counts[colour] -= 1
    return counts[0] == 0
