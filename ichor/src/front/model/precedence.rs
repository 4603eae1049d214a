//! What precedence levels ask of each branch. Every engine's lowering reads it here.
//!
//! An operator is held back in two ways. A call's *bound* closes the looser levels to it. And a
//! [`Bar`] keeps it from a left operand that has certain branches along its right edge.

use super::{Branch, Model, Rule};
use ichor_ir::{Associativity, Span};
use ichor_runtime::internal::plan::{NameId, RuleId};

ichor_runtime::index_types! {
    /// A precedence level; 0 is the tightest. As a bound, it allows the levels below it.
    pub(crate) struct Level(u16);
}

/// A rule's use of itself at the edge of a branch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Operand {
    pub label: NameId,
    /// The bound that `^` gives a left operand.
    pub bound: Option<Level>,
    pub span: Span,
}

/// How one rule calls another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CallSite {
    /// The label of the callee's node. A hidden rule never has one.
    pub label: NameId,
    /// The bound on the callee's operators, if it has one.
    pub bound: Option<Level>,
    pub place: Place,
}

impl CallSite {
    /// A call to which all levels are open.
    pub fn open(label: NameId) -> Self {
        Self { label, bound: None, place: Place::Other }
    }
}

/// Where a call stands, as far as precedence cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    /// It is the right operand of one of the callee's own branches.
    Operand,
    /// It is alone in parentheses, which keeps it from being an operand.
    Parenthesised,
    Other,
}

/// What an operator does not allow along the right edge of its left operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Bar {
    /// An operator of this `@nonassoc` level.
    Operator(Level),
    /// Any branch outside this bound, which `^` has put on the left operand.
    Outside(Level),
}

impl Bar {
    pub fn applies_to(self, branch: &Branch) -> bool {
        match self {
            Self::Operator(level) => {
                branch.level == level && (branch.left.is_some() || branch.ends_in_operand)
            }
            Self::Outside(bound) => branch.level >= bound,
        }
    }
}

/// A branch's tests and effects under `peg`, whose machines keep the right edge of the latest
/// operand as one bit for each of [`Rule::bars`].
pub(crate) struct Climb {
    /// The level that the call's bound must allow, unless every call allows it.
    pub level: Option<Level>,
    /// The bits that the edge must lack.
    pub barred_by: u32,
    /// The bits that the edge gets once the branch has matched, and whether it keeps those of the
    /// right operand.
    pub edge: Option<(u32, bool)>,
}

impl Rule {
    /// The most bars that [`Climb`] has bits for.
    pub const MOST_BARS: usize = u32::BITS as usize;

    /// The bound that allows every level.
    pub fn all_levels(&self) -> Level {
        Level::new(self.levels.len().max(1))
    }

    /// The bound that the level of `branch` gives its right operands. For a rule without levels
    /// this is what `peg` does; `lr` and `glr` set no bound there.
    pub fn right_bound(&self, branch: &Branch) -> Level {
        match self.levels.get(branch.level.index()) {
            Some(Associativity::Right) => Level(branch.level.0 + 1),
            Some(_) => branch.level,
            None if branch.left.is_some() => Level(0),
            None => self.all_levels(),
        }
    }

    /// What `branch` asks of its left operand.
    pub fn bars_of(&self, branch: &Branch) -> [Option<Bar>; 2] {
        let Some(left) = branch.left else { return [None; 2] };
        let is_nonassoc = self.levels.get(branch.level.index()) == Some(&Associativity::None);
        [is_nonassoc.then_some(Bar::Operator(branch.level)), left.bound.map(Bar::Outside)]
    }

    /// Whether some call's bound closes one of its branches.
    pub fn takes_bound(&self) -> bool {
        self.branches.iter().any(|branch| self.may_be_closed(branch))
    }

    fn may_be_closed(&self, branch: &Branch) -> bool {
        (branch.left.is_some() || self.is_strict) && branch.level >= self.tightest_bound
    }

    /// For a rule with at most [`Self::MOST_BARS`].
    pub fn climb(&self, branch: &Branch) -> Climb {
        let bits = |holds: &dyn Fn(Bar) -> bool| {
            (0..u32::BITS).zip(&self.bars).filter(|(_, bar)| holds(**bar)).map(|it| 1 << it.0).sum()
        };
        Climb {
            level: self.may_be_closed(branch).then_some(branch.level),
            barred_by: bits(&|bar| self.bars_of(branch).contains(&Some(bar))),
            edge: (!self.bars.is_empty())
                .then(|| (bits(&|bar| bar.applies_to(branch)), branch.ends_in_operand)),
        }
    }
}

impl Model {
    /// The rule that can be called in the place of `id`, where every branch tests [`Climb::level`].
    pub fn stand_in(&self, id: RuleId) -> RuleId {
        self.rule(id).copy_of.filter(|_| self.rule(id).is_strict).unwrap_or(id)
    }
}
