//! Functions and methods of the library that compute with symbols, where all their items are ints.

use super::tape::{Recorder, is_whole};
use crate::python::bytecode::{Op, Passing};
use crate::python::memory::{Kind, Order, Word};
use crate::python::syntax::Binary;
use crate::python::vm::errors::type_names;
use crate::python::vm::fast::plain::{SHORT, items_in_any_order, plain_items};

/// A call whose arguments are listed.
pub struct Call {
    pub callee: Word,
    /// Empty unless it is a native.
    pub path: &'static str,
    pub in_order: Vec<Word>,
    pub named: Vec<(String, Word)>,
}

impl Recorder<'_> {
    /// `None` if it is no such call.
    pub fn call(&mut self, op: Op) -> Option<Call> {
        let Op::Call { callee, arguments, passing, method, .. } = op else { return None };
        let vm = &mut *self.vm;
        let mut in_order: Vec<_> = vm.context.program.regs(arguments).iter().map(|&reg| vm.get(reg)).collect();
        let named = match passing {
            Passing::InOrder => Vec::new(),
            Passing::Spread => return None,
            Passing::WithKeywords => {
                let names = vm.heap.items(in_order.pop()?);
                let values = in_order.split_off(in_order.len() - names.len());
                names.iter().map(|&name| vm.heap.text(name).to_owned()).zip(values).collect()
            }
        };
        let callee = if method { vm.direct_method(in_order[0], vm.get(callee))? } else { vm.get(callee) };
        let owner = callee.is(Kind::Native).then(|| vm.context.library.entries[callee.index()].owner).flatten();
        let is_suited = |owner| in_order.first().is_some_and(|first| type_names(first.kind()).contains(&owner));
        owner.is_none_or(is_suited).then(|| Call {
            callee,
            path: vm.native_path(callee).unwrap_or_default(),
            in_order,
            named,
        })
    }

    /// The items of a short container, in any order, if they are all ints. `None` does not end the recording.
    pub fn ints(&self, word: Word) -> Option<Vec<Word>> {
        let heap = &self.vm.heap;
        let items: Vec<_> = match word.kind() {
            Kind::View if heap.items(word)[1] == Word::small(1) => {
                heap.items(heap.items(word)[0]).iter().copied().skip(1).step_by(2).collect()
            }
            _ => items_in_any_order(word, heap)?.to_vec(),
        };
        Some(items).filter(|items| items.len() <= SHORT && items.iter().all(|&item| is_whole(item)))
    }

    pub fn native(&mut self, op: Op) -> Option<Option<Word>> {
        let Some(Call { path, in_order, named, .. }) = self.call(op) else { return Some(None) };
        let ints = in_order.first().and_then(|&first| self.ints(first));
        let reverse = match &named[..] {
            [] => false,
            [(name, value)] if name == "reverse" && value.is(Kind::Bool) && path.contains("sort") => {
                *value == Word::TRUE
            }
            _ => return Some(None),
        };
        let result = match (path, &in_order[..], ints) {
            ("int", &[int], _) if is_whole(int) => int,
            ("abs", &[int], _) if is_whole(int) => {
                let negated = self.on_ints(Binary::Subtract, Word::ZERO, int)?;
                self.extreme(int, negated, true)?
            }
            ("min" | "max", [_, _, ..], _) if in_order.iter().all(|&it| is_whole(it)) => self.best(&in_order, path)?,
            ("min" | "max", [_], Some(ints)) => self.best(&ints, path)?,
            ("sum", [_], Some(ints)) => {
                ints.iter().try_fold(Word::ZERO, |sum, &it| self.on_ints(Binary::Add, sum, it))?
            }
            ("any" | "all", [_], Some(ints)) => self.decide(&ints, path == "any")?,
            ("sorted", &[items], Some(ints)) => {
                let sorted = self.in_order(items, ints, reverse)?;
                self.vm.heap.make(Kind::List, sorted)
            }
            ("list.sort", &[list], Some(ints)) => self.sort(list, ints, reverse)?,
            ("list.count" | "tuple.count", &[_, item], Some(ints)) if is_whole(item) => {
                Word::count(ints.iter().try_fold(0, |count, &it| Some(count + usize::from(self.is_same(it, item)?)))?)
            }
            ("set.add", &[set, item], _) => return self.add_to_set(set, item),
            (_, &[container, item], ints) => return self.search(path, container, item, ints.is_some()),
            _ => return Some(None),
        };
        Some(Some(result))
    }

    fn best(&mut self, ints: &[Word], path: &str) -> Option<Word> {
        let (&first, others) = ints.split_first()?;
        others.iter().try_fold(first, |best, &item| self.extreme(best, item, path == "max"))
    }

    fn decide(&mut self, ints: &[Word], deciding: bool) -> Option<Word> {
        for &item in ints {
            if self.is_same(item, Word::ZERO)? != deciding {
                return Some(Word::bool(deciding));
            }
        }
        Some(Word::bool(!deciding))
    }

    fn in_order(&mut self, container: Word, ints: Vec<Word>, reverse: bool) -> Option<Vec<Word>> {
        let mut sorted = if container.kind().is_set() { ints } else { self.sorted(&ints)? };
        if reverse {
            sorted.reverse();
        }
        Some(sorted)
    }

    fn sort(&mut self, list: Word, ints: Vec<Word>, reverse: bool) -> Option<Word> {
        let sorted = self.in_order(list, ints, reverse)?;
        self.vm.heap.replace(list, &sorted);
        let object = self.vm.heap.edit(list);
        (object.site, object.order) = (0, Order::Known);
        Some(Word::NONE)
    }

    /// The methods that look for an item.
    fn search(&mut self, path: &str, container: Word, item: Word, holds_ints: bool) -> Option<Option<Word>> {
        let is_plain = plain_items(container, &self.vm.heap).is_some_and(|items| items.len() <= SHORT);
        let is_suited = match path {
            "list.index" | "tuple.index" => is_plain,
            "list.remove" => is_plain || holds_ints && is_whole(item),
            "set.remove" | "set.discard" => holds_ints && is_whole(item),
            _ => false,
        };
        let items = if is_suited { self.vm.heap.items(container).to_vec() } else { return Some(None) };
        let place = match path.starts_with("set").then(|| items.iter().position(|&held| held == item)).flatten() {
            Some(place) => Some(Some(place)),
            None => self.find(&items, item)?,
        };
        Some(match place {
            Some(Some(place)) if path.ends_with("index") => Some(Word::count(place)),
            Some(Some(place)) => {
                self.vm.heap.splice(container, place, 1, &[]);
                Some(Word::NONE)
            }
            Some(None) if path == "set.discard" => Some(Word::NONE),
            _ => None,
        })
    }

    pub fn add_to_set(&mut self, set: Word, item: Word) -> Option<Option<Word>> {
        let is_suited = is_whole(item) && self.vm.guards.is_empty();
        let Some(items) = self.ints(set).filter(|_| is_suited) else { return Some(None) };
        let mut place = 0;
        while place < items.len() && self.is_less(items[place], item)? {
            place += 1;
        }
        if place == items.len() || !self.is_same(items[place], item)? {
            self.vm.heap.splice(set, place, 0, &[item]);
        }
        Some(Some(Word::NONE))
    }
}
