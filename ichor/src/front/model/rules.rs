//! Resolved rules.

use super::Terminals;
use super::{Bar, CallSite, Level, Model, Operand};
use ichor_ir::{Associativity, Count, Layout, Span};
use ichor_runtime::internal::fast::Tag;
use ichor_runtime::internal::plan::{CallbackId, KindId, NameId, PatternId, RuleId};

/// A rule.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub name: String,
    /// The span of its name.
    pub span: Span,
    pub docs: String,
    pub hidden: bool,
    /// The name under which a parent captures its node, unless it is hidden.
    pub capture: NameId,
    /// The rule that this one is with other bounds or fewer levels. See `resolve::operands`.
    pub copy_of: Option<RuleId>,
    /// Whether a call counts as a level of nesting. Every cycle of calls has such a rule.
    pub nests: bool,
    /// Whether it is visible and remembers texts, which its caller must not see afterwards.
    pub scopes_texts: bool,
    /// By `Level`. Empty if the rule has no levels; its branches are then all of level 0.
    pub levels: Vec<Associativity>,
    /// The tightest bound that any call gives it.
    pub tightest_bound: Level,
    /// Whether no call lets it match a branch outside the call's bound, not even one without a left
    /// operand. Then the bound alone can do what its copies with fewer levels do. Those copies and
    /// the original have this set, and the original's `tightest_bound` covers them all.
    pub is_strict: bool,
    /// All that its operators ask of their left operands.
    pub bars: Vec<Bar>,
    pub branches: Vec<Branch>,
}

impl Rule {
    /// Its name, without the arguments that an instance of a rule with parameters has there.
    pub fn written_name(&self) -> &str {
        self.span.expansion.and(self.name.split_once('<')).map_or(&self.name, |(bare, _)| bare)
    }

    /// Every expression of every branch.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.branches.iter().flat_map(|branch| branch.body.descendants())
    }
}

/// A top-level alternative: `left`, then `body`, then `right`.
///
/// Operands are split off only in a visible rule that has levels or a branch with a `left`.
#[derive(Clone, Debug)]
pub(crate) struct Branch {
    pub span: Span,
    /// The node that it makes, unless its rule is hidden.
    pub kind: Option<KindId>,
    /// Whether it ends in `-> _`. No node has its kind then, and its one capture has been labelled
    /// so that the parent finds it under the rule's name.
    pub is_transparent: bool,
    pub level: Level,
    /// The rule's own name at the start.
    pub left: Option<Operand>,
    pub body: Expr,
    /// The rule's own bare name at the end.
    pub right: Option<Operand>,
    /// Whether a right operand may be the last that it matches: `right`, or one inside `body`.
    pub ends_in_operand: bool,
    /// An index into `Yacc::levels`.
    pub yacc_precedence: Option<usize>,
}

impl Branch {
    /// What closes it, unless its rule is hidden.
    pub fn tag(&self) -> Option<Tag> {
        self.kind.map(|kind| if self.is_transparent { Tag::TRANSPARENT } else { Tag::plain(kind) })
    }
}

/// An expression and where it was written.
#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

/// What an expression matches and captures. Labels have been moved onto what they capture.
#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    /// With no items it matches nothing and succeeds, as `()`, `SPACE?` and `SPACE*` do.
    Sequence(Vec<Expr>),
    Choice(Vec<Expr>),
    Repeat(Box<Expr>, Count),
    /// What the body would capture is dropped.
    And(Box<Expr>),
    Not(Box<Expr>),
    Terminal(Terminal),
    Call(RuleId, CallSite),
    /// A labelled group's node.
    Group(Tag, Box<Expr>),
    /// `~x`. Dropped already where it tests nothing because of a `@native` or a test for trivia.
    Adjacent(Box<Expr>),
    /// A test that the trivia before the next token hold one of these `TokenKind`s.
    Trivia(Terminals),
    Layout(Layout, Box<Expr>),
    /// A capture whose text some `$label` recalls.
    Remember(NameId, Box<Expr>),
    Bof,
    Eof,
    /// Under `peg`, notes that what was matched last is no operand. See `Climb`.
    ClearEdge,
    /// `@native` in a rule.
    Native {
        callback: CallbackId,
        label: NameId,
        leading: Vec<RuleId>,
    },
}

