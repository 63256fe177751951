"""Two players take a pile from either end of a row. Returns the starter's lead."""

from oddsmith import choose

PILES = [(17 * i * i + 5 * i) % 101 + 1 for i in range(1500)]


def game() -> int:
    left, right, lead, player = 0, len(PILES) - 1, 0, 0
    while left <= right:
        if choose(["left", "right"], player=player) == "left":
            taken = PILES[left]
            left += 1
        else:
            taken = PILES[right]
            right -= 1
        lead += taken if player == 0 else -taken
        player = 1 - player
    return lead
