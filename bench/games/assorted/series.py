"""A long match in which the side that won the last point is likelier to win the next. True if the first side wins."""

import random


def wins_point(is_ahead: bool, won_last: bool) -> bool:
    chance = 0.55 if won_last else 0.45
    return random.random() < chance - (0.02 if is_ahead else 0)


def game(goal: int = 700) -> bool:
    score = {"home": 0, "away": 0}
    last = "home"
    while max(score.values()) < goal:
        last = "home" if wins_point(score["home"] > score["away"], last == "home") else "away"
        score[last] += 1
    return last == "home"
