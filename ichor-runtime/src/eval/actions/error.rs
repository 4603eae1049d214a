//! The errors of evaluation.

use crate::text::bytes::escaped;
use crate::{Excerpt, Node, Position, Report, Span, SyntaxError};
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use core::fmt::{self, Debug, Display, Formatter};

/// Why evaluation failed, and where. It borrows nothing, and `Display` shows the snippet.
///
/// `?` makes one from a handler's own error `E`. It then takes the place of the innermost node
/// that is being evaluated; [`Node::error`] and [`Self::at`] name another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ActionError<E>(Box<Details<E>>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details<E> {
    cause: Cause<E>,
    span: Option<Span>,
    /// Set by the first node that the error passes.
    excerpt: Option<Excerpt>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Cause<E> {
    Handler(E),
    Own(String),
}

impl<E> From<E> for ActionError<E> {
    #[cold]
    fn from(error: E) -> Self {
        Self(Box::new(Details { cause: Cause::Handler(error), span: None, excerpt: None }))
    }
}

impl<E> ActionError<E> {
    /// Places the error at a span of the source that is being evaluated.
    #[must_use]
    pub fn at(mut self, span: Span) -> Self {
        (self.0.span, self.0.excerpt) = (Some(span), None);
        self
    }

    /// Its place. That is empty only until it leaves the handler that made it.
    pub fn span(&self) -> Span {
        self.0.span.unwrap_or_default()
    }

    /// The line and column of its place.
    pub fn position(&self) -> Position {
        self.0.excerpt.as_ref().map_or(Position::FIRST, Excerpt::position)
    }

    /// The handler's own error. `None` if the error is Ichor's, as for a missing handler.
    pub fn handler_error(&self) -> Option<&E> {
        match &self.0.cause {
            Cause::Handler(error) => Some(error),
            Cause::Own(_) => None,
        }
    }

    /// Takes out the handler's own error, to catch it.
    ///
    /// # Errors
    /// The error itself, if it is Ichor's.
    pub fn into_handler_error(self) -> Result<E, Self> {
        match self.0.cause {
            Cause::Handler(error) => Ok(error),
            Cause::Own(_) => Err(self),
        }
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn placed(mut self, node: Node) -> Self {
        let span = *self.0.span.get_or_insert(node.span());
        self.0.excerpt.get_or_insert_with(|| node.tree().excerpt(span));
        self
    }

    #[cold]
    pub(crate) fn own(node: Node, message: String) -> Self {
        Self(Box::new(Details { cause: Cause::Own(message), span: None, excerpt: None }))
            .placed(node)
    }

    #[cold]
    pub(crate) fn broken(node: Node) -> Self {
        let flaw = node.descendants().find(|inner| inner.is_error() || inner.is_missing());
        let message = format!("`{}` holds a syntax error, so it has no value", node.name());
        Self::own(flaw.unwrap_or(node), message)
    }

    #[cold]
    pub(super) fn too_deep(node: Node) -> Self {
        let bound = match crate::system::stack::GROWS {
            true => "`Actions::MAX_STACK`",
            false => "what this platform's stack holds",
        };
        Self::own(node, alloc::format!("evaluation recurses too deeply: it is past {bound}"))
    }

    #[cold]
    pub(crate) fn unreadable(node: Node, reason: &dyn Display) -> Self {
        let text = escaped(node.bytes());
        let shown = &text[..text.floor_char_boundary(40)];
        let rest = if shown.len() < text.len() { "..." } else { "" };
        Self::own(node, format!("cannot read `{shown}{rest}`: {reason}"))
    }

    #[doc(hidden)]
    #[cold]
    pub fn no_text_value(node: Node) -> Self {
        let name = node.name();
        Self::own(
            node,
            format!("`{name}` has no handler, and no `text_value` makes a value of its text"),
        )
    }

    #[doc(hidden)]
    #[cold]
    pub fn no_generic_value(node: Node) -> Self {
        let name = node.name();
        Self::own(
            node,
            format!(
                "`{name}` has no handler, and no `generic_value` makes a value of its captures"
            ),
        )
    }
}

impl<E: Display> ActionError<E> {
    /// What is wrong, without the place.
    pub fn message(&self) -> String {
        match &self.0.cause {
            Cause::Handler(error) => format!("{error}"),
            Cause::Own(message) => message.clone(),
        }
    }

    /// The error with its snippet, to which a path or colour can be added.
    pub fn report(&self) -> Report {
        let report = Report::error(self.message());
        self.0.excerpt.iter().fold(report, |report, excerpt| report.label(excerpt.clone(), ""))
    }
}

impl<E: Display> Display for ActionError<E> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.report().fmt_without_level(f)
    }
}

impl<E: Debug + Display> core::error::Error for ActionError<E> {}

/// Why a run failed: in parsing, or in evaluating.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RunError<E> {
    /// The input did not parse.
    Syntax(SyntaxError),
    /// Evaluation failed.
    Action(ActionError<E>),
}

impl<E> RunError<E> {
    /// Its place.
    pub fn span(&self) -> Span {
        match self {
            Self::Syntax(error) => error.span(),
            Self::Action(error) => error.span(),
        }
    }
}

impl<E: Display> RunError<E> {
    /// What is wrong, without the place.
    pub fn message(&self) -> String {
        match self {
            Self::Syntax(error) => error.message().into(),
            Self::Action(error) => error.message(),
        }
    }

    /// The error with its snippet, to which a path or colour can be added.
    pub fn report(&self) -> Report {
        match self {
            Self::Syntax(error) => error.report(),
            Self::Action(error) => error.report(),
        }
    }
}

impl<E> From<SyntaxError> for RunError<E> {
    fn from(error: SyntaxError) -> Self {
        Self::Syntax(error)
    }
}

impl<E> From<ActionError<E>> for RunError<E> {
    fn from(error: ActionError<E>) -> Self {
        Self::Action(error)
    }
}

impl<E: Display> Display for RunError<E> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.report().fmt_without_level(f)
    }
}

impl<E: Debug + Display> core::error::Error for RunError<E> {}
