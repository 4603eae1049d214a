//! An alternative as a list of steps that can be compared, alike for rules and for tokens.

use crate::front::model::{Expr, ExprKind, Matcher, Model, Part, Pattern, PatternKind};
use ichor_ir::{CharSet, Count, Span};
use ichor_runtime::internal::plan::{PatternId, RuleId};
use indexmap::IndexSet;

/// How many names deep a step is looked into.
const DEEPEST: usize = 4;
/// The warnings that are not found within this much work are not given.
const MOST_WORK: usize = 3_000_000;

/// Something in a rule or a token.
#[derive(Clone, Copy)]
pub(super) enum Item<'m> {
    Expr(&'m Expr),
    Pattern(&'m Pattern),
    /// A rule's use of itself at the edge of a branch.
    Operand(RuleId, Span),
}

/// What an item does with those inside it, labels aside.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Operator {
    /// One character of a set, or one token; kinds of token are numbered as if characters.
    Unit(CharSet),
    Sequence(usize),
    Choice(usize),
    Repeat(Count),
    Rule(RuleId),
    Token(PatternId),
    Longest,
    Remember(u8),
    Recall(u8),
    Other(Part),
}

impl<'m> Item<'m> {
    pub fn span(self) -> Span {
        match self {
            Self::Expr(Expr { span, .. }) | Self::Pattern(Pattern { span, .. }) => *span,
            Self::Operand(_, span) => span,
        }
    }

    pub fn children(self) -> Vec<Self> {
        match self {
            Self::Expr(expr) => expr.children().iter().map(Self::Expr).collect(),
            Self::Pattern(pattern) => pattern.children().iter().map(Self::Pattern).collect(),
            Self::Operand(..) => Vec::new(),
        }
    }

    fn operator(self) -> Operator {
        match self {
            Self::Operand(rule, _) => Operator::Rule(rule),
            Self::Expr(expr) => match &expr.kind {
                ExprKind::Sequence(_) | ExprKind::Group(..) => {
                    Operator::Sequence(expr.children().len())
                }
                ExprKind::Choice(items) => Operator::Choice(items.len()),
                ExprKind::Repeat(_, count) => Operator::Repeat(*count),
                ExprKind::Call(rule, site) if site.bound.is_none() => Operator::Rule(*rule),
                ExprKind::ClearEdge => Operator::Sequence(0),
                ExprKind::Terminal(terminal) => match &terminal.matcher {
                    Matcher::Tokens(kinds) => {
                        // Above the surrogates, so that every number is a character.
                        let numbers =
                            kinds.ones().filter_map(|kind| char::from_u32(0x10000 + kind as u32));
                        Operator::Unit(CharSet::from_ranges(numbers.map(|it| (it, it))))
                    }
                    Matcher::Text(pattern) => Operator::Token(*pattern),
                    Matcher::NativeText(_)
                    | Matcher::RememberedToken(_)
                    | Matcher::RememberedText(_) => Operator::Other(expr.part()),
                },
                _ => Operator::Other(expr.part()),
            },
            Self::Pattern(pattern) => match &pattern.kind {
                PatternKind::Class(set) => Operator::Unit(set.clone()),
                PatternKind::Sequence(items) => Operator::Sequence(items.len()),
                PatternKind::Choice(items) => Operator::Choice(items.len()),
                PatternKind::Repeat(_, count) => Operator::Repeat(*count),
                PatternKind::Reference(id) => Operator::Token(*id),
                PatternKind::Longest(body) if is_plain(body) => Operator::Sequence(1),
                PatternKind::Longest(_) => Operator::Longest,
                PatternKind::Remember(slot, _) => Operator::Remember(*slot),
                PatternKind::Recall(slot) | PatternKind::Inherited(slot) => Operator::Recall(*slot),
                PatternKind::And(_) => Operator::Other(Part::And),
                PatternKind::Not(_) => Operator::Other(Part::Not),
                PatternKind::Bof => Operator::Other(Part::Bof),
                PatternKind::LineStart => Operator::Other(Part::LineStart),
                PatternKind::Eof => Operator::Other(Part::Eof),
            },
        }
    }
}

