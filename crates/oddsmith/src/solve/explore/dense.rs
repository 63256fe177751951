//! An index for one-word keys that come in runs, as they do when a position is a few small numbers.
//!
//! Keys that differ only in four neighbouring bits share a block of one cache line, and only the blocks are hashed.
//! That takes a fraction of the memory, and the edges of one draw mostly lead into the same block.

use super::keys::Keys;
use super::table::{LOOK_AHEAD, Table, hash};
use crate::solve::graph::Id;
use crate::solve::machine;

const BLOCK: usize = 16;
const VACANT: Id = Id::MAX;
const SAMPLES: usize = 48;
/// How many keys a block has to hold on average for the index to be worth making, and to be worth keeping.
const FILL_TO_START: usize = 8;
const FILL_TO_GO_ON: usize = 3;
/// More keys than this could scatter the index before that is noticed.
const MOST_AT_ONCE: usize = 1 << 19;

pub(super) struct Dense {
    /// Where the four bits are.
    shift: u32,
    /// From the other bits of a key to the number of its block.
    table: Table<1>,
    ids: Vec<Id>,
    len: usize,
    scratch: Vec<u64>,
}

impl Dense {
    /// An index of the one-word keys so far, which `table` holds, if they lie close enough together. Of the
    /// places for the four bits, it takes the one with which the `latest` words change blocks least often.
    pub fn of(keys: &Keys, table: &Table<1>, latest: &[u64]) -> Option<Self> {
        let singles = || (0..keys.len() as Id).filter_map(|id| Some((keys.single(id)?, id)));
        let sampled = (0..SAMPLES).filter_map(|i| keys.single((i * keys.len() / SAMPLES) as Id));
        let fill = |shift: u32| {
            let block = |word: u64| (0..BLOCK as u64).map(move |bits| word ^ bits << shift);
            sampled.clone().flat_map(block).filter(|&word| table.find([word], hash(&[word]), |_| true).is_ok()).count()
        };
        let changes = |shift: u32| {
            let others = !((BLOCK as u64 - 1) << shift);
            latest.windows(2).take(4096).filter(|pair| (pair[0] ^ pair[1]) & others != 0).count()
        };
        let full = (0..=64 - BLOCK.ilog2())
            .map(|shift| (fill(shift), shift))
            .filter(|&(fill, _)| fill >= FILL_TO_START * SAMPLES);
        let (_, shift) = full.min_by_key(|&(fill, shift)| changes(shift) * 1024 / fill)?;
        let mut dense = Self { shift, table: Table::default(), ids: Vec::new(), len: 0, scratch: Vec::new() };
        for (word, id) in singles() {
            let place = dense.place(word);
            (dense.ids[place], dense.len) = (id, dense.len + 1);
        }
        Some(dense)
    }

    /// Whether it is still full enough, and has room for so many more keys.
    pub fn can_take(&self, count: usize) -> bool {
        let has_room = count <= MOST_AT_ONCE && self.ids.len() + count * BLOCK < u32::MAX as usize;
        has_room && self.len >= FILL_TO_GO_ON * (self.ids.len() / BLOCK)
    }

    pub fn bytes(&self) -> usize {
        self.table.bytes() + size_of_val(&self.ids[..])
    }

    /// The most that numbering so many more keys can add to [`Self::bytes`].
    pub fn growth(&self, count: usize) -> usize {
        count * (BLOCK * size_of::<Id>() + 64) + if self.table.room() <= count { 2 * self.table.bytes() } else { 0 }
    }

    /// Finds or adds each of some keys. No branch here depends on them, as it would seldom be predicted.
    pub fn number(&mut self, words: &[u64], keys: &mut Keys, targets: &mut [Id]) {
        let mut scratch = std::mem::take(&mut self.scratch);
        scratch.resize(scratch.len().max(words.len() + 1), 0);
        self.find_places(words, &mut scratch, targets);
        let (first, mut count) = (keys.len(), 0);
        for (edge, &word) in words.iter().enumerate() {
            targets.get(edge + 2 * LOOK_AHEAD).inspect(|&&later| machine::prefetch(&self.ids[later as usize]));
            let id = &mut self.ids[targets[edge] as usize];
            let is_new = *id == VACANT;
            // A new number is above all others, and below `VACANT`.
            *id = (*id).min((first + count) as Id);
            (targets[edge], scratch[count]) = (*id, word);
            count += usize::from(is_new);
        }
        keys.extend(&scratch[..count]);
        (self.scratch, self.len) = (scratch, self.len + count);
    }

    /// Finds the place in `ids` of each key. Neighbours that share a block look for it once.
    fn find_places(&mut self, words: &[u64], blocks: &mut [u64], places: &mut [u32]) {
        // No block has any of the four bits set.
        let (mut last, mut count) = (u64::MAX, 0);
        for (&word, place) in words.iter().zip(&mut *places) {
            let block = self.split(word).0;
            count += usize::from(block != last);
            (blocks[count - 1], *place, last) = (block, count as u32 - 1, block);
        }
        let blocks = &mut blocks[..count];
        for index in 0..count {
            blocks.get(index + LOOK_AHEAD).inspect(|&&later| self.table.prefetch(hash(&[later])));
            blocks[index] = self.place(blocks[index]) as u64;
        }
        for (&word, place) in words.iter().zip(places) {
            *place = (blocks[*place as usize] as usize + self.split(word).1) as u32;
        }
    }

    #[inline]
    pub fn number_one(&mut self, word: u64, keys: &mut Keys) -> Id {
        let place = self.place(word);
        if self.ids[place] == VACANT {
            (self.ids[place], self.len) = (keys.push(&[word]), self.len + 1);
        }
        self.ids[place]
    }

    #[inline(always)]
    fn split(&self, word: u64) -> (u64, usize) {
        (word & !((BLOCK as u64 - 1) << self.shift), (word >> self.shift) as usize % BLOCK)
    }

    #[inline(always)]
    fn place(&mut self, word: u64) -> usize {
        let (block, bits) = self.split(word);
        match self.table.find([block], hash(&[block]), |_| true) {
            Ok(number) => number as usize * BLOCK + bits,
            Err(slot) => self.add_block(slot, block) + bits,
        }
    }

    fn add_block(&mut self, slot: usize, block: u64) -> usize {
        let start = self.ids.len();
        machine::reserve(&mut self.ids, BLOCK);
        self.ids.extend([VACANT; BLOCK]);
        if self.table.fill(slot, [block], (start / BLOCK) as Id) {
            self.table.grow();
        }
        start
    }
}
