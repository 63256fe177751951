//! A cheap look at whether play is likely to get beyond the explored positions. It only guides the search, and no
//! answer rests on it.

use std::collections::HashSet;

use crate::solve::graph::{Graph, Id, Role, START};

/// With more than this chance of getting beyond them, it is too early to think of stopping.
pub(super) const LARGE: f64 = 0.05;
const PLAYS: usize = 400;
/// If so many plays from the first on all get beyond them, no more are needed.
const STREAK: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Prospect {
    /// No way of playing was seen to get there.
    Remote,
    Unlikely,
    Likely,
}

/// How the frontier of the explored positions looks from the start.
pub(super) fn prospect(graph: &Graph) -> Prospect {
    let mut player = Player { graph, seed: 0x2545_f491_4f6c_dd1d };
    let (most_steps, allowed) = (graph.len() / 32 + 1000, (LARGE * PLAYS as f64) as usize);
    let unfinished = (0..PLAYS).filter(|_| !is_out_of_reach(graph, player.play(0.0, most_steps)));
    let is_enough = |(earlier, play): (usize, usize)| earlier == allowed || earlier == play && play + 1 == STREAK;
    if !graph.has_chance() || unfinished.enumerate().any(is_enough) {
        return Prospect::Likely;
    }
    let gets_there = |&play: &usize| graph.is_unexplored(player.play(play as f64 / PLAYS as f64, most_steps / 32));
    match (0..PLAYS).filter(gets_there).take(allowed).count() {
        seen if seen == allowed || chance_when_pressing_on(graph) > LARGE => Prospect::Likely,
        0 => Prospect::Remote,
        _ => Prospect::Unlikely,
    }
}

/// Whether play is over at a position, or caught in a small loop, so that it cannot get to the frontier.
fn is_out_of_reach(graph: &Graph, from: Id) -> bool {
    let (mut met, mut ahead) = (HashSet::from([from]), vec![from]);
    while let Some(position) = ahead.pop() {
        if graph.is_unexplored(position) || met.len() > 1000 {
            return false;
        }
        ahead.extend(graph.targets(position).iter().filter(|&&target| met.insert(target)));
    }
    true
}

/// Plays at random, always from the same seed.
struct Player<'a> {
    graph: &'a Graph,
    seed: u64,
}

impl Player<'_> {
    fn random(&mut self) -> f64 {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.seed >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Where one play has got to. With the chance `habit`, a choice is the first option throughout, or the
    /// last, or the one that leads furthest from the start.
    fn play(&mut self, habit: f64, most_steps: usize) -> Id {
        let (mut position, kind) = (START, (3.0 * self.random()) as u8);
        for _ in 0..most_steps {
            let targets = self.graph.targets(position);
            let Some(&last) = targets.last() else { break };
            let (mut random, is_habit) = (self.random(), self.random() < habit);
            position = match self.graph.shape(position).odds() {
                None if is_habit => [targets[0], last, targets.iter().copied().fold(last, Id::max)][usize::from(kind)],
                Some(odds) if !odds.is_even() => {
                    let is_passed = |&outcome: &usize| {
                        random -= odds.float(outcome);
                        random >= 0.0
                    };
                    targets[(0..targets.len() - 1).take_while(is_passed).count()]
                }
                _ => targets[(random * targets.len() as f64) as usize],
            };
        }
        position
    }
}

/// The chance of getting to the frontier with no step back, if the players try to.
fn chance_when_pressing_on(graph: &Graph) -> f64 {
    let mut chances = vec![0f32; graph.len()];
    for position in graph.positions().rev() {
        let onward = graph.targets(position).iter().map(|&target| f64::from(chances[target as usize]));
        let chance = match &graph.shape(position).role {
            Role::Draw(odds) => onward.enumerate().map(|(outcome, chance)| odds.float(outcome) * chance).sum(),
            Role::Unexplored => 1.0,
            _ => onward.fold(0.0, f64::max),
        };
        chances[position as usize] = if chance < 1e-20 { 0.0 } else { chance as f32 };
    }
    chances[START as usize].into()
}