/// Something that takes one token or, without a lexer, one run of text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Terminal {
    pub matcher: Matcher,
    /// The leaf that it makes if captured. Its kind also stands for it in expected sets.
    pub tag: Tag,
    pub captured: bool,
}

/// What a terminal takes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Matcher {
    /// A token of one of these `TokenKind`s. Every such set has a bit for each kind.
    Tokens(Terminals),
    /// Without a lexer: the text of a pattern.
    Text(PatternId),
    /// Without a lexer: a token whose body is `@native`.
    NativeText(CallbackId),
    /// `$label`: a token with the remembered text.
    RememberedToken(NameId),
    /// `$label` without a lexer: the remembered text, which may be empty.
    RememberedText(NameId),
}

macro_rules! children {
    ($kind:expr, $one:path, $none:expr) => {
        match $kind {
            ExprKind::Sequence(items) | ExprKind::Choice(items) => items,
            ExprKind::Repeat(body, _) | ExprKind::And(body) | ExprKind::Not(body) => $one(body),
            ExprKind::Group(_, body)
            | ExprKind::Remember(_, body)
            | ExprKind::Adjacent(body)
            | ExprKind::Layout(_, body) => $one(body),
            _ => $none,
        }
    };
}

impl Expr {
    /// The expressions directly inside this one.
    pub fn children(&self) -> &[Expr] {
        children!(&self.kind, std::slice::from_ref, &[])
    }

    /// The expressions directly inside this one, for rewriting.
    pub fn children_mut(&mut self) -> &mut [Expr] {
        children!(&mut self.kind, std::slice::from_mut, &mut [])
    }

    /// This expression and all inside it, parents first, in written order.
    pub fn descendants(&self) -> impl Iterator<Item = &Expr> {
        super::preorder(self, Self::children)
    }

    /// A part for each descendant. Expressions have the same parts if they differ only in spans.
    pub fn parts(&self) -> impl Iterator<Item = Part> {
        self.descendants().map(Self::part)
    }

    pub fn part(&self) -> Part {
        match &self.kind {
            ExprKind::Sequence(items) => Part::Sequence(items.len()),
            ExprKind::Choice(items) => Part::Choice(items.len()),
            ExprKind::Repeat(_, count) => Part::Repeat(*count),
            ExprKind::And(_) => Part::And,
            ExprKind::Not(_) => Part::Not,
            ExprKind::Terminal(terminal) => Part::Terminal(terminal.tag, terminal.captured),
            ExprKind::Call(rule, site) => Part::Call(*rule, site.label, site.bound),
            ExprKind::Group(tag, _) => Part::Group(*tag),
            ExprKind::Adjacent(_) => Part::Adjacent,
            ExprKind::Trivia(kinds) => Part::Trivia(kinds.ones().collect()),
            ExprKind::Layout(layout, _) => Part::Layout(*layout),
            ExprKind::Remember(label, _) => Part::Remember(*label),
            ExprKind::Bof => Part::Bof,
            ExprKind::Eof => Part::Eof,
            ExprKind::ClearEdge => Part::Sequence(0),
            ExprKind::Native { callback, label, .. } => Part::Native(*callback, *label),
        }
    }
}

/// An [`ExprKind`] without what is inside it, for comparing and hashing expressions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Sequence(usize),
    Choice(usize),
    Repeat(Count),
    And,
    Not,
    Terminal(Tag, bool),
    Call(RuleId, NameId, Option<Level>),
    Group(Tag),
    Adjacent,
    Trivia(Box<[usize]>),
    Layout(Layout),
    Remember(NameId),
    Bof,
    LineStart,
    Eof,
    Native(CallbackId, NameId),
}

impl Model {
    /// Whether some rule has a `$label`.
    pub fn remembers_text(&self) -> bool {
        self.expressions().any(|expr| matches!(expr.kind, ExprKind::Remember(..)))
    }

    /// Every expression of every rule.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.rules.iter().flat_map(Rule::expressions)
    }
}
