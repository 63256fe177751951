//! The chances of a draw's outcomes.

use std::borrow::Cow;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use smallvec::{SmallVec, smallvec};

use crate::solve::arithmetic::Wide;

#[derive(Clone)]
pub(in crate::solve) struct Odds {
    /// One for each outcome, or the one that they share.
    chances: SmallVec<[Chance; 2]>,
    total: u64,
    /// The weights and their total, where a word is too small for them.
    large: Option<Box<(Vec<UBig>, UBig)>>,
}

/// A weight, and its share of the total rounded down.
#[derive(Clone)]
struct Chance {
    weight: u64,
    wide: Wide,
    float: f64,
}

impl Chance {
    fn new(weight: u64, wide: Wide) -> Self {
        Self { weight, wide, float: wide.float_below() }
    }

    fn of(weight: u64, total: u64) -> Self {
        Self::new(weight, Wide::whole(weight as i64).over(Wide::whole(total as i64)))
    }
}

impl Odds {
    pub(super) fn even(outcomes: u32) -> Self {
        Self { chances: smallvec![Chance::of(1, outcomes.into())], total: outcomes.into(), large: None }
    }

    pub(super) fn small(weights: &[u64]) -> Self {
        let total = weights.iter().sum();
        Self { chances: weights.iter().map(|&weight| Chance::of(weight, total)).collect(), total, large: None }
    }

    pub(super) fn large(weights: &[UBig]) -> Self {
        let total = weights.iter().sum();
        let chances = weights.iter().map(|weight| Chance::new(0, Wide::ratio(weight.as_ibig(), &total))).collect();
        Self { chances, total: 0, large: Some(Box::new((weights.to_vec(), total))) }
    }

    pub(super) fn has_small(&self, weights: &[u64]) -> bool {
        self.chances.iter().map(|chance| &chance.weight).eq(weights)
    }

    pub(super) fn has_large(&self, weights: &[UBig]) -> bool {
        self.large.as_ref().is_some_and(|large| large.0 == weights)
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let of_large =
            |(weights, total): &(Vec<UBig>, UBig)| (weights.len() + 1) * (32 + size_of_val(total.as_words()));
        usize::from(self.chances.spilled()) * size_of_val(&*self.chances) + self.large.as_deref().map_or(0, of_large)
    }

    #[inline]
    pub fn is_even(&self) -> bool {
        self.chances.len() == 1
    }

    #[inline]
    fn chance(&self, outcome: usize) -> &Chance {
        &self.chances[if self.is_even() { 0 } else { outcome }]
    }

    /// The chance of an outcome is its weight over the total.
    pub fn weight(&self, outcome: usize) -> Cow<'_, UBig> {
        match &self.large {
            Some(large) => Cow::Borrowed(&large.0[outcome]),
            None => Cow::Owned(self.chance(outcome).weight.into()),
        }
    }

    pub fn total(&self) -> Cow<'_, UBig> {
        self.large.as_ref().map_or_else(|| Cow::Owned(self.total.into()), |large| Cow::Borrowed(&large.1))
    }

    pub fn fraction(&self, outcome: usize) -> RBig {
        RBig::from_parts(self.weight(outcome).into_owned().into(), self.total().into_owned())
    }

    /// The expected reward, given one for each outcome.
    pub fn mean_reward(&self, rewards: &[i64]) -> RBig {
        let terms = rewards.iter().enumerate();
        let sum: IBig = match &self.large {
            Some(large) => terms.map(|(outcome, &reward)| IBig::from(reward) * &large.0[outcome]).sum(),
            None => {
                terms.map(|(it, &reward)| i128::from(reward) * i128::from(self.chance(it).weight)).sum::<i128>().into()
            }
        };
        RBig::from_parts(sum, self.total().into_owned())
    }

    /// The chance, too low by less than a unit in its last place.
    #[inline]
    pub fn wide(&self, outcome: usize) -> Wide {
        self.chance(outcome).wide
    }

    /// The chance, too low by a relative 2^-52 at most unless it underflows.
    #[inline]
    pub fn float(&self, outcome: usize) -> f64 {
        self.chance(outcome).float
    }
}
