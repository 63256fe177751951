//! The trees of routes, and the walk along them.

use std::collections::{BTreeSet, HashMap};

use foldhash::fast::FixedState;

use super::step::{Fork, Slot, Slots, Step};
use crate::game::{Brief, Edges, Key, MAX_SMALL_WEIGHT, Turn};
use crate::python::bytecode::Pc;
use crate::python::memory::Word;
use crate::python::vm::chance::finish_flip;
use crate::python::vm::jit::TreeCode;
use crate::python::vm::keys::packed;

/// The slots are the fields, a bit for each field that is no int, what a route computes, the keys and the rewards that
/// machine code gives, and then the constants.
pub const MAX_FIELDS: usize = 63;
pub const KINDS: Slot = MAX_FIELDS as Slot;
pub const KEYS: Slot = 1024;
pub const MAX_COMPILED_EDGES: usize = 1024;
pub const REWARDS: Slot = KEYS + MAX_COMPILED_EDGES as Slot;
pub const FIRST_CONSTANT: Slot = REWARDS + MAX_COMPILED_EDGES as Slot;
const MAX_BYTES: usize = 8 << 20;
/// Beyond this many words of edges, the machine has to check the memory.
const MAX_WORDS: usize = 1 << 20;

pub struct Routes {
    pub slots: Box<Slots>,
    constants: HashMap<i64, Slot, FixedState>,
    /// A route at 0 is not recorded yet.
    steps: Vec<Step>,
    /// Where a pin leads for a value that is not its own, by the step after it.
    cases: HashMap<(u32, i64), u32, FixedState>,
    case_order: BTreeSet<(u32, i64)>,
    pub draws: Vec<Branching>,
    pub targets: Vec<Target>,
    pub has_rewards: bool,
}

/// A draw or a choice.
pub struct Branching {
    /// For each option; or one for all the ints of a range.
    pub roots: Box<[u32]>,
    pub range: Option<Range>,
    pub odds: Odds,
    pub met: (Pc, u64),
}

#[derive(Clone, Copy)]
pub struct Range {
    pub first: Slot,
    pub last: Slot,
    pub drawn: Slot,
}

#[derive(Clone)]
pub enum Odds {
    Fixed(Turn),
    /// The chance of the first of two outcomes.
    Flip(Slot),
    Weights(Box<[Slot]>),
}

/// Where an edge leads.
pub enum Target {
    Position { head: u64, fields: Box<[Slot]>, reward: Slot },
    Result(Slot),
    End(Box<Key>),
}

#[derive(Clone, Copy)]
pub enum Miss {
    /// With the option whose route is missing.
    Unrecorded(usize),
    Unfit,
}

impl Default for Routes {
    fn default() -> Self {
        let slots = vec![0; 1 << Slot::BITS].into_boxed_slice().try_into().expect("it has a slot for every number");
        let (constants, cases, case_order, draws, targets) = Default::default();
        Self { slots, constants, steps: vec![Step::Unrecorded], cases, case_order, draws, targets, has_rewards: false }
    }
}

impl Routes {
    pub fn size(&self) -> usize {
        self.steps.len()
    }

    pub fn has_room(&self) -> bool {
        size_of_val(&self.steps[..]) + 64 * self.cases.len() + 96 * (self.draws.len() + self.targets.len()) < MAX_BYTES
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot) -> i64 {
        self.slots[usize::from(slot)]
    }

    pub fn step(&self, at: u32) -> Step {
        self.steps[at as usize]
    }

    pub fn draw(&self, number: u32) -> &Branching {
        &self.draws[number as usize]
    }

    pub fn target(&self, number: u32) -> &Target {
        &self.targets[number as usize]
    }

