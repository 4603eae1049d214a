//! Lazy evaluation of a tree by the user's handlers.

mod defaults;
mod error;
mod run;

pub use defaults::{Defaults, Generic, GenericNode};
pub use error::{ActionError, RunError};

use crate::plan::{KindClass, Shape};
use crate::system::stack;
use crate::{Node, Tree};
use alloc::format;
use alloc::vec::Vec;
use core::fmt::Display;
use core::str::FromStr;

/// Gives a tree its meaning, from the root down.
///
/// A handler gets a node whose captures have not been evaluated. It calls [`Node::eval`] on those
/// that it wants, as often as it wants. Values may borrow the source, which lives for `'s`.
///
/// ```
/// use ichor_runtime::{ActionError, Actions, Node};
///
/// struct Sum;
///
/// impl Actions<'_> for Sum {
///     type Value = u64;
///     type Error = String;
///
///     fn rule(&mut self, node: Node) -> Result<u64, ActionError<String>> {
///         match node.name() {
///             "sum" => node.children().map(|term| term.eval(self)).sum(),
///             _ => node.eval_default(self),
///         }
///     }
///
///     fn token(&mut self, node: Node) -> Result<u64, ActionError<String>> {
///         node.parse_text()
///     }
/// }
/// ```
pub trait Actions<'s> {
    /// What a node evaluates to.
    type Value;
    /// What a handler fails with. `?` turns it into an [`ActionError`].
    type Error;

    /// The bytes of stack that evaluation may add to a thread's own. Past it, evaluation fails, so
    /// endless recursion in the evaluated language is an error.
    const MAX_STACK: usize = stack::DEFAULT_LIMIT;

    /// Evaluates the node of a rule or group. The default is [`Node::eval_default`].
    #[inline]
    fn rule(&mut self, node: Node<'_, 's>) -> Outcome<'s, Self> {
        node.eval_default(self)
    }

    /// Evaluates a token or a labelled string. The default is [`Self::text_value`].
    #[inline]
    fn token(&mut self, node: Node<'_, 's>) -> Outcome<'s, Self> {
        self.text_value(node)
    }

    /// The code for the grammar's `@native` and `@refine`, which may borrow these actions.
    ///
    /// It is asked for before each parse, and before each form of a sequence.
    #[inline]
    fn callbacks(&self) -> crate::Callbacks<'_> {
        crate::Callbacks::new()
    }

    /// Runs once on the value of each root.
    #[inline]
    fn finalize(&mut self, value: Self::Value) -> Outcome<'s, Self> {
        Ok(value)
    }

    /// The value of a node that stands for its text. The default is an error that names the node.
    fn text_value(&mut self, node: Node<'_, 's>) -> Outcome<'s, Self> {
        Err(ActionError::no_text_value(node))
    }

    /// The value of a node that stands for all its captures, which [`Node::eval_children`] gives.
    /// The default is an error that names the node.
    fn generic_value(&mut self, node: Node<'_, 's>) -> Outcome<'s, Self> {
        Err(ActionError::no_generic_value(node))
    }
}

/// What a handler of the actions `A` returns.
pub type Outcome<'s, A> = Result<<A as Actions<'s>>::Value, ActionError<<A as Actions<'s>>::Error>>;

