//! Names for generated code that clash with no other.

use std::collections::{HashMap, HashSet};

/// A supply of names, each different from all that it has given out or been told of.
///
/// ```
/// use ichor_toolkit::FreshNames;
///
/// let mut names = FreshNames::new();
/// names.reserve("sum_1"); // the user's program has one
/// assert_eq!([names.fresh("sum"), names.fresh("sum")], ["sum_0", "sum_2"]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct FreshNames {
    reserved: HashSet<String>,
    next_number: HashMap<String, u64>,
}

impl FreshNames {
    /// A supply with no name taken.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps `name` from being given out from now on.
    pub fn reserve(&mut self, name: impl Into<String>) {
        self.reserved.insert(name.into());
    }

    /// `stem`, an underscore and a number. The number also keeps it from being a keyword.
    pub fn fresh(&mut self, stem: &str) -> String {
        let number = self.next_number.entry(stem.to_owned()).or_default();
        loop {
            let name = format!("{stem}_{number}");
            *number += 1;
            if !self.reserved.contains(&name) {
                return name;
            }
        }
    }
}
