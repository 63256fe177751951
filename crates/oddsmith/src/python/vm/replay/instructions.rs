//! Instructions that compute with symbols. Each does to them what the machine would do to their values.
//!
//! A method that gives `Some(false)` or `Some(None)` has no rule for its operands, which then have to be pinned.

use super::step::Step;
use super::tape::{Recorder, is_float_symbol, is_symbol, is_whole};
use crate::python::bytecode::{Op, Operands, Pc, Reg};
use crate::python::memory::{Kind, Word};
use crate::python::syntax::{Binary, Comparison, Unary};
use crate::python::vm::Guess;
use crate::python::vm::fast::plain::{self, items_in_any_order, plain_items};
use crate::python::vm::merging::{offset_cell, with_offset};

/// A search of more constants than this is slower than a pin.
const FEW: usize = 8;
const MAX_TABLE: usize = 1 << 16;

impl Recorder<'_> {
    pub fn on_symbols(&mut self, op: Op) -> Option<bool> {
        let program = self.vm.context.program.clone();
        let get = |reg: Reg| self.vm.get(reg);
        if !self.reaches_symbol(&op.reads(&program).into_iter().map(get).collect::<Vec<_>>()) {
            return Some(false);
        }
        let result = match op {
            _ if let Some((kind, operands)) = op.as_binary() => self.binary(op, kind, operands)?,
            Op::Unary { op: Unary::Not, a, .. } => self.truth(get(a))?.map(|truth| Word::bool(!truth)),
            Op::Unary { op: Unary::Minus, a, .. } if is_whole(get(a)) => {
                Some(self.on_ints(Binary::Subtract, Word::ZERO, get(a))?)
            }
            Op::Compare { test, a, b, .. } => self.compare(test, get(a), get(b))?.map(Word::bool),
            Op::Best { best, item, .. } if get(best) == Word::UNSET => Some(get(item)),
            Op::Extreme { a, b, largest, .. } | Op::Best { best: a, item: b, largest }
                if is_whole(get(a)) && is_whole(get(b)) =>
            {
                Some(self.extreme(get(a), get(b), largest)?)
            }
            Op::AsInt { from, .. } if is_whole(get(from)) => Some(get(from)),
            Op::GetItem { a, index, .. } => self.item_of_table(get(a), get(index))?,
            Op::MarkCounter { from, variable, .. } if is_whole(get(from)) => {
                self.mark_counter(get(from), Guess::variable(variable))?
            }
            Op::MarkLog { from, variable, .. } if is_symbol(get(from)) => {
                let marked = self.vm.mark_log(Word::ZERO, Guess::variable(variable));
                Some(if marked == Word::ZERO { get(from) } else { marked })
            }
            Op::Append { list, item } if get(list).is(Kind::Set) => self.add_to_set(get(list), get(item))?,
            Op::Call { .. } => self.native(op)?,
            _ => return self.jump(op),
        };
        result.map_or(Some(false), |result| self.deliver(result))
    }

    fn jump(&mut self, op: Op) -> Option<bool> {
        let get = |reg: Reg| self.vm.get(reg);
        let (outcome, when, target): (_, _, Pc) = match op {
            Op::BranchEqual(test) => (self.equal(get(test.a), get(test.b))?, test.on_ints, test.target),
            Op::BranchLess(test) => (self.less(get(test.a), get(test.b))?, test.on_ints, test.target),
            Op::JumpIf { a, when, target } => (self.truth(get(a))?, when, target),
            Op::NextInRange { step, cursor, stop, to, body } => {
                (Some(self.next_in_range(step, [cursor, stop, to])?), true, body)
            }
            Op::Next { source, cursor, .. } if !matches!(get(source).kind(), Kind::Tuple | Kind::Bag) => {
                self.pin(&[get(cursor)]);
                return Some(false);
            }
            Op::Iterate { source, from, blind: true, .. } => return self.start_bag(source, get(from)),
            _ => return Some(false),
        };
        outcome.inspect(|&outcome| self.vm.pc = if outcome == when { target } else { self.vm.pc + 1 });
        Some(outcome.is_some())
    }

    fn next_in_range(&mut self, step: i8, [cursor, stop, to]: [Reg; 3]) -> Option<bool> {
        let (current, stop) = (self.vm.get(cursor), self.vm.get(stop));
        let goes_on = if step > 0 { self.is_less(current, stop)? } else { self.is_less(stop, current)? };
        if goes_on {
            let next = match current.as_int() {
                Some(int) => Word::try_int(int + i64::from(step))?,
                None => self.on_ints(Binary::Add, current, Word::small(step.into()))?,
            };
            self.vm.set(to, current);
            self.vm.set(cursor, next);
        }
        Some(goes_on)
    }

    /// Starts a loop over a multiset of ints, which goes through them in rising order.
    fn start_bag(&mut self, source: Reg, from: Word) -> Option<bool> {
        let is_multiset = from.is(Kind::List) && self.vm.scrambled(from).is_some();
        let Some(items) = self.ints(from).filter(|_| is_multiset) else { return Some(false) };
        let sorted = self.sorted(&items)?;
        self.run_general_case(false)?;
        let bag = Some(self.vm.get(source)).filter(|bag| bag.is(Kind::Bag))?;
        self.vm.heap.cells[bag.index()..][..sorted.len()].copy_from_slice(&sorted);
        Some(true)
    }

    fn binary(&mut self, op: Op, kind: Binary, Operands { a, b, .. }: Operands) -> Option<Option<Word>> {
        let [a, b] = [a, b].map(|reg| self.vm.get(reg));
        let is_sum = matches!(kind, Binary::Add | Binary::Subtract);
        if a.is(Kind::Counter) || b.is(Kind::Counter) {
            let (counter, by) = if kind == Binary::Add && is_whole(a) { (b, a) } else { (a, b) };
            if let Some(cell) = offset_cell(counter, &self.vm.heap).filter(|_| is_sum && is_whole(by)) {
                let offset = self.on_ints(kind, self.vm.heap.cells[cell], by)?;
                return self.counter_with(counter, offset).map(Some);
            }
            self.pin(&[a, b]);
            return Some(None);
        }
        let is_plain = is_sum || kind == Binary::Multiply;
        let [a, b] = [a, b].map(|word| if is_plain && word.is(Kind::Bool) { Word::count(word.index()) } else { word });
        let is_real = |word| is_whole(word) || is_float_symbol(word) || word.is(Kind::Float);
        let may_round = !matches!(op, Op::Accumulate(..) | Op::AddToReturned(_));
        match kind {
            // What is never read stays so.
            _ if is_sum && may_round && a.is(Kind::Forgotten) && a.len() == 1 && is_whole(b) => Some(Some(a)),
            _ if kind != Binary::Divide && is_whole(a) && is_whole(b) => self.on_ints(kind, a, b).map(Some),
            _ if !(is_plain || kind == Binary::Divide) || !may_round || !is_real(a) || !is_real(b) => Some(None),
            _ if [a, b].iter().any(|&word| word.is_int() && self.vm.heap.exact_float(word).is_none()) => Some(None),
            _ => self.on_floats(kind, a, b).map(Some),
        }
    }

    fn counter_with(&mut self, counter: Word, offset: Word) -> Option<Word> {
        let slot = self.slot(offset)?;
        self.perform(Step::Bound(slot))?;
        Some(with_offset(counter, offset, &mut self.vm.heap))
    }

    fn mark_counter(&mut self, value: Word, guess: Guess) -> Option<Option<Word>> {
        match self.vm.mark_counter(Word::ZERO, guess) {
            Word::ZERO => Some(Some(value)),
            counter if offset_cell(counter, &self.vm.heap).is_some() => self.counter_with(counter, value).map(Some),
            _ => Some(None),
        }
    }

    fn item_of_table(&mut self, table: Word, index: Word) -> Option<Option<Word>> {
        let heap = &self.vm.heap;
        let is_suited = |items: &[Word]| items.len() <= MAX_TABLE && items.iter().all(|item| item.is_int());
        if !is_symbol(index) || !is_whole(index) || !plain_items(table, heap).is_some_and(is_suited) {
            return Some(None);
        }
        let (run, index) = (heap.run(table), index.index() as u16);
        if !heap.is_frozen(table) {
            return Some(None);
        }
        self.produce(|to| Step::Item { to, index, start: run.start as u32, len: run.len as u32 }).map(Some)
    }

    pub fn truth(&mut self, word: Word) -> Option<Option<bool>> {
        if is_whole(word) {
            return self.is_same(word, Word::ZERO).map(|is_zero| Some(!is_zero));
        }
        Some(plain::truth(word, &self.vm.heap))
    }

    fn compare(&mut self, test: Comparison, a: Word, b: Word) -> Option<Option<bool>> {
        let (outcome, wanted) = match test {
            Comparison::Equal | Comparison::NotEqual => (self.equal(a, b)?, test == Comparison::Equal),
            Comparison::Less | Comparison::GreaterEqual => (self.less(a, b)?, test == Comparison::Less),
            Comparison::Greater | Comparison::LessEqual => (self.less(b, a)?, test == Comparison::Greater),
            Comparison::In | Comparison::NotIn => (self.contains(b, a)?, test == Comparison::In),
            Comparison::Is | Comparison::IsNot => return Some(None),
        };
        Some(outcome.map(|outcome| outcome == wanted))
    }

    fn less(&mut self, a: Word, b: Word) -> Option<Option<bool>> {
        if is_whole(a) && is_whole(b) { self.is_less(a, b).map(Some) } else { Some(None) }
    }

    pub fn equal(&mut self, a: Word, b: Word) -> Option<Option<bool>> {
        let heap = &self.vm.heap;
        let is_sequence = matches!(a.kind(), Kind::Tuple | Kind::List) && a.kind() == b.kind();
        let pairs: Vec<_> = match plain_items(a, heap).zip(plain_items(b, heap)) {
            Some((x, y)) if is_sequence && x.len() == y.len() => x.iter().copied().zip(y.iter().copied()).collect(),
            _ => vec![(a, b)],
        };
        for (x, y) in pairs {
            match self.equal_items(x, y)? {
                Some(true) => {}
                other => return Some(other),
            }
        }
        Some(Some(true))
    }

    fn equal_items(&mut self, a: Word, b: Word) -> Option<Option<bool>> {
        let is_no_number = |word: Word| matches!(word.kind(), Kind::Str | Kind::None | Kind::Tuple);
        match (is_whole(a), is_whole(b)) {
            (true, true) => self.is_same(a, b).map(Some),
            (true, _) | (_, true) if is_no_number(a) || is_no_number(b) => Some(Some(false)),
            _ => Some(plain::equal(a, b, &self.vm.heap)),
        }
    }

    fn contains(&mut self, container: Word, item: Word) -> Option<Option<bool>> {
        let Some(items) = items_in_any_order(container, &self.vm.heap).map(<[_]>::to_vec) else { return Some(None) };
        let is_long = items.len() > FEW && !self.reaches_symbol(&[container]);
        if is_long || container.kind().is_set() && !is_whole(item) {
            return Some(None);
        }
        Some(self.find(&items, item)?.map(|found| found.is_some()))
    }

    /// The place of the first item that equals `wanted`, if there is one.
    pub fn find(&mut self, items: &[Word], wanted: Word) -> Option<Option<Option<usize>>> {
        for (place, &item) in items.iter().enumerate() {
            match self.equal(item, wanted)? {
                Some(false) => {}
                outcome => return Some(outcome.map(|_| Some(place))),
            }
        }
        Some(Some(None))
    }
}
