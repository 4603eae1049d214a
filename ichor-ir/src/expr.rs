//! The bodies of rules and tokens.

use crate::{CharSet, Name, Span};

/// An expression and the place where it was written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expr {
    /// What it matches.
    pub kind: ExprKind,
    /// Where it stands.
    pub span: Span,
}

/// What an [`Expr`] matches. Nesting never exceeds [`Limits::nesting`](crate::Limits::nesting)
/// by more than a small factor, so a walk over one expression may recurse.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ExprKind {
    /// Each item in turn. With no items, `()`.
    Sequence(Vec<Expr>),
    /// One of the alternatives.
    Choice(Vec<Expr>),
    /// Parentheses, which decide what a label covers and whether a name is bare.
    Group(Box<Expr>),
    /// `x*`, `x+`, `x?` or `x{n,m}`.
    Repeat(Box<Expr>, Count),
    /// `&x`.
    And(Box<Expr>),
    /// `!x`.
    Not(Box<Expr>),
    /// A string, never empty.
    Literal(Literal),
    /// `'word'`.
    SoftKeyword(Literal),
    /// One character of a set.
    Class(CharSet),
    /// `.`.
    Any,
    /// The longest text that the body describes, unless the body holds look-ahead.
    Regex(Box<Expr>),
    /// A rule, by name.
    Rule(String),
    /// A token, by name.
    Token(String),
    /// `name<x, y>`: a rule or token with parameters, and its arguments. Expansion removes it.
    Apply(Name, Vec<Expr>),
    /// `rule^level`: a use of a rule, held to that level and the tighter ones. After expansion
    /// the use is always an [`ExprKind::Rule`].
    AtLevel(Box<Expr>, Name),
    /// `label:x`. In a token it remembers text for a back-reference.
    Capture(Name, Box<Expr>),
    /// `$label`.
    BackReference(String),
    /// `~x`.
    Adjacent(Box<Expr>),
    /// `@indent x` or `@samecol x`.
    Layout(Layout, Box<Expr>),
    /// `@bof`.
    Bof,
    /// flex's `^`. It stands only in a token.
    LineStart,
    /// `@eof`.
    Eof,
    /// `@native(…)`: a custom rule or, as a token's whole body, a custom token.
    Native(Box<Native>),
}

/// How often a repetition matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Count {
    /// The fewest turns.
    pub min: u32,
    /// The most turns, if there is a bound.
    pub max: Option<u32>,
}

/// As Aether writes it after what is repeated.
impl std::fmt::Display for Count {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::STAR => f.write_str("*"),
            Self::PLUS => f.write_str("+"),
            Self::OPTIONAL => f.write_str("?"),
            Self { min, max: None } => write!(f, "{{{min},}}"),
            Self { min, max: Some(max) } if min == max => write!(f, "{{{min}}}"),
            Self { min, max: Some(max) } => write!(f, "{{{min},{max}}}"),
        }
    }
}

impl Count {
    /// `*`.
    pub const STAR: Self = Self { min: 0, max: None };
    /// `+`.
    pub const PLUS: Self = Self { min: 1, max: None };
    /// `?`.
    pub const OPTIONAL: Self = Self { min: 0, max: Some(1) };
}

/// A quoted text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Literal {
    /// The text, with escapes decoded.
    pub text: String,
    /// Whether it matches by Unicode simple case folding.
    pub ignore_case: bool,
}

impl Literal {
    /// The characters that may stand at each position. Literals that match the same texts give
    /// the same sets.
    pub fn char_sets(&self) -> impl Iterator<Item = CharSet> {
        let fold = |set: CharSet| if self.ignore_case { set.case_folded() } else { set };
        self.text.chars().map(CharSet::single).map(fold)
    }
}

/// A test of the next token's column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    /// Greater than the reference column, which it then becomes.
    Indent,
    /// Equal to the reference column.
    SameColumn,
}

/// The two strings by which a program supplies a callback.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CallbackKey {
    /// The first string.
    pub module: String,
    /// The second string.
    pub function: String,
}

/// A `@native` call with its `@hint`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Native {
    /// Which callback.
    pub key: CallbackKey,
    /// The rules that it may match.
    pub rules: Vec<Name>,
    /// Whether it may match nothing.
    pub nullable: bool,
    /// The rules that it may call first. `None` means all of `rules`.
    pub leading: Option<Vec<Name>>,
    /// What kind of callback it is.
    pub role: NativeRole,
}

impl Native {
    /// A step that an importer has made, which may match nothing and calls no rule.
    pub fn built_in(key: CallbackKey, role: NativeRole) -> Self {
        Self { key, rules: Vec::new(), nullable: true, leading: None, role }
    }
}

/// What a [`Native`] is. All but the first need `peg` and a grammar without a lexer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum NativeRole {
    /// Aether's `@native`.
    Written,
    /// A predicate of Peggy. It sees the top texts of the stack under these labels, the top last.
    Predicate(Vec<String>),
    /// An operation that no program has to supply.
    Stack(StackOperation),
}

/// What is done with the stack of remembered texts, which is pest's stack.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum StackOperation {
    /// Notes where the text of the next `Push` starts.
    Mark,
    /// Pushes the text since the latest open `Mark`.
    Push,
    /// As `Push`, for a text that only a predicate reads.
    PushPlace,
    /// Pushes a text of the grammar.
    PushLiteral(String),
    /// Notes the start of a turn of a loop that might go on for ever.
    StartTurn,
    /// Fails unless that turn has taken some input, or made the stack lower.
    EndTurn,
    /// Removes the top text.
    Drop,
    /// Takes the top text.
    Peek,
    /// Takes the top text, and removes it.
    Pop,
    /// Takes all texts from the top down.
    PeekAll,
    /// Matches as `PeekAll` does, and removes those texts.
    PopAll,
    /// Takes the texts between two indices from the bottom up. A negative one counts from the top.
    PeekSlice(i32, Option<i32>),
}

impl ExprKind {
    /// This expression, written at `span`.
    pub fn at(self, span: Span) -> Expr {
        Expr { kind: self, span }
    }
}

macro_rules! children {
    ($kind:expr, $one:path, $none:expr) => {
        match $kind {
            ExprKind::Sequence(items) | ExprKind::Choice(items) => items,
            ExprKind::Apply(_, arguments) => arguments,
            ExprKind::Group(body)
            | ExprKind::Repeat(body, _)
            | ExprKind::And(body)
            | ExprKind::Not(body)
            | ExprKind::Regex(body)
            | ExprKind::AtLevel(body, _)
            | ExprKind::Capture(_, body)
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
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children().iter().rev());
            Some(next)
        })
    }
}
