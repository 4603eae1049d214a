//! Why a query is refused, and why a search stops.

use ichor_runtime::{Excerpt, Node, Position, Report, Span};
use std::fmt::{self, Display, Formatter};
use strsim::osa_distance;

/// A [`QueryError`] that does not have its line yet.
pub(crate) struct Problem {
    span: Span,
    message: String,
    help: Option<String>,
}

impl Problem {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Offers the one of `candidates` that `word` is a misspelling of, if there is one.
    pub fn suggest<'c>(self, word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Self {
        let allowed = (word.len() / 3).clamp(1, 8);
        let is_alike = |it: &&str| {
            word.len() < 200 && !it.is_empty() && it.len().abs_diff(word.len()) <= allowed
        };
        // Case decides only between words that are otherwise as near.
        let distances = candidates.into_iter().filter(is_alike).map(|it| {
            (osa_distance(&word.to_lowercase(), &it.to_lowercase()), osa_distance(word, it), it)
        });
        match distances.filter(|(distance, ..)| *distance <= allowed).min() {
            Some((.., meant)) => self.help(format!("did you mean `{meant}`?")),
            None => self,
        }
    }

    pub fn in_query(mut self, text: &str) -> QueryError {
        self.help = self.way_of_saving(text).map(String::from).or(self.help);
        QueryError(Box::new((Excerpt::new(text, self.span), self)))
    }

    /// The remedy, if the fault comes of how `text` was saved or pasted.
    fn way_of_saving(&self, text: &str) -> Option<&'static str> {
        if text.bytes().take(2).any(|byte| byte == 0) {
            return Some(
                "the query has NUL bytes, as UTF-16 without a byte-order mark does: save it as UTF-8",
            );
        }
        let line = text.get(self.span.start as usize..)?.lines().next()?;
        let is_unclosed = self.span.range().len() == 1 && line.starts_with('"');
        (line.starts_with(['“', '”']) || is_unclosed && line.contains('”'))
            .then_some("retype the curly quotes as straight ones")
    }
}

/// A text is no query for the grammar. `Display` shows the snippet.
pub struct QueryError(Box<(Excerpt, Problem)>);

impl QueryError {
    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.0.1.message
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.1.help.as_deref()
    }

    /// Its place in the query.
    pub fn span(&self) -> Span {
        self.0.1.span
    }

    /// The error with its snippet, to which a path or colour can be added.
    pub fn report(&self) -> Report {
        let report = Report::error(self.message()).label(self.0.0.clone(), "");
        self.help().into_iter().fold(report, Report::help)
    }
}

/// A search has stopped at a node. `Display` shows the snippet.
pub struct SearchError(Box<(Excerpt, Cause)>);

pub(crate) enum Cause {
    OtherGrammar,
    /// With the index of the pattern.
    TooManyWays(usize),
    /// With the index of the pattern whose regex has read too much.
    TooMuchText(usize),
}

impl SearchError {
    pub(crate) fn new(node: Node, cause: Cause) -> Self {
        Self(Box::new((node.excerpt(), cause)))
    }

    /// The line and column of the node.
    pub fn position(&self) -> Position {
        self.0.0.position()
    }

    /// The error with its snippet, to which a path or colour can be added.
    pub fn report(&self) -> Report {
        let report = match self.0.1 {
            Cause::OtherGrammar => Report::error("the query was made for another grammar"),
            Cause::TooManyWays(pattern) => Report::error(format!(
                "pattern {} of the query matches here in too many ways",
                pattern + 1
            ))
            .help("tie its parts together with `.`, or gather a run of them with `+`"),
            Cause::TooMuchText(pattern) => Report::error(format!(
                "pattern {} of the query searches the text of too many nested captures",
                pattern + 1
            ))
            .help("capture the token that the regex is meant for, and not the nodes around it"),
        };
        report.label(self.0.0.clone(), "")
    }
}

macro_rules! shown_as_reports {
    ($($error:ty)*) => {$(
        impl Display for $error {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                self.report().fmt_without_level(f)
            }
        }

        /// The same as `Display`, so that `unwrap` and `?` in `main` show the snippet.
        impl fmt::Debug for $error {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                Display::fmt(self, f)
            }
        }

        impl std::error::Error for $error {}
    )*};
}

shown_as_reports!(QueryError SearchError);
