//! Expands a position by replaying what another with the same outline did.
//!
//! Such positions differ only in their ints. So one of them is run with a [symbol](tape) for each int, and what it
//! does with them is [recorded](record) as a route: some arithmetic, the comparisons that it depended on, and the
//! fields of the next key. Frames, calls, lists and objects leave no trace in it. The [`routes`] of one outline form a
//! tree, which grows as positions leave it. A replay gives exactly the edges that the machine would, or none.

mod draws;
mod instructions;
mod natives;
mod reads;
mod record;
mod routes;
mod step;
mod tape;
mod targets;
mod walk;

pub(super) use self::routes::{
    Branching, FIRST_CONSTANT, KEYS, KINDS, MAX_COMPILED_EDGES, Odds, REWARDS, Range, Routes, Target,
};
pub(super) use self::step::{Fork, MAX_OFFSET, Slot, Slots, Step};
use self::walk::Miss;
use super::Vm;
use super::jit::TreeCode;
use super::keys::head_number;
use crate::Options;
use crate::game::{Edges, Key};
use crate::options::Shortcut;

/// In instructions recorded: what a route costs beyond them, and what a hit and a miss allow.
const WORK_OF_A_ROUTE: u64 = 50;
const WORK_FOR_A_HIT: u64 = 16;
const WORK_FOR_A_MISS: u64 = 2;
/// So many positions of an outline are left to the machine, which keeps small games quick.
const WARM_UP: u64 = 32;
/// Of the routes of one machine. Under a limit on memory they get a small share of that.
const MAX_BYTES: usize = 8 << 20;
/// For one position. Each face of a large die may need one.
const MAX_RECORDINGS: usize = 16;
/// An outline is left to the machine for good once it has this many misses, and eight more for each hit.
const PATIENCE: u64 = 20_000;

/// What walking to an edge and compiling a step take, in the measures of the inner loop.
const WORK_OF_AN_EDGE: i64 = 8;
const INSTRUCTIONS_OF_A_STEP: usize = 2;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Replaying {
    #[default]
    Never,
    WhereItPays,
    AtOnce,
}

/// What one machine has recorded.
#[derive(Default)]
pub struct Replays {
    /// By the number of their head.
    trees: Vec<Tree>,
    routes: Option<Box<Routes>>,
}

#[derive(Default)]
struct Tree {
    root: u32,
    fields: usize,
    /// How many steps it has, and how many it had when it was compiled.
    size: usize,
    compiled: usize,
    code: Option<TreeCode>,
    /// The work of the hits without machine code, since it was compiled.
    heat: i64,
    hits: u64,
    misses: u64,
    /// What recording has taken.
    work: u64,
}

impl Replaying {
    pub fn new(options: &Options) -> Self {
        match (options.uses(Shortcut::Replays), options.uses(Shortcut::WarmUp)) {
            (false, _) => Self::Never,
            (true, true) => Self::WhereItPays,
            (true, false) => Self::AtOnce,
        }
    }
}

impl Tree {
    fn is_abandoned(&self) -> bool {
        self.misses > PATIENCE + 8 * self.hits
    }

    fn can_afford_more(&self) -> bool {
        self.work + WORK_FOR_A_MISS * WARM_UP < WORK_FOR_A_HIT * self.hits + WORK_FOR_A_MISS * self.misses
    }
}

impl Vm {
    /// Expands a position and tells so, or else appends nothing.
    #[inline(always)]
    pub(super) fn replay(&mut self, key: &Key, edges: &mut Edges) -> bool {
        let Some(number) = head_number(key).filter(|_| self.context.replaying != Replaying::Never) else {
            return false;
        };
        let Some(tree) = self.replays.trees.get_mut(number) else { return self.replay_slowly(number, key, edges) };
        if let (Some(code), Some(routes), &[word]) = (&tree.code, &mut self.replays.routes, key)
            && let Some(met) = routes.expand_by(code, word, edges)
        {
            (self.met, tree.hits) = (met, tree.hits + 1);
            return true;
        }
        !tree.is_abandoned() && self.replay_slowly(number, key, edges)
    }

    #[inline(never)]
    fn replay_slowly(&mut self, number: usize, key: &Key, edges: &mut Edges) -> bool {
        match self.follow_routes(number, key, edges) {
            Ok(()) => true,
            Err(miss) => self.replay_after(miss, number, key, edges),
        }
    }

    #[inline(always)]
    fn follow_routes(&mut self, number: usize, key: &Key, edges: &mut Edges) -> Result<(), Miss> {
        let Replays { trees, routes } = &mut self.replays;
        let tree = trees.get_mut(number).filter(|tree| tree.root != 0);
        let (Some(tree), Some(routes)) = (tree, routes) else { return Err(Miss::Unrecorded(0)) };
        routes.load(key, tree.fields);
        let before = edges.ends.len();
        self.met = routes.expand(tree.root, &self.heap.cells, edges)?;
        tree.hits += 1;
        if key.len() == 1 && tree.compiled < tree.size {
            tree.heat += WORK_OF_AN_EDGE * (edges.ends.len() - before) as i64;
            if self.context.jit.pays(INSTRUCTIONS_OF_A_STEP * tree.size, tree.heat) {
                (tree.code, tree.compiled, tree.heat) =
                    (TreeCode::compile(routes, tree.root, tree.fields), tree.size, 0);
            }
        }
        Ok(())
    }

    /// Records the routes that a position lacks, if that is likely to pay.
    #[inline(never)]
    fn replay_after(&mut self, mut miss: Miss, number: usize, key: &Key, edges: &mut Edges) -> bool {
        let trees = &mut self.replays.trees;
        trees.resize_with(trees.len().max(number + 1), Tree::default);
        trees[number].misses += 1;
        let may_record = trees[number].can_afford_more() || self.context.replaying == Replaying::AtOnce;
        for _ in 0..if may_record { MAX_RECORDINGS } else { 0 } {
            edges.drop_unfinished();
            let Miss::Unrecorded(option) = miss else { break };
            if !self.grow_tree(number, key, option) {
                break;
            }
            match self.follow_routes(number, key, edges) {
                Ok(()) => return true,
                Err(next) => miss = next,
            }
        }
        edges.drop_unfinished();
        false
    }

    /// Tells whether the tree has grown.
    fn grow_tree(&mut self, number: usize, key: &Key, option: usize) -> bool {
        let (mut routes, mut tree) =
            (self.replays.routes.take().unwrap_or_default(), std::mem::take(&mut self.replays.trees[number]));
        let size = routes.size();
        if routes.bytes() < MAX_BYTES && self.context.budget.check_memory(32 * routes.bytes()).is_ok() {
            // The options before this one will be walked again.
            tree.work += option as u64 + self.record(key, option, &mut tree, &mut routes);
        }
        let growth = routes.size() - size;
        tree.size += growth;
        (self.replays.trees[number], self.replays.routes) = (tree, Some(routes));
        growth > 0
    }
}