/// Whether a regex means the same when it is read as a PEG: classes, the last perhaps repeated.
fn is_plain(regex: &Pattern) -> bool {
    let is_class = |pattern: &Pattern| matches!(pattern.kind, PatternKind::Class(_));
    let items = match &regex.kind {
        PatternKind::Sequence(items) => items,
        _ => std::slice::from_ref(regex),
    };
    items.split_last().is_some_and(|(last, others)| {
        let repeats_class = matches!(&last.kind, PatternKind::Repeat(body, _) if is_class(body));
        (repeats_class || is_class(last)) && others.iter().all(is_class)
    })
}

/// What is equal for items that are written alike, labels aside.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Outline(usize);

/// What is known of one element of a sequence, as a PEG runs it.
pub(super) struct Element {
    /// Where it, or the name that leads to it, stands in the alternative.
    pub span: Span,
    outline: Outline,
    start: Start,
    /// For a repetition with no maximum: the turn that cannot match where it ends.
    pub turn: Option<Box<Element>>,
}

/// How something depends on the next unit.
#[derive(Clone, Default)]
struct Start {
    /// Before these it surely matches.
    surely: CharSet,
    /// Before any other it surely fails.
    only: Option<CharSet>,
    /// It takes exactly one unit, and looks at no other.
    is_unit: bool,
    always: bool,
}

impl Element {
    pub fn always_matches(&self) -> bool {
        self.start.always
    }

    /// The one unit before which it can match, if there is no other.
    pub fn only_unit(&self) -> Option<char> {
        self.start.only.as_ref()?.as_single()
    }

    /// Whether this matches wherever `other` does.
    pub fn matches_where(&self, other: &Self) -> bool {
        let within = |only: &CharSet| !only.is_empty() && only.is_subset(&self.start.surely);
        self.outline == other.outline || other.start.only.as_ref().is_some_and(within)
    }

    /// Whether this matches wherever `other` does, and ends where `other` does.
    pub fn stands_for(&self, other: &Self) -> bool {
        self.outline == other.outline
            || (self.start.is_unit && other.start.is_unit && self.matches_where(other))
    }
}

pub(super) struct Stepper<'m> {
    model: &'m Model,
    outlines: IndexSet<Vec<Operator>>,
    work: usize,
}

