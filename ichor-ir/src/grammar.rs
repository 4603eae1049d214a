//! A whole grammar: its settings and definitions.

use crate::{CallbackKey, Code, Diagnostic, Expr, Literal, Span, Style};
use std::collections::BTreeSet;

/// A grammar as written, in any notation.
///
/// Rules and tokens have separate name spaces, and a name may be any text: spelling rules belong
/// to each notation's reader.
#[derive(Clone, Debug, PartialEq)]
pub struct Grammar {
    /// The grammar's name.
    pub name: String,
    /// The notation that it was written in.
    pub style: Style,
    /// The comment at the head of the file.
    pub docs: String,
    /// The rule where a parse starts.
    pub root: Name,
    /// The engine. `None` means `lr` if the grammar has no conflict, and else `glr`.
    pub engine: Option<Engine>,
    /// How text becomes what the rules match.
    pub lexing: Lexing,
    /// Where `@bytes` stands, if the unit of input is the byte and not the character.
    pub bytes: Option<Span>,
    /// The `@import` lines. Expansion removes them.
    pub imports: Vec<Import>,
    /// The rules, in file order.
    pub rules: Vec<Rule>,
    /// The declared tokens, in file order, those of modes included. Predefined ones are not here.
    pub tokens: Vec<Token>,
    /// The `@keywords` tables.
    pub keywords: Vec<Keywords>,
    /// The `@mode` blocks.
    pub modes: Vec<Mode>,
    /// Present if conflicts are to be settled as yacc settles them.
    pub yacc: Option<YaccSettings>,
    /// Present if tokens are matched and trees are picked as ANTLR does it.
    pub antlr: Option<AntlrSettings>,
}

/// An `@import` line.
#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    /// The path, relative to the file that holds the line.
    pub path: String,
    /// Where the path stands.
    pub span: Span,
}

/// What a definition does to an imported one of the same name. Expansion leaves only `Define`.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Merge {
    /// `name := …`: there must be none.
    #[default]
    Define,
    /// `@override name := …` replaces it.
    Override,
    /// `name |= …` puts alternatives in front of its first level's, and `name^level |= …` in
    /// front of that level's.
    Extend(Option<Name>),
}

/// A name and the place where it was written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    /// The name.
    pub text: String,
    /// Where it stands.
    pub span: Span,
}

impl Name {
    /// The refusal of `name`, if it is too long to be copied and hashed at each use.
    pub fn too_long(name: &str, span: Span) -> Option<Diagnostic> {
        const MOST_BYTES: usize = 500;
        (name.len() > MOST_BYTES).then(|| {
            let message = format!("this name is longer than {MOST_BYTES} bytes");
            Diagnostic::error(Code::Limit, span, message, "choose a shorter one")
        })
    }
}

/// A parsing algorithm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Engine {
    /// Ordered choice and greedy repetition.
    Peg,
    /// Any LR(1) grammar.
    Lr,
    /// Any context-free grammar.
    Glr,
}

impl Engine {
    /// Every engine.
    pub const ALL: [Self; 3] = [Self::Peg, Self::Lr, Self::Glr];

    /// The name that `@engine` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Peg => "peg",
            Self::Lr => "lr",
            Self::Glr => "glr",
        }
    }

    /// The engine with this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|engine| engine.name() == name)
    }
}

/// Whether rules match tokens or characters.
#[derive(Clone, Debug, PartialEq)]
pub enum Lexing {
    /// A lexer cuts the text into tokens.
    Tokens {
        /// The trivia tokens. Empty under `@noskip`.
        skip: Vec<Name>,
        /// The first mode, unless it is `main`.
        start: Option<Name>,
    },
    /// Rules match characters.
    Scannerless,
}

/// A rule's definition.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// The name that other rules call it by.
    pub name: Name,
    /// Its parameters. Expansion leaves none.
    pub parameters: Vec<Name>,
    /// What it does to an imported rule of this name.
    pub merge: Merge,
    /// The comment above it, without comment marks.
    pub docs: String,
    /// Whether it makes no node, and gives its captures to its caller.
    pub hidden: bool,
    /// The name of its nodes and captures, where that is not `name`. Several rules may share one.
    pub node_name: Option<String>,
    /// What error messages call it, where the notation lets the author say. If that is empty, they
    /// leave it out beside anything else that is expected.
    pub display_name: Option<String>,
    /// Its alternatives, tightest level first. A rule without levels has one, with no mark.
    pub levels: Vec<Level>,
}

impl Rule {
    /// A visible rule without levels.
    pub fn new(name: Name, alternatives: impl IntoIterator<Item = Expr>) -> Self {
        let branches = alternatives.into_iter().map(Branch::new).collect();
        let levels = vec![Level { name: None, mark: None, branches }];
        Self {
            name,
            parameters: Vec::new(),
            merge: Merge::Define,
            docs: String::new(),
            hidden: false,
            node_name: None,
            display_name: None,
            levels,
        }
    }

    /// Whether the rule holds a `>`, a `@level` or a mark of associativity.
    pub fn has_levels(&self) -> bool {
        let is_marked = |level: &Level| level.mark.is_some() || level.name.is_some();
        self.levels.len() > 1 || self.levels.iter().any(is_marked)
    }

    /// All top-level alternatives, in written order.
    pub fn branches(&self) -> impl Iterator<Item = &Branch> {
        self.levels.iter().flat_map(|level| &level.branches)
    }
}

/// The alternatives of one precedence level.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    /// The name in its `@level(…)`.
    pub name: Option<Name>,
    /// The mark, if one was written.
    pub mark: Option<Associativity>,
    /// The alternatives.
    pub branches: Vec<Branch>,
}

