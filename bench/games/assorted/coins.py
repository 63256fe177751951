"""A row of coins. Turn two neighbouring heads to tails, or lose. True if the starter wins."""

from oddsmith import choose


def game(length: int = 25) -> bool:
    row, player = "H" * length, 0
    while "HH" in row:
        i = choose([i for i in range(length - 1) if row[i : i + 2] == "HH"], player=player)
        row = row[:i] + "TT" + row[i + 2 :]
        player = 1 - player
    return player == 1
