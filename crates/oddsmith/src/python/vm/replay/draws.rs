//! The draw or choice in the middle of a route, whose ends or odds may be symbols.

use super::record::Halt;
use super::routes::{Branching, Odds, Range};
use super::tape::{Recorder, int_symbol, is_float_symbol, is_symbol, is_whole};
use crate::game::{Edges, Turn};
use crate::python::bytecode::{Op, Pc};
use crate::python::memory::{Kind, Word};
use crate::python::vm::chance::finish_flip;
use crate::python::vm::fast::plain::plain_items;
use crate::python::vm::{Draw, Pause};

/// A larger die is a symbol, so that its faces share a route.
const MAX_FACES: usize = 12;
const MAX_OPTIONS: usize = 512;

pub enum Recorded {
    Ints(Range),
    Listed(Draw, Odds),
}

impl Recorded {
    pub fn branching(&self, options: usize, met: (Pc, u64)) -> Branching {
        match self {
            Self::Ints(range) => {
                Branching { roots: [0].into(), range: Some(*range), odds: Odds::Fixed(Turn::Even), met }
            }
            Self::Listed(_, odds) => Branching { roots: vec![0; options].into(), range: None, odds: odds.clone(), met },
        }
    }
}

impl Recorder<'_> {
    /// The draw that a run has stopped at, and the number of its routes.
    pub fn draw(&mut self, halt: Halt) -> Option<(Recorded, usize)> {
        self.vm.guards.is_empty().then_some(())?;
        self.vm.met.0 = self.vm.user_pc();
        let recorded = match halt {
            Halt::Draw(recorded) => recorded,
            Halt::Pause(Pause::Draw(Draw::Ints { start, step: 1, count })) if count > MAX_FACES => {
                self.range(Word::small(start), Word::small(start + count as i64 - 1))?
            }
            Halt::Pause(Pause::Draw(draw)) => {
                let odds = Odds::Fixed(self.vm.turn(&draw));
                Recorded::Listed(draw, odds)
            }
            Halt::Pause(_) => return None,
        };
        let options = if let Recorded::Listed(draw, _) = &recorded { self.vm.options(draw) } else { 1 };
        (options <= MAX_OPTIONS).then_some((recorded, options))
    }

    pub fn take(&mut self, draw: &Recorded, option: usize) -> Option<()> {
        match draw {
            Recorded::Listed(draw, _) => self.vm.take(draw, option),
            Recorded::Ints(range) => {
                let (first, _) = range.ints(&self.routes.slots).or_else(|| self.spoil())?;
                self.routes.slots[usize::from(range.drawn)] = Word::small(first + option as i64).doubled();
                self.vm.deliver(int_symbol(range.drawn));
            }
        }
        Some(())
    }

    /// The draw that a call makes, if a symbol can stay one in it.
    pub fn symbolic_draw(&mut self, op: Op) -> Option<Option<Recorded>> {
        let Some(call) = self.call(op).filter(|_| !self.vm.stops_at_cuts) else { return Some(None) };
        let named = |name: &str| call.named.iter().find(|(own, _)| own == name).map(|&(_, value)| value);
        match (call.path, &call.in_order[..]) {
            ("random.randint", &[first, last]) if is_whole(first) && is_whole(last) && !first.both_ints(last) => {
                self.range(first, last).map(Some)
            }
            ("random.:flip" | "random.:cut_flip", &[chance, below]) if is_float_symbol(chance) => {
                let float = self.value(chance);
                // An outcome that cannot happen must not be run.
                finish_flip(self.vm.heap.float_of(float), &mut Edges::default()).or_else(|| self.spoil())?;
                let items = self.vm.heap.store([below, Word::bool(below == Word::FALSE)]);
                let draw = Draw::Item { items, weights: Vec::new(), in_list: false };
                Some(Some(Recorded::Listed(draw, Odds::Flip(self.slot(chance)?))))
            }
            ("random.choices", &[items, ref rest @ ..])
                if let Some(weights) = rest.first().copied().or(named("weights"))
                    && named("k").is_none_or(|count| count == Word::small(1))
                    && call.in_order.len() + call.named.len() == 2 + usize::from(named("k").is_some()) =>
            {
                self.choices(items, weights)
            }
            _ => Some(None),
        }
    }

    fn range(&mut self, first: Word, last: Word) -> Option<Recorded> {
        Some(Recorded::Ints(Range { first: self.slot(first)?, last: self.slot(last)?, drawn: self.new_slot()? }))
    }

    /// One of some items, by weights that are ints. Those of weight 0 are left out.
    fn choices(&mut self, items: Word, weights: Word) -> Option<Option<Recorded>> {
        let is_suited = plain_items(weights, &self.vm.heap).is_some_and(|all| all.iter().any(|&it| is_symbol(it)));
        let Some(weights) = self.ints(weights).filter(|_| is_suited) else { return Some(None) };
        if items.is(Kind::Range) {
            self.pin(&[items]);
        } else if !matches!(items.kind(), Kind::List | Kind::Tuple) || plain_items(items, &self.vm.heap).is_none() {
            return Some(None);
        }
        (self.vm.length(items).ok()? == weights.len()).then_some(())?;
        let (mut kept, mut slots) = (Vec::new(), Vec::new());
        for (item, weight) in self.vm.in_order(items).ok()?.into_iter().zip(weights) {
            if self.is_less(Word::ZERO, weight)? {
                kept.push(item);
                slots.push(self.slot(weight)?);
            } else if !self.is_same(weight, Word::ZERO)? {
                return None;
            }
        }
        let draw = Draw::Item { items: self.vm.heap.store(kept), weights: Vec::new(), in_list: true };
        (!slots.is_empty()).then(|| Some(Recorded::Listed(draw, Odds::Weights(slots.into()))))
    }
}
