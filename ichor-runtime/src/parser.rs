//! The one parser type behind both backends.

use crate::fast::FastPath;
use crate::plan::{Plan, Shared};

/// A compiled grammar, ready to parse.
#[derive(Clone)]
pub struct Parser {
    plan: Shared<Plan>,
    fast: Option<Shared<dyn FastPath>>,
}

impl Parser {
    #[doc(hidden)]
    pub const fn from_plan(plan: Shared<Plan>, fast: Option<Shared<dyn FastPath>>) -> Self {
        Self { plan, fast }
    }
}
