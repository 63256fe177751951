"""Two pawns race over snakes and ladders, for a limited number of rounds. True if the first one gets home first."""

import random

JUMPS = {4: 14, 9: 31, 17: 7, 21: 42, 28: 84, 51: 67, 54: 34, 62: 19, 64: 60, 71: 91, 87: 24, 93: 73, 95: 75, 98: 79}


def game(rounds: int = 50) -> bool:
    squares = [0, 0]
    for _ in range(rounds):
        for player in (0, 1):
            square = squares[player] + random.randint(1, 6)
            if square >= 100:
                return player == 0
            squares[player] = JUMPS.get(square, square)
    return False
