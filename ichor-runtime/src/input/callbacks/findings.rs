//! What callbacks leave behind in a parse, besides their answers.

use super::token::Answer;
use crate::Span;
use crate::fast::{Mark, TreeBuilder};
use crate::input::failure::Failure;
use crate::lexer::replay::Replay;
use crate::plan::{KindClass, KindId, KindInfo, NameId, Plan, Shared};
use crate::system::maps::{NumberMap, TextMap};
use crate::tree::builder::Record;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cell::RefCell;

/// How deep callbacks may nest. They recurse, on a stack that cannot grow everywhere.
const MAX_NESTING: u32 = if crate::system::stack::GROWS { 10_000 } else { 64 };

#[derive(Default)]
pub(crate) struct Findings {
    /// The first misbehaviour of a callback.
    pub fault: Option<Failure>,
    /// By offset: what to report in place of an unexpected token there.
    pub rejections: NumberMap<Failure>,
    /// By the start and the end of a token: its children.
    pub(super) children: NumberMap<Vec<Record>>,
    pub(super) names: Names,
    /// By offset and callback: the answers about tokens that a nested parse has only looked ahead to.
    pub(super) ahead: NumberMap<Answer>,
    /// In a nested parse: the last answer that has itself taken a nested parse, with its key.
    pub(super) last_answer: Option<([u32; 2], Answer)>,
    /// The tokens that a `@refine` has looked back over.
    pub(super) history: RefCell<Option<Replay>>,
    /// How many callbacks are running.
    pub(super) nesting: u32,
    /// How many have been called.
    pub(super) calls: u32,
}

impl Findings {
    pub(super) fn fail<T>(&mut self, fault: Failure) -> Option<T> {
        self.fault.get_or_insert(fault);
        None
    }

    /// Counts a call at `span` as running, unless the parse is doomed or that is one too many.
    pub(super) fn enter(&mut self, span: Span) -> Option<()> {
        if self.nesting == MAX_NESTING {
            return self.fail(Failure::CallbacksTooDeep(span, MAX_NESTING));
        }
        self.fault.is_none().then(|| {
            self.nesting += 1;
            self.calls = self.calls.wrapping_add(1);
        })
    }

    /// Swaps the names and answers that a nested parse shares with the parse around it.
    pub(super) fn swap_shared(&mut self, other: &mut Self) {
        core::mem::swap(&mut self.names, &mut other.names);
        core::mem::swap(&mut self.ahead, &mut other.ahead);
    }

    pub fn forget_from(&mut self, offset: u32) {
        self.rejections.remove_from(&[offset]);
        self.ahead.remove_from(&[offset, 0]);
        self.children.remove_from(&[offset, offset]);
    }

    /// The plan for a tree, which knows the names that callbacks have made up.
    pub fn plan(&self, plain: &Shared<Plan>) -> Shared<Plan> {
        self.names.plan.clone().map_or_else(|| plain.clone(), Shared::Counted)
    }

    /// Gives tokens the children that their callbacks kept.
    pub fn graft(&self, plan: &Plan, tree: &mut TreeBuilder) {
        if !self.children.is_empty() {
            let records = core::mem::take(&mut tree.records);
            copy(&records, tree, &|leaf| {
                let kind = plan.schema.kinds.get(leaf.tag.kind.index())?;
                let children = self.children.get(&[leaf.start, leaf.end])?;
                (kind.class == KindClass::Token).then_some(children)
            });
        }
    }
}

/// Appends whole subtrees to `tree`, with what `children` gives under each leaf.
pub(super) fn copy<'r>(
    records: &[Record],
    tree: &mut TreeBuilder,
    children: &dyn Fn(&Record) -> Option<&'r Vec<Record>>,
) {
    let mut firsts: Vec<Mark> = Vec::with_capacity(records.len());
    for (index, record) in (0..).zip(records) {
        let first = firsts.get(record.link_from(index) as usize).copied().unwrap_or_else(|| {
            let first = tree.mark();
            children(record).into_iter().for_each(|children| copy(children, tree, &|_| None));
            first
        });
        tree.close_solid(record.tag, first, record.start, record.end);
        firsts.push(first);
    }
}

/// Kinds and labels that the grammar does not have. They go into a copy of its plan.
#[derive(Default)]
pub(super) struct Names {
    plan: Option<Arc<Plan>>,
    /// By name: its label, and its kind once it has one.
    known: TextMap<(NameId, Option<KindId>)>,
}

impl Names {
    /// `None` if there are too many.
    pub fn label(&mut self, plain: &Plan, name: &str) -> Option<NameId> {
        if let Some(&(known, _)) = self.known.get(name) {
            return Some(known);
        }
        let index =
            plain.schema.names.iter().position(|known| known == name).unwrap_or_else(|| {
                let names = self.own(plain).schema.names.to_mut();
                names.push(String::from(name).into());
                names.len() - 1
            });
        let id = NameId(index.try_into().ok()?);
        self.known.insert(name.into(), (id, None));
        Some(id)
    }

    /// Never a kind of the grammar, whose captures would have shapes to keep to.
    pub fn kind(&mut self, plain: &Plan, name: &str) -> Option<KindId> {
        if let Some(&(_, Some(known))) = self.known.get(name) {
            return Some(known);
        }
        let capture = self.label(plain, name)?;
        let kinds = self.own(plain).schema.kinds.to_mut();
        let id = KindId(kinds.len().try_into().ok()?);
        let (expected, fixed_text, captures) = Default::default();
        let (text, class) = (String::from(name).into(), KindClass::Rule);
        kinds.push(KindInfo { name: text, class, capture, expected, fixed_text, captures });
        self.known.insert(name.into(), (capture, Some(id)));
        Some(id)
    }

    fn own(&mut self, plain: &Plan) -> &mut Plan {
        Arc::make_mut(self.plan.get_or_insert_with(|| Arc::new(plain.clone())))
    }
}
