//! How near a problem's cases come to the bounds of its sizes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::forecast::Forecast;
use super::interval::{End, Interval, search};
use super::state::State;
use super::syntax::{Item, Loop, Rounds, Shape};
use super::validate::Observer;
use super::{Bounds, InputFormat};

/// Names that are taken for sizes by custom, even where nothing in the format counts by them.
const CUSTOMARY_SIZES: [&str; 5] = ["N", "M", "K", "Q", "T"];

/// The least and the greatest value that each named size took in some inputs.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    sizes: BTreeMap<String, (i64, i64)>,
}

impl Coverage {
    pub fn merge(&mut self, other: &Self) {
        for (name, &range) in &other.sizes {
            self.widen(name, range);
        }
    }

    fn widen(&mut self, name: &str, (low, high): (i64, i64)) {
        match self.sizes.get_mut(name) {
            Some(seen) => *seen = (seen.0.min(low), seen.1.max(high)),
            None => drop(self.sizes.insert(name.into(), (low, high))),
        }
    }
}

impl Observer for Coverage {
    fn end(&mut self, item: &Item, value: i128) {
        if let Some(name) = item.size_name() {
            self.widen(name, (narrow(value), narrow(value)));
        }
    }
}

/// Not every serde format keeps 128 bits, and no size needs them.
fn narrow(value: i128) -> i64 {
    value.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

/// A bound that no input reached. It displays as a whole message.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unreached {
    /// `N`, or `len(S)`.
    size: String,
    end: End,
    bound: i64,
    nearest: i64,
}

impl fmt::Display for Unreached {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { size, bound, nearest, .. } = self;
        let (end, extreme) = match self.end {
            End::Low => ("minimum", "least"),
            End::High => ("maximum", "greatest"),
        };
        write!(f, "no case reaches the {end} of {size}, {bound}; the {extreme} is {nearest}")
    }
}

impl Item {
    /// Its name, if it is a size with declared bounds.
    pub(super) fn size_name(&self) -> Option<&str> {
        let name = self.name.as_deref()?;
        let customary = || CUSTOMARY_SIZES.iter().any(|size| size.eq_ignore_ascii_case(name));
        let is_size = match &self.shape {
            Shape::Number { digits: 0, .. } => self.role.size || !self.role.repeated && customary(),
            Shape::Text { .. } => !self.role.repeated,
            Shape::Loop(Loop { rounds: Rounds::Until { count, .. }, .. }) => count.is_some(),
            _ => false,
        };
        is_size.then_some(name)
    }
}

impl InputFormat {
    /// The bounds of sizes that `coverage` falls short of. A bound that a `require` puts out of
    /// reach gives way to the nearest that it allows.
    pub fn unreached(&self, coverage: &Coverage) -> Vec<Unreached> {
        let (mut unreached, mut done) = (Vec::new(), BTreeSet::new());
        for item in &self.items {
            let Some(name) = item.size_name().filter(|&name| done.insert(name)) else { continue };
            let Some(&(least, greatest)) = coverage.sizes.get(name) else { continue };
            let declared = self.declared_range(|other| other.size_name() == Some(name));
            let possible = |part: Interval| {
                let state = State::new(self, &Bounds::from([(name.into(), (part.low, part.high))]));
                Forecast::new(&state).nodes(&self.body).is_ok()
            };
            let size = match item.shape {
                Shape::Text { .. } => format!("len({name})"),
                _ => name.into(),
            };
            for (end, nearest) in [(End::Low, least), (End::High, greatest)] {
                // An end that rests on an element of a list is not known beforehand.
                let known = |&bound: &i128| i64::try_from(bound).is_ok();
                let bound = search(declared, end, possible).filter(known).map(narrow);
                if let Some(bound) = bound.filter(|bound| !(least..=greatest).contains(bound)) {
                    unreached.push(Unreached { size: size.clone(), end, bound, nearest });
                }
            }
        }
        unreached
    }

    /// Holds every value that the chosen items can take.
    pub(super) fn declared_range(&self, chosen: impl Fn(&Item) -> bool) -> Interval {
        let state = State::new(self, &Bounds::new());
        let mut forecast = Forecast::new(&state);
        forecast.ranges = Some(vec![Interval::EMPTY; self.items.len()]);
        // Items after an obstacle can take no value, which is what stays recorded for them.
        _ = forecast.nodes(&self.body);
        let ranges = self.items.iter().zip(forecast.ranges.unwrap_or_default());
        ranges.filter(|(item, _)| chosen(item)).fold(Interval::EMPTY, |all, (_, one)| all.hull(one))
    }
}
