//! Records the route of one position to its draw, and on along its options.

use super::draws::Recorded;
use super::routes::{KINDS, MAX_FIELDS, Routes};
use super::step::{Slot, Step};
use super::tape::{Recorder, Snag, Taped, int_symbol, is_symbol, is_whole};
use super::targets::{marked_slot, marker};
use super::{Tree, WORK_OF_A_ROUTE};
use crate::game::Key;
use crate::python::bytecode::Op;
use crate::python::memory::{Kind, Word};
use crate::python::vm::run::FUEL;
use crate::python::vm::{Pause, Vm};

/// The most instructions on the way to a draw, or from it to the next position; and on all the ways of one recording.
const MAX_INSTRUCTIONS: usize = 1000;
const MAX_WORK: u64 = 10_000;
/// Machine code is quicker than a longer route.
const MAX_STEPS: usize = 150;
/// The most cells that a play may have made, as pinning goes through them all.
const MAX_CELLS: usize = 2000;

/// Why a recording has stopped running.
pub enum Halt {
    Pause(Pause),
    /// At a draw that depends on symbols.
    Draw(Recorded),
}

impl Vm {
    /// Records the routes that a position lacks, from an option on. Tells the work that took, in instructions.
    pub(super) fn record(&mut self, key: &Key, option: usize, tree: &mut Tree, routes: &mut Routes) -> u64 {
        let Some(fields) = self.count_fields(key).filter(|&fields| fields <= MAX_FIELDS) else {
            return WORK_OF_A_ROUTE;
        };
        tree.fields = fields;
        routes.load(key, fields);
        let mut recorder = Recorder::new(self, routes);
        recorder.load(key, fields);
        // After a snag the machine runs this position again, and finds any cause with its line.
        _ = recorder.add_routes(&mut tree.root, option);
        let work = recorder.work;
        (self.heap.overflowed, self.heap.cached_changed) = (false, false);
        work
    }
}

