//! What lets positions merge beyond their plain content: guesses that are checked as the game runs.

mod checks;
mod counters;
mod counts;
mod decks;
mod guesses;
mod lookalikes;
mod memos;
mod sums;

pub use counters::{MAX_TAG, counter_modulo, offset_cell, shifted_counter, with_offset};
pub use guesses::{Guess, Guesses};
pub use lookalikes::Question;
pub use memos::{Memos, Summaries, Summary};