impl<'s> Node<'_, 's> {
    /// Evaluates the node with its handler. With the feature `std`, the stack grows as needed.
    ///
    /// # Errors
    /// The handler's error, placed at this node unless it has a place. A node that
    /// [has errors](Self::has_errors) is refused.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn eval<A: Actions<'s> + ?Sized>(self, actions: &mut A) -> Outcome<'s, A> {
        if !self.is_plain_to_eval() {
            return self.eval_carefully(actions);
        }
        self.place(self.handle(actions))
    }

    /// Whether its handler can be called with no more ado.
    #[inline]
    pub(crate) fn is_plain_to_eval(self) -> bool {
        !self.tree.recovered && stack::has_room()
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn eval_carefully<A: Actions<'s> + ?Sized>(self, actions: &mut A) -> Outcome<'s, A> {
        if self.has_errors() {
            return Err(ActionError::broken(self));
        }
        let outcome = stack::find_room(A::MAX_STACK, || self.handle(actions));
        outcome.map_or_else(|| Err(ActionError::too_deep(self)), |outcome| self.place(outcome))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn handle<A: Actions<'s> + ?Sized>(self, actions: &mut A) -> Outcome<'s, A> {
        if self.is_token() { actions.token(self) } else { actions.rule(self) }
    }

    /// Gives an error this node's place, unless it has one.
    #[inline]
    pub(crate) fn place<T, E>(
        self,
        outcome: Result<T, ActionError<E>>,
    ) -> Result<T, ActionError<E>> {
        match outcome {
            Ok(value) => Ok(value),
            Err(error) => Err(error.placed(self)),
        }
    }

    /// What the node gives without a handler. Call it for the nodes that yours does not know.
    ///
    /// A node with exactly one capture, not of a list, gives that capture's value. A token, a group
    /// of tokens, and a node with no capture and no list give [`Actions::text_value`]. Any other
    /// gives [`Actions::generic_value`].
    ///
    /// # Errors
    /// Those of what it calls.
    #[inline]
    pub fn eval_default<A: Actions<'s> + ?Sized>(self, actions: &mut A) -> Outcome<'s, A> {
        let info = self.info();
        let mut lists = info.captures.iter().filter(|capture| capture.shape == Shape::List);
        if !matches!(info.class, KindClass::Rule | KindClass::Group) {
            return actions.text_value(self);
        }
        match self.only_child() {
            Some(child) if lists.all(|list| list.name != child.capture_id()) => child.eval(actions),
            None if !self.has_children() && lists.next().is_none() => actions.text_value(self),
            _ => actions.generic_value(self),
        }
    }

    /// The values of all its captures, evaluated in source order.
    ///
    /// # Errors
    /// The first error.
    pub fn eval_children<A: Actions<'s> + ?Sized>(
        self,
        actions: &mut A,
    ) -> Result<Vec<A::Value>, ActionError<A::Error>> {
        self.children().map(|child| child.eval(actions)).collect()
    }

    /// A handler's error, placed at this node.
    pub fn error<E>(self, error: impl Into<E>) -> ActionError<E> {
        ActionError::from(error.into()).placed(self)
    }

    /// Its text, read with [`str::parse`].
    ///
    /// # Errors
    /// One that quotes the text and gives the reason, placed at this node.
    #[inline]
    pub fn parse_text<T: FromStr<Err: Display>, E>(self) -> Result<T, ActionError<E>> {
        self.checked_text()?.parse().map_err(|reason| ActionError::unreadable(self, &reason))
    }

    /// Its text, which under `@bytes` may not be there to read.
    #[inline]
    pub(crate) fn checked_text<E>(self) -> Result<&'s str, ActionError<E>> {
        self.utf8()
            .ok_or_else(|| ActionError::own(self, "this is not UTF-8, so read it as bytes".into()))
    }

    /// [`Self::capture`], for a capture that the handler cannot do without.
    ///
    /// # Errors
    /// One that names the capture, placed at this node.
    #[inline]
    pub fn require<E>(self, name: &str) -> Result<Self, ActionError<E>> {
        let absent = || format!("`{}` has no capture `{name}`", self.name());
        self.capture(name).ok_or_else(|| ActionError::own(self, absent()))
    }
}

impl<'s> Tree<'s> {
    /// Evaluates the root, and passes its value through [`Actions::finalize`].
    ///
    /// # Errors
    /// As [`Node::eval`].
    #[inline]
    pub fn eval<A: Actions<'s> + ?Sized>(&self, actions: &mut A) -> Outcome<'s, A> {
        let value = self.root().eval(actions)?;
        actions.finalize(value).map_err(|error| error.placed(self.root()))
    }
}
