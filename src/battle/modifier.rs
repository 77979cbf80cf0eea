//! Numbers that explain themselves.

use std::fmt;

use smallvec::SmallVec;

/// A number with its reason. The preview, the log and the sheet all show these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Modifier {
    pub amount: i32,
    pub reason: &'static str,
    /// The rulebook's section.
    pub rule: &'static str,
}

impl Modifier {
    pub fn total(modifiers: &[Self]) -> i32 {
        modifiers.iter().map(|modifier| modifier.amount).sum()
    }
}

impl fmt::Display for Modifier {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:+} {} ({})", self.amount, self.reason, self.rule)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sum(pub SmallVec<[Modifier; 6]>);

impl Sum {
    pub fn of(amount: impl Into<i32>, reason: &'static str, rule: &'static str) -> Self {
        let mut sum = Self::default();
        sum.0.push(Modifier { amount: amount.into(), reason, rule });
        sum
    }

    /// A zero is left out.
    pub fn add(&mut self, amount: impl Into<i32>, reason: &'static str, rule: &'static str) {
        let amount = amount.into();
        if amount != 0 {
            self.0.push(Modifier { amount, reason, rule });
        }
    }

    pub fn plus(mut self, amount: impl Into<i32>, reason: &'static str, rule: &'static str) -> Self {
        self.add(amount, reason, rule);
        self
    }

    pub fn total(&self) -> i32 {
        Modifier::total(&self.0)
    }

    pub fn lines(&self) -> Vec<String> {
        self.0.iter().map(Modifier::to_string).collect()
    }
}