impl<'m> Stepper<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self { model, outlines: IndexSet::new(), work: 0 }
    }

    /// Counts some work, and says whether there was room for it. If not, results mean nothing.
    pub fn spend(&mut self, work: usize) -> bool {
        self.work += work;
        self.work <= MOST_WORK
    }

    pub fn outline(&mut self, items: &[Item<'m>]) -> Outline {
        let mut pending: Vec<_> = items.iter().rev().copied().collect();
        let mut operators = Vec::new();
        while let Some(item) = pending.pop().filter(|_| self.spend(0)) {
            operators.push(self.operator(item));
            pending.extend(item.children().into_iter().rev());
        }
        Outline(self.outlines.insert_full(operators).0)
    }

    /// The steps of a sequence, with inner sequences and simple names written out.
    pub fn steps(&mut self, items: &[Item<'m>]) -> Vec<Element> {
        let mut pending: Vec<_> = items.iter().rev().map(|&item| (item, item.span(), 0)).collect();
        let mut steps = Vec::new();
        while let Some((item, span, depth)) = pending.pop().filter(|_| self.spend(0)) {
            let operator = self.operator(item);
            if let Some(body) = self.body(&operator).filter(|_| depth < DEEPEST) {
                pending.push((body, span, depth + 1));
            } else if let Operator::Sequence(_) = operator {
                let place = |child: Item| if depth == 0 { child.span() } else { span };
                pending.extend(item.children().into_iter().rev().map(|it| (it, place(it), depth)));
            } else {
                let is_open = matches!(operator, Operator::Repeat(Count { max: None, .. }));
                let turn = is_open.then(|| Box::new(self.step(item.children()[0], span)));
                steps.push(Element { turn, ..self.step(item, span) });
            }
        }
        steps
    }

    fn operator(&mut self, item: Item) -> Operator {
        let operator = item.operator();
        self.spend(match operator {
            Operator::Unit(ref set) => 1 + set.ranges().len() / 8,
            Operator::Sequence(length) | Operator::Choice(length) => 1 + length,
            _ => 1,
        });
        operator
    }

    fn step(&mut self, item: Item<'m>, span: Span) -> Element {
        Element { span, outline: self.outline(&[item]), start: self.start(item, 0), turn: None }
    }

    /// The body of a token, or of a rule that has one plain alternative.
    fn body(&self, name: &Operator) -> Option<Item<'m>> {
        match *name {
            Operator::Token(id) => Some(Item::Pattern(self.model.lexicon.pattern(id))),
            Operator::Rule(id) => match &self.model.rule(id).branches[..] {
                [only] if only.left.is_none() && only.right.is_none() => {
                    Some(Item::Expr(&only.body))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn start(&mut self, item: Item<'m>, depth: usize) -> Start {
        if depth > 2 * DEEPEST || !self.spend(0) {
            return Start::default();
        }
        let operator = self.operator(item);
        let children = self.body(&operator).map_or_else(|| item.children(), |body| vec![body]);
        let mut starts = children.iter().map(|&child| self.start(child, depth + 1));
        match operator {
            Operator::Unit(set) => {
                Start { only: Some(set.clone()), surely: set, is_unit: true, always: false }
            }
            Operator::Sequence(0) => Start { always: true, ..Start::default() },
            Operator::Rule(_) | Operator::Token(_) | Operator::Sequence(1) => {
                starts.next().unwrap_or_default()
            }
            Operator::Sequence(_) => {
                let first = starts.next().unwrap_or_default();
                let rest_matches = starts.all(|start| start.always);
                let known = if rest_matches { first.clone() } else { Start::default() };
                Start { only: first.only, is_unit: false, ..known }
            }
            Operator::Choice(_) => either(starts.collect()),
            // A regex matches wherever its reading as a PEG does, though it may end elsewhere.
            Operator::Longest => {
                Start { surely: starts.next().unwrap_or_default().surely, ..Start::default() }
            }
            Operator::Repeat(Count { min: 0, .. }) => Start { always: true, ..Start::default() },
            Operator::Repeat(Count { min: 1, .. }) => {
                Start { is_unit: false, ..starts.next().unwrap_or_default() }
            }
            Operator::Repeat(_) => {
                Start { only: starts.next().and_then(|it| it.only), ..Start::default() }
            }
            _ => Start::default(),
        }
    }
}

/// By `PatternId`: characters before which the pattern surely takes some text. There may be more.
pub(crate) fn sure_starts(model: &Model) -> Vec<CharSet> {
    let (mut stepper, nullable) = (Stepper::new(model), super::Nullable::new(model));
    let start = |body| match nullable.pattern(body) {
        true => CharSet::default(),
        false => stepper.start(Item::Pattern(body), 0).surely,
    };
    model.lexicon.patterns.iter().map(|it| &it.body).map(start).collect()
}

fn either(starts: Vec<Start>) -> Start {
    let union =
        |sets: Vec<&CharSet>| CharSet::from_ranges(sets.iter().flat_map(|it| it.ranges()).copied());
    Start {
        surely: union(starts.iter().map(|start| &start.surely).collect()),
        only: starts.iter().map(|start| start.only.as_ref()).collect::<Option<_>>().map(union),
        is_unit: starts.iter().all(|start| start.is_unit),
        always: starts.iter().any(|start| start.always),
    }
}
