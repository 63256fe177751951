"""Two fighters strike, lunge or drink a potion in turn. True if the first one wins."""

import random
from dataclasses import dataclass

from oddsmith import choose


@dataclass
class Fighter:
    health: int
    potions: int

    def hurt(self, damage: int) -> None:
        self.health = max(0, self.health - damage)

    def drink(self) -> None:
        self.potions -= 1
        self.health += 8

    def is_alive(self) -> bool:
        return self.health > 0


def game(health: int = 120, potions: int = 3) -> bool:
    fighters = [Fighter(health, potions), Fighter(health, potions)]
    turn = 0
    while fighters[0].is_alive() and fighters[1].is_alive():
        me, foe = fighters[turn], fighters[1 - turn]
        move = choose(["strike", "lunge", "drink"] if me.potions else ["strike", "lunge"], player=turn)
        if move == "strike":
            foe.hurt(random.randint(2, 7))
        elif move == "lunge":
            foe.hurt(11 if random.random() < 0.35 else 1)
        else:
            me.drink()
        turn = 1 - turn
    return fighters[0].is_alive()