    /// The other values of the pin before a step, each with its route.
    pub fn cases_of(&self, next: u32) -> impl Iterator<Item = (i64, u32)> + '_ {
        self.case_order.range((next, i64::MIN)..=(next, i64::MAX)).map(|case| (case.1, self.cases[case]))
    }

    pub fn constant(&mut self, value: i64) -> Option<Slot> {
        let next = Slot::try_from(self.constants.len() + usize::from(FIRST_CONSTANT)).ok()?;
        let slot = *self.constants.entry(value).or_insert(next);
        self.slots[usize::from(slot)] = value;
        Some(slot)
    }

    #[inline(always)]
    pub fn load(&mut self, key: &Key, fields: usize) {
        let (mut field, mut kinds) = (packed::read(key, fields), 0);
        for slot in &mut self.slots[..fields] {
            *slot = field();
            kinds = kinds << 1 | *slot & 1;
        }
        self.slots[usize::from(KINDS)] = kinds;
    }

    /// Appends the edges of the position that is loaded, and tells where it drew.
    #[inline(always)]
    pub fn expand(&mut self, root: u32, cells: &[Word], edges: &mut Edges) -> Result<(Pc, u64), Miss> {
        let Self { slots, steps, cases, draws, targets, .. } = self;
        let walker = &mut Walker { slots, steps, cases, cells };
        let draw = &draws[walker.walk(root, 0)?];
        let (first, count) = match draw.range {
            Some(range) => range.ints(walker.slots).ok_or(Miss::Unfit)?,
            None => (0, draw.roots.len()),
        };
        for option in 0..count {
            let root = match draw.range {
                Some(Range { drawn, .. }) => {
                    walker.slots[usize::from(drawn)] = Word::small(first + option as i64).doubled();
                    draw.roots[0]
                }
                None => draw.roots[option],
            };
            targets[walker.walk(root, option)?].write(walker.slots, edges).ok_or(Miss::Unfit)?;
        }
        draw.odds.finish(slots, edges).ok_or(Miss::Unfit)?;
        Ok(draw.met)
    }

    /// The same by machine code, which appends nothing unless it succeeds.
    #[inline(always)]
    pub fn expand_by(&mut self, code: &TreeCode, key: u64, edges: &mut Edges) -> Option<(Pc, u64)> {
        let (draw, count) = code.run(key, &mut self.slots).filter(|_| edges.words.len() < MAX_WORDS)?;
        let [keys, rewards] = [KEYS, REWARDS].map(|first| &self.slots[first.into()..][..count]);
        if self.has_rewards {
            let numbered = (edges.ends.len() as u32..).zip(rewards.iter().map(|&it| Word::from_doubled(it).int()));
            edges.rewards.extend(numbered.filter(|&(_, reward)| reward != 0));
        }
        let start = edges.words.len() as u32;
        edges.ends.extend(start + 1..start + 1 + count as u32);
        edges.words.extend(keys.iter().map(|&key| key as u64));
        let Branching { odds, met, .. } = &self.draws[draw];
        odds.finish(&self.slots, edges).map(|()| *met).or_else(|| {
            edges.drop_unfinished();
            None
        })
    }

    pub fn is_unrecorded(&mut self, root: u32, cells: &[Word]) -> bool {
        let Self { slots, steps, cases, .. } = self;
        matches!(Walker { slots, steps, cases, cells }.walk(root, 0), Err(Miss::Unrecorded(_)))
    }

    /// Adds a route to a tree, which it follows as far as it can. Gives the last step as the tree has it, or `None` if
    /// the two disagree.
    pub fn graft(&mut self, root: &mut u32, route: &[Step]) -> Option<Step> {
        let (mut at, end) = (*root as usize, self.steps.len() as u32);
        let mut rest = route;
        if at == 0 {
            *root = end;
        }
        while at != 0 && at != end as usize {
            let (&new, next) = (rest.split_off_first()?, at as u32 + 1);
            at = match (&mut self.steps[at], new) {
                (&mut last @ (Step::Arrive(_) | Step::GiveUp), _) => return rest.is_empty().then_some(last),
                (Step::Less(old), Step::Less(new)) | (Step::Equal(old), Step::Equal(new)) => old.way(new, next, end)?,
                (&mut Step::Pin { a, value: own }, Step::Pin { a: same, value }) if a == same && own != value => {
                    self.case_order.insert((next, value));
                    *self.cases.entry((next, value)).or_insert(end)
                }
                (old, new) => (*old == new).then_some(next)?,
            } as usize;
        }
        self.steps.extend(rest);
        rest.last().copied()
    }
}