impl Recorder<'_> {
    /// Loads a position with a symbol for each int that the machine does not need to know.
    fn load(&mut self, key: &Key, fields: usize) {
        self.pin_slot(KINDS);
        let (mut slots, mut pinned, routes) = (0..fields as Slot, Vec::new(), &*self.routes);
        self.vm.load_fields(key, |is_needed| {
            let slot = slots.next().unwrap_or_default();
            if is_needed || routes.get(slot) & 1 == 1 {
                pinned.push(slot);
                return routes.get(slot);
            }
            marker(slot).doubled()
        });
        pinned.into_iter().for_each(|slot| self.pin_slot(slot));
        // A constant of the rules could look like a marker, so only what came from the key is changed.
        let unmark = |word: &mut Word| *word = marked_slot(*word).map_or(*word, int_symbol);
        self.live_places().into_iter().for_each(|place| unmark(&mut self.vm.stack[place]));
        self.vm.heap.cells[self.vm.heap.frozen.cells..].iter_mut().for_each(unmark);
        self.vm.fuel = FUEL;
    }

    fn add_routes(&mut self, root: &mut u32, first: usize) -> Taped {
        let new = self.routes.draws.len();
        let draw = self.run(false).and_then(|halt| self.draw(halt));
        let (number, draw) = self.graft(root, new, draw)?;
        if number == new {
            self.routes.draws.push(self.branching(&draw));
        }
        match draw {
            // Its faces share one root.
            Recorded::Ints(_) => self.add_edge([number, 0], &draw, first),
            Recorded::Listed(..) => self.add_edges(number, &draw, first),
        }
    }

    fn add_edges(&mut self, number: usize, draw: &Recorded, first: usize) -> Taped {
        self.vm.save();
        let (frozen, next_slot) = (self.vm.heap.frozen.cells, self.next_slot);
        let cells = self.vm.heap.cells[frozen..].to_vec();
        for option in first..self.routes.draws[number].roots.len() {
            let root = self.routes.draws[number].roots[option];
            if self.work < MAX_WORK && self.routes.is_unrecorded(root, &self.vm.heap.cells) {
                self.add_edge([number, option], draw, option)?;
                self.vm.restore();
                self.vm.heap.cells[frozen..].copy_from_slice(&cells);
                self.next_slot = next_slot;
            }
        }
        Ok(())
    }

    /// Records one option of a draw, under one of its roots.
    fn add_edge(&mut self, [number, place]: [usize; 2], draw: &Recorded, option: usize) -> Taped {
        let target = self.take(draw, option).and_then(|()| self.run(true)).and_then(|halt| self.target(halt));
        let (new, mut root) = (self.routes.targets.len(), self.routes.draws[number].roots[place]);
        let grafted = self.graft(&mut root, new, target);
        self.routes.draws[number].roots[place] = root;
        grafted.map(|(reached, target)| self.routes.targets.extend((reached == new).then_some(target)))
    }

    /// Adds the route so far to a tree. Gives the number that the tree has for its end, which is `new` if it had none.
    fn graft<T>(&mut self, root: &mut u32, new: usize, end: Taped<T>) -> Taped<(usize, T)> {
        let mut route = std::mem::take(&mut self.steps);
        route.push(match end {
            Ok(_) => Step::Arrive(new as u32),
            Err(Snag::Spoilt) => return Err(Snag::Spoilt),
            Err(_) => Step::GiveUp,
        });
        match self.routes.graft(root, &route) {
            Some(Step::Arrive(number)) => end.map(|end| (number as usize, end)),
            _ => Err(Snag::GiveUp),
        }
    }

    /// As [`Vm::run`].
    fn run(&mut self, stops_at_cuts: bool) -> Taped<Halt> {
        (self.vm.stops_at_cuts, self.work) = (stops_at_cuts, self.work + WORK_OF_A_ROUTE);
        for _ in 0..MAX_INSTRUCTIONS {
            self.work += 1;
            let heap = &self.vm.heap;
            let is_small = self.steps.len() < MAX_STEPS && heap.cells.len() - heap.frozen.cells < MAX_CELLS;
            // Once a global has changed, any call could read a symbol from it.
            Snag::GiveUp.unless(is_small && self.vm.fuel >= 0 && heap.is_plain())?;
            if let Some(halt) = self.instruction(*self.vm.op())? {
                return Ok(halt);
            }
        }
        Err(Snag::GiveUp)
    }

    fn instruction(&mut self, op: Op) -> Taped<Option<Halt>> {
        let pause = match op {
            Op::Cut => {
                self.vm.pc += 1;
                self.vm.stops_at_cuts.then_some(Pause::Cut)
            }
            Op::Return(result) if !self.vm.frames.is_empty() => {
                self.vm.return_value(self.vm.get(result));
                None
            }
            Op::Return(result) if is_whole(self.vm.get(result)) || self.vm.get(result).is(Kind::Counter) => {
                Some(Pause::End(self.vm.get(result)))
            }
            _ => return self.other_instruction(op),
        };
        Ok(pause.map(Halt::Pause))
    }

    fn other_instruction(&mut self, op: Op) -> Taped<Option<Halt>> {
        if self.suits_inner_loop(op) && self.vm.step_fast() {
            return Ok(None);
        }
        let by_rule = match self.on_symbols(op) {
            Err(Snag::NoRule) => self.symbolic_draw(op).map(|draw| Some(Halt::Draw(draw))),
            done => done.map(|()| None),
        };
        match by_rule {
            Err(Snag::NoRule) => self.general_case(op).map(|pause| pause.map(Halt::Pause)),
            done => done,
        }
    }

    /// The inner loop stops at a symbol, unless that is where it takes an int for granted: in a loop or a counter.
    fn suits_inner_loop(&self, op: Op) -> bool {
        let get = |reg| self.vm.get(reg);
        match op {
            Op::Next { source, cursor, .. } => get(source).is(Kind::Tuple) || !is_symbol(get(cursor)),
            Op::NextInRange { cursor, stop, .. } => get(cursor).both_ints(get(stop)),
            _ => op.as_binary().is_none_or(|(_, operands)| !get(operands.a).is(Kind::Counter)),
        }
    }

    /// Leaves an instruction to the machine, having pinned what that looks at.
    fn general_case(&mut self, op: Op) -> Taped<Option<Pause>> {
        let (read, is_all) = self.looked_at(op)?;
        self.pin(&read);
        if self.vm.step_fast() {
            return Ok(None);
        }
        match op {
            Op::Return(result) if self.vm.is_final(self.vm.get(result)) => Ok(Some(Pause::End(self.vm.get(result)))),
            _ if let Some(draw) = self.vm.plain_draw() => Ok(Some(Pause::Draw(draw))),
            _ if self.vm.is_at_helper() => Ok(Some(Pause::Cut)),
            _ => self.run_general_case(is_all),
        }
    }

    /// Unless all that the instruction can reach is pinned, it fails where it would hand that to other code.
    pub fn run_general_case(&mut self, is_all_pinned: bool) -> Taped<Option<Pause>> {
        self.vm.holds_symbols = !is_all_pinned;
        let paused = self.vm.general_case();
        self.vm.holds_symbols = false;
        paused.or(Err(Snag::GiveUp))
    }
}