/// How the operators of one level group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Associativity {
    /// `@left`.
    Left,
    /// `@right`.
    Right,
    /// `@nonassoc`.
    None,
}

/// A top-level alternative.
#[derive(Clone, Debug, PartialEq)]
pub struct Branch {
    /// What it matches.
    pub body: Expr,
    /// The name after `->`.
    pub name: Option<Name>,
    /// Where the `_` of `-> _` stands, if it makes no node and its one capture takes the place.
    pub transparent: Option<Span>,
    /// Its precedence under [`YaccSettings`], as an index into their levels.
    pub yacc_precedence: Option<usize>,
}

impl Branch {
    /// An alternative without `->`.
    pub fn new(body: Expr) -> Self {
        Self { body, name: None, transparent: None, yacc_precedence: None }
    }
}

/// A token's definition.
#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    /// Its name.
    pub name: Name,
    /// Its parameters, which make it a fragment. Expansion leaves none.
    pub parameters: Vec<Name>,
    /// What it does to an imported token of this name.
    pub merge: Merge,
    /// The comment above it, without comment marks.
    pub docs: String,
    /// What it matches.
    pub body: TokenBody,
    /// The `@mode` block that holds it.
    pub mode: Option<String>,
    /// Its `@push` and `@pop`, in written order.
    pub moves: Vec<ModeMove>,
    /// Whether it is `@contextual`: matched where the parser can take it, and not by the lexer.
    pub contextual: bool,
    /// Its `@refine`.
    pub refine: Option<Refine>,
    /// The message of its `@error`.
    pub error: Option<String>,
    /// The token that its matches count as, where several definitions make one token, as in lex.
    pub renamed_to: Option<Name>,
}

impl Token {
    /// Whether its body is followed by `@push`, `@pop`, `@contextual`, `@refine` or `@error`.
    pub fn acts(&self) -> bool {
        self.contextual || self.error.is_some() || self.refine.is_some() || !self.moves.is_empty()
    }

    /// A token of the main mode, with nothing attached.
    pub fn new(name: Name, body: TokenBody) -> Self {
        Self {
            name,
            parameters: Vec::new(),
            merge: Merge::Define,
            docs: String::new(),
            body,
            mode: None,
            moves: Vec::new(),
            contextual: false,
            refine: None,
            error: None,
            renamed_to: None,
        }
    }
}

/// Where a token's matches come from.
#[derive(Clone, Debug, PartialEq)]
pub enum TokenBody {
    /// The grammar describes them.
    Pattern(Expr),
    /// Only another token's renaming, or the caller's own lexer, makes them.
    External,
    /// It is `External`, and this string in a rule stands for the token and matches no text itself.
    Spelled(Literal),
}

/// A change to the lexer's stack of modes.
#[derive(Clone, Debug, PartialEq)]
pub enum ModeMove {
    /// `@push(mode)`.
    Push(Name),
    /// `@pop`.
    Pop,
}

/// A `@refine` call.
#[derive(Clone, Debug, PartialEq)]
pub struct Refine {
    /// Which callback.
    pub key: CallbackKey,
    /// The tokens that it may pick. One that is renamed gives its own moves and the other's name.
    pub kinds: Vec<Name>,
}

/// A `@keywords` table.
#[derive(Clone, Debug, PartialEq)]
pub struct Keywords {
    /// The token that it renames.
    pub token: Name,
    /// Each key, and the token that it makes.
    pub entries: Vec<(Literal, Name)>,
}

/// The head of a `@mode` block.
#[derive(Clone, Debug, PartialEq)]
pub struct Mode {
    /// Its name.
    pub name: Name,
    /// The tokens listed after the name.
    pub tokens: Vec<Name>,
    /// The modes listed after the name.
    pub modes: Vec<Name>,
}

/// How yacc and yecc settle conflicts: by declared precedence, else for the shift or the earlier
/// alternative.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct YaccSettings {
    /// The precedence declarations, loosest first.
    pub levels: Vec<YaccLevel>,
    /// The shift/reduce conflicts that `%expect` announces.
    pub expected_shift_reduce: Option<(u32, Span)>,
    /// The reduce/reduce conflicts that `%expect-rr` announces.
    pub expected_reduce_reduce: Option<(u32, Span)>,
    /// Whether `%define lr.type` asks for more than LALR(1).
    pub splits_states: bool,
}

/// One precedence declaration.
#[derive(Clone, Debug, PartialEq)]
pub struct YaccLevel {
    /// What a tie within the level means.
    pub associativity: YaccAssociativity,
    /// How tightly it binds. Only yecc lets two levels share a rank, or have rank 0.
    pub rank: u32,
    /// Its tokens, each an [`ExprKind::Token`](crate::ExprKind) or a literal. yecc also lists
    /// rules: a token that ends one of their alternatives is shifted with this precedence.
    pub tokens: Vec<Expr>,
}

/// What a tie within a [`YaccLevel`] means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum YaccAssociativity {
    /// Reduce.
    Left,
    /// Shift.
    Right,
    /// A syntax error.
    None,
    /// `%precedence`: it stays a conflict.
    Unsettled,
}

/// What an ANTLR grammar says that no other notation can.
///
/// With these settings a token takes the longest text that its body describes, and ties go by the
/// order of [`Grammar::tokens`]. Of several trees, `glr` picks the one whose first differing
/// decision is the earlier alternative, or one more turn of a repetition.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AntlrSettings {
    /// The spans of the repetitions that prefer to stop.
    pub non_greedy: BTreeSet<Span>,
    /// The tokens whose text is only the beginning of the next token: `-> more`.
    pub continued: BTreeSet<String>,
}
