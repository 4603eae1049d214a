//! Nine small languages. Each is a grammar and its actions, and shows one thing.
//!
//! | Language | Shows |
//! | --- | --- |
//! | [`grammars::yaml`] | Layout, with no actions at all |
//! | [`sql`] | `@case_insensitive`, and one node evaluated for each row |
//! | [`logs`] | State in the actions |
//! | [`http`] | `@noskip`, and values that borrow the source |
//! | [`regex`] | Actions that compile |
//! | [`forth`] | Sequence runs, and nodes kept for later |
//! | [`markdown`] | `@scannerless`, and ordered choice as a fallback |
//! | [`lists`] | `@engine lr`, and plain `Actions` |
//! | [`po`] | Comments that matter beside comments that do not |
//!
//! Each entry point takes a parser, so it serves both backends: the `PARSER` of a module in
//! [`grammars`], or the same grammar loaded at run time. A grammar's first lines say what it covers.

pub mod forth;
pub mod http;
pub mod lists;
pub mod logs;
pub mod markdown;
pub mod po;
pub mod regex;
pub mod sql;

/// The generated parsers.
pub mod grammars {
    use ichor_runtime::include_parser;

    include_parser!(pub forth);
    include_parser!(pub http);
    include_parser!(pub lists);
    include_parser!(pub logs);
    include_parser!(pub markdown);
    include_parser!(pub po);
    include_parser!(pub regex);
    include_parser!(pub sql);
    include_parser!(pub yaml);
}

/// A syntax error, or an action's. Either prints with its snippet.
pub type Error = ichor_runtime::RunError<String>;

/// What a handler returns.
type Outcome<T = ()> = Result<T, ichor_runtime::ActionError<String>>;