impl Fork {
    /// Where a new outcome of this test leads: to `unused`, if it is the first of its kind.
    fn way(&mut self, new: Fork, next: u32, unused: u32) -> Option<u32> {
        ((self.a, self.b) == (new.a, new.b)).then_some(())?;
        if self.held != new.held && self.other == 0 {
            self.other = unused;
        }
        Some(if self.held == new.held { next } else { self.other })
    }
}

struct Walker<'a> {
    slots: &'a mut Slots,
    steps: &'a [Step],
    cases: &'a HashMap<(u32, i64), u32, FixedState>,
    cells: &'a [Word],
}

impl Walker<'_> {
    #[inline(always)]
    fn walk(&mut self, mut at: u32, option: usize) -> Result<usize, Miss> {
        loop {
            let (step, get) = (&self.steps[at as usize], |slot: Slot| self.slots[usize::from(slot)]);
            at += 1;
            match *step {
                Step::Less(Fork { a, b, held, other }) if (get(a) < get(b)) != held => at = other,
                Step::Equal(Fork { a, b, held, other }) if (get(a) == get(b)) != held => at = other,
                Step::Pin { a, value } if get(a) != value => at = self.cases.get(&(at, get(a))).copied().unwrap_or(0),
                Step::Less(_) | Step::Equal(_) | Step::Pin { .. } => {}
                Step::Arrive(number) => return Ok(number as usize),
                Step::Unrecorded => return Err(Miss::Unrecorded(option)),
                _ => step.compute(self.slots, self.cells).ok_or(Miss::Unfit)?,
            }
        }
    }
}

impl Range {
    /// The first int, and how many there are.
    #[inline(always)]
    pub fn ints(self, slots: &Slots) -> Option<(i64, usize)> {
        let [first, last] = [self.first, self.last].map(|slot| Word::from_doubled(slots[usize::from(slot)]).int());
        Some((first, usize::try_from(last - first).ok().filter(|&others| others < 1 << 16)? + 1))
    }
}

impl Odds {
    #[inline(always)]
    fn finish(&self, slots: &Slots, edges: &mut Edges) -> Option<()> {
        match self {
            Self::Fixed(Turn::Even) => edges.finish_briefly(Brief::Even),
            &Self::Fixed(Turn::Player(player)) => edges.finish_briefly(Brief::Player(player)),
            Self::Fixed(turn) => edges.finish_position(turn),
            Self::Flip(chance) => finish_flip(f64::from_bits(slots[usize::from(*chance)] as u64), edges)?,
            Self::Weights(weights) => {
                let weights = weights.iter().map(|&slot| Word::from_doubled(slots[usize::from(slot)]).int() as u64);
                weights.clone().all(|weight| weight <= MAX_SMALL_WEIGHT).then(|| edges.finish_draw(weights))?;
            }
        }
        Some(())
    }
}

impl Target {
    #[inline(always)]
    pub fn write(&self, slots: &Slots, edges: &mut Edges) -> Option<()> {
        let word = |slot: Slot| Word::from_doubled(slots[usize::from(slot)]);
        let mut gain = 0;
        match self {
            Self::Position { head, fields, reward } => {
                packed::write(*head, fields.iter().map(|&slot| word(slot).doubled()), &mut edges.words)?;
                gain = word(*reward).int();
            }
            Self::Result(result) => _ = packed::write_end(word(*result), &mut edges.words),
            Self::End(key) => edges.words.extend_from_slice(key),
        }
        edges.finish_edge(gain);
        (edges.words.len() <= MAX_WORDS).then_some(())
    }
}
