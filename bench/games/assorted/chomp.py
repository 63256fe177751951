"""Chomp: eat a square and all above and to the right of it. True if the starter avoids the poisoned corner."""

from oddsmith import choose


def game(height: int = 7, width: int = 10) -> bool:
    rows, player = (width,) * height, 0
    while True:
        row, column = choose([(r, c) for r in range(height) for c in range(rows[r])], player=player)
        if (row, column) == (0, 0):
            return player == 1
        rows = tuple(min(length, column) if r >= row else length for r, length in enumerate(rows))
        player = 1 - player
