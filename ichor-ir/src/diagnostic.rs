//! What is wrong with a grammar, and what to do about it.

use crate::Span;

/// One problem with a grammar.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    /// Whether the grammar is refused for it.
    pub severity: Severity,
    /// The kind of problem.
    pub code: Code,
    /// What is wrong, in one line.
    pub message: String,
    /// Where.
    pub span: Span,
    /// Other places that bear on it, each with a label.
    pub related: Vec<(Span, String)>,
    /// Further explanation.
    pub notes: Vec<String>,
    /// The remedy.
    pub help: String,
    /// The remedy as an edit, where it is one.
    pub fix: Option<Fix>,
}

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The grammar is refused.
    Error,
    /// The grammar loads, but may not mean what its author thinks.
    Warning,
    /// Nothing is wrong.
    Note,
}

/// An edit that mends a grammar.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    /// The text to replace.
    pub span: Span,
    /// What to put there.
    pub replacement: String,
}

impl Diagnostic {
    /// A problem that refuses the grammar. `help` is the remedy.
    pub fn error(
        code: Code,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        let (message, help) = (message.into(), help.into());
        let (related, notes) = (Vec::new(), Vec::new());
        Self { severity: Severity::Error, code, message, span, related, notes, help, fix: None }
    }

    /// A problem that lets the grammar load.
    pub fn warning(
        code: Code,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, span, message, help) }
    }

    /// Adds another place.
    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push((span, label.into()));
        self
    }

    /// Adds an explanation.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Gives the remedy as an edit.
    pub fn fix(mut self, span: Span, replacement: impl Into<String>) -> Self {
        self.fix = Some(Fix { span, replacement: replacement.into() });
        self
    }

    /// Whether the grammar is refused for it.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

macro_rules! codes {
    ($($variant:ident $name:literal $summary:literal,)*) => {
        /// The kind of a [`Diagnostic`]. Its name never changes between releases.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $summary] $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name shown in `error[…]`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

codes! {
    Syntax "syntax" "The file does not follow its notation.",
    Limit "limit" "The grammar is past one of the limits.",

    Undefined "undefined" "A name has no definition.",
    Redefined "redefined" "A name is defined twice.",
    Misplaced "misplaced" "A construct stands where it has no meaning.",
    Import "import" "An imported file cannot be read, or imports itself.",
    Arguments "arguments" "The arguments of a use do not fit the parameters of its definition.",
    MissingPragma "missing-pragma" "`@grammar` or `@root` is missing.",
    NeedsToken "needs-token" "A rule holds something that only a token may.",
    NeedsLexer "needs-lexer" "A `@scannerless` grammar uses something that needs a lexer.",
    HiddenRule "hidden-rule" "A hidden rule is used where it would need a node.",
    BackReference "back-reference" "A token's labels and back-references do not pair up.",
    SoftKeyword "soft-keyword" "No token can have the text of a soft keyword.",
    LeftRecursion "left-recursion" "A rule or token calls itself before it takes anything.",
    NoWayOut "no-way-out" "A recursion can never finish.",
    EmptyLoop "empty-loop" "A repetition may go on for ever without taking anything.",
    Unused "unused" "Nothing uses a rule or token.",
    Duplicate "duplicate" "An alternative is written twice.",
    PreEmpted "pre-empted" "An earlier alternative always matches first.",
    NeverMatches "never-matches" "A token can match no text.",
    NoLevels "no-levels" "An operator has no declared precedence.",
    IdleNonassoc "idle-nonassoc" "A `@nonassoc` level has no operator that could chain.",
    FirstTurnOnly "first-turn-only" "`@samecol` or `@indent` tests only the first turn of a repetition.",
    BareClassName "bare-class-name" "`[:alpha:]` or its kin stands outside a class.",
    OtherNotation "other-notation" "What another notation would write means something else in Aether.",

    NeverWins "never-wins" "Another token always beats this one.",
    Greedy "greedy" "A regex runs on to the last closer, and does not stop at the first.",
    SkipsLineBreak "skips-line-break" "A skipped token can take a line break that a rule needs.",
    SplitsName "splits-name" "A token can end in the middle of a name.",

    NeedsPeg "needs-peg" "`lr` and `glr` cannot run this construct.",
    Conflict "conflict" "`lr` cannot choose between two readings.",

    Prose "prose" "A rule is described in words, not defined.",
    Unsupported "unsupported" "An imported grammar uses something that Ichor cannot run.",

    CodeDropped "code-dropped" "An imported grammar's action code is not run.",
    NeedsCallback "needs-callback" "An imported grammar's code decides what matches, so the program must.",
}
