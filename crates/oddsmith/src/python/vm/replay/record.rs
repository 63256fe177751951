//! Records the route of one position to its draw, and on along one option.

use super::draws::Recorded;
use super::routes::{KINDS, MAX_FIELDS, Routes};
use super::step::{Slot, Step};
use super::tape::{MAX_CELLS, Recorder, int_symbol, is_whole};
use super::targets::{marked_slot, marker};
use super::{Tree, WORK_OF_A_ROUTE};
use crate::game::Key;
use crate::python::bytecode::Op;
use crate::python::memory::{Kind, Word};
use crate::python::vm::run::FUEL;
use crate::python::vm::{Pause, Vm};

/// The most instructions on the way to a draw, or from it to the next position.
const MAX_INSTRUCTIONS: usize = 1000;
/// Machine code is quicker than a longer route.
const MAX_STEPS: usize = 150;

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
        recorder.add_routes(&mut tree.root, option);
        let work = recorder.work;
        // The machine runs this position again, and finds the cause with its line.
        (self.heap.overflowed, self.heap.cached_changed) = (false, false);
        work
    }
}

impl Recorder<'_> {
    fn add_routes(&mut self, root: &mut u32, first: usize) -> Option<()> {
        let new = self.routes.draws.len();
        let draw = self.run(false).and_then(|halt| self.draw(halt));
        let (number, (draw, options)) = self.graft(root, draw.is_some().then_some(new))?.zip(draw)?;
        if number == new {
            self.routes.draws.push(draw.branching(options, self.vm.met));
        }
        self.vm.save();
        let (frozen, next_slot) = (self.vm.heap.frozen.cells, self.next_slot);
        let cells = self.vm.heap.cells[frozen..].to_vec();
        for option in first..options.max(first + 1) {
            let place = option.min(options - 1);
            let mut root = *self.routes.draws[number].roots.get(place)?;
            if option == first || self.routes.is_unrecorded(root, &self.vm.heap.cells) {
                let added = self.add_edge(&mut root, &draw, option);
                self.routes.draws[number].roots[place] = root;
                added?;
                self.vm.restore();
                self.vm.heap.cells[frozen..].copy_from_slice(&cells);
                self.next_slot = next_slot;
            }
        }
        Some(())
    }

    fn add_edge(&mut self, root: &mut u32, draw: &Recorded, option: usize) -> Option<()> {
        let target = self.take(draw, option).and_then(|()| self.run(true)).and_then(|halt| self.target(halt));
        let new = self.routes.targets.len();
        let reached = self.graft(root, target.is_some().then_some(new))??;
        self.routes.targets.extend(target.filter(|_| reached == new));
        Some(())
    }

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

    /// Ends the route so far with an arrival, or by giving up. Gives the number that the tree has for the arrival.
    fn graft(&mut self, root: &mut u32, arrival: Option<usize>) -> Option<Option<usize>> {
        let mut route = std::mem::take(&mut self.steps);
        route.push(arrival.map_or(Step::GiveUp, |number| Step::Arrive(number as u32)));
        let last = (!self.is_spoilt).then(|| self.routes.graft(root, &route))??;
        Some(if let Step::Arrive(number) = last { Some(number as usize) } else { None })
    }

    /// As [`Vm::run`].
    fn run(&mut self, stops_at_cuts: bool) -> Option<Halt> {
        (self.vm.stops_at_cuts, self.work) = (stops_at_cuts, self.work + WORK_OF_A_ROUTE);
        for _ in 0..MAX_INSTRUCTIONS {
            self.work += 1;
            let heap = &self.vm.heap;
            // Any call could read a symbol from a global.
            heap.is_plain().then_some(())?;
            (self.vm.fuel >= 0 && self.steps.len() < MAX_STEPS && heap.cells.len() - heap.frozen.cells < MAX_CELLS)
                .then_some(())?;
            if let Some(halt) = self.instruction(*self.vm.op())? {
                return Some(halt);
            }
        }
        None
    }

    fn instruction(&mut self, op: Op) -> Option<Option<Halt>> {
        match op {
            Op::Cut => {
                self.vm.pc += 1;
                return Some(self.vm.stops_at_cuts.then_some(Halt::Pause(Pause::Cut)));
            }
            Op::Return(result) if !self.vm.frames.is_empty() => self.vm.return_value(self.vm.get(result)),
            Op::Return(result) if is_whole(self.vm.get(result)) || self.vm.get(result).is(Kind::Counter) => {
                return Some(Some(Halt::Pause(Pause::End(self.vm.get(result)))));
            }
            _ if self.is_safe(op) && self.vm.step_fast() || self.on_symbols(op)? || self.vm.step_fast() => {}
            _ if let Some(draw) = self.symbolic_draw(op)? => return Some(Some(Halt::Draw(draw))),
            _ => return Some(self.general_case(op)?.map(Halt::Pause)),
        }
        Some(None)
    }

    /// The inner loop stops at a symbol, unless that is where it takes an int for granted: in a cursor or a counter.
    fn is_safe(&self, op: Op) -> bool {
        match op.as_binary() {
            Some((_, operands)) => !self.vm.get(operands.a).is(Kind::Counter),
            None => op.item().is_none(),
        }
    }

    /// Leaves an instruction to the machine, having pinned what that looks at.
    fn general_case(&mut self, op: Op) -> Option<Option<Pause>> {
        let (read, is_all) = self.looked_at(op)?;
        self.pin(&read);
        match op {
            _ if self.vm.step_fast() => Some(None),
            Op::Return(result) if self.vm.is_final(self.vm.get(result)) => Some(Some(Pause::End(self.vm.get(result)))),
            _ if let Some(draw) = self.vm.plain_draw() => Some(Some(Pause::Draw(draw))),
            _ if self.vm.is_at_helper() => Some(Some(Pause::Cut)),
            _ => self.run_general_case(is_all),
        }
    }

    /// Unless all that the instruction can reach is pinned, it must not call back into the rules.
    pub fn run_general_case(&mut self, is_all_pinned: bool) -> Option<Option<Pause>> {
        self.vm.holds_symbols = !is_all_pinned;
        let paused = self.vm.general_case();
        self.vm.holds_symbols = false;
        paused.ok()
    }

    /// Ends the current instruction with a result.
    pub fn deliver(&mut self, result: Word) -> Option<bool> {
        self.vm.deliver(result);
        Some(true)
    }
}
