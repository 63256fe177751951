//! Python values as the VM holds them: words, and the arena that they point into.

mod class;
mod heap;
mod number;
mod order;
mod word;

pub use class::{Class, ClassFlag};
pub use heap::{Heap, Level, Order};
pub use number::{Number, float_arithmetic, small_arithmetic};
pub use word::{Kind, MAX_ITEMS, Run, Word};
