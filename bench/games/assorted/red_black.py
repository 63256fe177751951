"""Turn cards over until you stop: a red one wins 1, a black one loses 1. Each position has odds of its own."""

from random import random

from oddsmith import choose


def game(cards: int = 1000) -> int:
    red = black = cards
    won = 0
    while red + black > 0 and choose(["draw", "stop"]) == "draw":
        if random() < red / (red + black):
            red -= 1
            won += 1
        else:
            black -= 1
            won -= 1
    return won
