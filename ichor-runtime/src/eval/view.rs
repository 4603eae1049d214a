//! What generated typed views are made of.

use crate::plan::{KindId, NameId};
use crate::{ActionError, Actions, Children, Outcome, Tree};
use alloc::format;
use alloc::string::String;
use core::fmt;
use core::marker::PhantomData;

pub use crate::Node;

/// A typed wrapper around a [`Node`] of one grammar. Generated modules hold them in `views`.
///
/// [`Tree::view`] and [`Node::view`] give one. A recovered tree has every capture that views promise:
/// a token that recovery supplied is there, empty, and [has errors](Node::has_errors).
pub trait View<'t, 's>: Copy {
    /// The fingerprint of its grammar, if it has one.
    #[doc(hidden)]
    const GRAMMAR: Option<u64>;

    /// The view of a node that is known to be of that grammar.
    #[doc(hidden)]
    fn wrap(node: Node<'t, 's>) -> Option<Self>;

    /// The node that it wraps.
    fn node(self) -> Node<'t, 's>;
}

impl<'t, 's> View<'t, 's> for Node<'t, 's> {
    const GRAMMAR: Option<u64> = None;

    #[inline]
    fn wrap(node: Self) -> Option<Self> {
        Some(node)
    }

    #[inline]
    fn node(self) -> Self {
        self
    }
}

impl<'t, 's> Node<'t, 's> {
    /// The node as a typed view, whichever backend made the tree.
    ///
    /// # Errors
    /// If the node is of another grammar or another kind.
    #[inline]
    pub fn view<V: View<'t, 's>>(self) -> Result<V, ViewError> {
        let fits = V::GRAMMAR.is_none_or(|own| own == self.tree.plan.schema.fingerprint);
        let view = if fits { V::wrap(self) } else { None };
        view.ok_or_else(|| ViewError::new(self, fits, core::any::type_name::<V>()))
    }
}

impl<'s> Tree<'s> {
    /// The root as a typed view.
    ///
    /// # Errors
    /// As [`Node::view`].
    #[inline]
    pub fn view<'t, V: View<'t, 's>>(&'t self) -> Result<V, ViewError> {
        self.root().view()
    }
}

/// A node does not fit the typed view that was asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ViewError(String);

impl ViewError {
    #[cold]
    fn new(node: Node, same_grammar: bool, view: &str) -> Self {
        let (name, grammar) = (node.name(), node.tree.grammar_name());
        let view = view.split('<').next().unwrap_or(view);
        Self(match same_grammar {
            false => format!("`{view}` was not generated from this tree's grammar, `{grammar}`"),
            true if node.is_error() => format!("the text did not parse, so it is no `{view}`"),
            true => format!("`{view}` is no view of a `{name}` node"),
        })
    }
}

impl fmt::Display for ViewError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for ViewError {}

/// The views of a list of captures, in source order.
#[derive(Clone, Debug)]
pub struct List<'t, 's, V>(Children<'t, 's>, NameId, PhantomData<fn() -> V>);

impl<'t, 's, V: View<'t, 's>> Iterator for List<'t, 's, V> {
    type Item = V;

    #[inline(always)]
    fn next(&mut self) -> Option<V> {
        loop {
            let child = self.0.next()?;
            if is_named(child, self.1)
                && let Some(view) = V::wrap(child)
            {
                return Some(view);
            }
        }
    }
}

/// An enum view inside itself, as in `factor := NUMBER | "-" factor`. [`Nested::get`] opens it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nested<'t, 's, V>(Node<'t, 's>, PhantomData<fn() -> V>);

impl<'t, 's, V: View<'t, 's>> Nested<'t, 's, V> {
    /// The view.
    #[inline]
    pub fn get(self) -> V {
        V::wrap(self.0).expect(BROKEN_PROMISE)
    }
}

impl<'t, 's, V: View<'t, 's>> View<'t, 's> for Nested<'t, 's, V> {
    const GRAMMAR: Option<u64> = V::GRAMMAR;

    #[inline]
    fn wrap(node: Node<'t, 's>) -> Option<Self> {
        Some(Self(node, PhantomData))
    }

    #[inline]
    fn node(self) -> Node<'t, 's> {
        self.0
    }
}

const BROKEN_PROMISE: &str = "a callback built a node that contradicts its rule";

/// The index of a node's kind.
#[inline]
pub fn kind(node: Node) -> u16 {
    node.kind().0
}

/// Stands for the name of a node's captures where it has only one, which then need not be looked up.
pub const ONLY: u16 = NameId::NONE.0;

#[inline(always)]
fn is_named(child: Node, name: NameId) -> bool {
    if name.0 == ONLY {
        child.kind().index() >= KindId::RESERVED
    } else {
        child.capture_id() == name
    }
}

/// The captures of one name.
#[inline]
pub fn list<'t, 's, V>(node: Node<'t, 's>, name: u16) -> List<'t, 's, V> {
    List(node.children(), NameId(name), PhantomData)
}

/// The capture of one name, if it is there.
#[inline]
pub fn optional<'t, 's, V: View<'t, 's>>(node: Node<'t, 's>, name: u16) -> Option<V> {
    list(node, name).next()
}

/// The capture of one name that every such node has.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn one<'t, 's, V: View<'t, 's>>(node: Node<'t, 's>, name: u16) -> V {
    // Most are the first or the last, which take no search.
    let (first, name) = (Node { index: node.link(), ..node }, NameId(name));
    let child = match node.has_children().then_some(first) {
        Some(first) if is_named(first, name) => first,
        Some(_) if is_named(node.last_child(), name) => node.last_child(),
        _ => search(node, name),
    };
    V::wrap(child).expect(BROKEN_PROMISE)
}

/// [`one`] where a callback builds nodes after that capture, and may give them the same name.
pub fn first<'t, 's, V: View<'t, 's>>(node: Node<'t, 's>, name: u16) -> V {
    optional(node, name).expect(BROKEN_PROMISE)
}

/// [`first`] where the callback's nodes come before the capture.
pub fn last<'t, 's, V: View<'t, 's>>(node: Node<'t, 's>, name: u16) -> V {
    list(node, name).last().expect(BROKEN_PROMISE)
}

#[inline(never)]
fn search<'t, 's>(node: Node<'t, 's>, name: NameId) -> Node<'t, 's> {
    optional(node, name.0).expect(BROKEN_PROMISE)
}

/// [`Node::eval`] of a view, whose handler is known.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn eval<'s, A: Actions<'s>>(
    node: Node<'_, 's>,
    mut actions: A,
    handler: impl FnOnce(A) -> Outcome<'s, A>,
) -> Outcome<'s, A> {
    if node.is_plain_to_eval() {
        node.place(handler(actions))
    } else {
        node.eval_carefully(&mut actions)
    }
}

/// The sole capture of a choice of single captures, and the index of its name.
#[inline]
pub fn choice<'t, 's>(node: Node<'t, 's>) -> Option<(u16, Node<'t, 's>)> {
    let child = node.children().find(|child| !child.is_error() && !child.is_missing())?;
    Some((child.capture_id().0, child))
}

/// The node of the choice whose sole capture this is.
#[inline]
pub fn chooser<'t, 's>(capture: impl View<'t, 's>) -> Node<'t, 's> {
    capture.node().parent().unwrap_or(capture.node())
}

/// Calls a typed handler with the view that it takes.
#[inline]
pub fn dispatch<'t, 's, A, V: View<'t, 's>, T, E>(
    actions: &mut A,
    node: Node<'t, 's>,
    handler: impl FnOnce(&mut A, V) -> Result<T, ActionError<E>>,
) -> Result<T, ActionError<E>> {
    match V::wrap(node) {
        Some(view) => handler(actions, view),
        None => Err(ActionError::own(node, BROKEN_PROMISE.into())),
    }
}

/// The index of a node's kind, for typed actions of the grammar with this fingerprint.
#[inline]
pub fn checked_kind<E>(node: Node, grammar: u64) -> Result<u16, ActionError<E>> {
    match node.tree.plan.schema.fingerprint == grammar {
        true => Ok(kind(node)),
        false => Err(ActionError::own(node, ViewError::new(node, false, "TypedActions").0)),
    }
}

/// Gives generated views what they all have. Each comes with its handler, or `typed` for none.
#[doc(hidden)]
#[macro_export]
macro_rules! view_methods {
    (@typed $view:ident $actions:ident) => {
        $view.node().eval(&mut $actions.typed())
    };
    (@$handler:ident $view:ident $actions:ident) => {
        $crate::internal::view::eval($view.node(), $actions.typed(), |typed| T::$handler(typed.0, $view))
    };
    ($($name:ident $handler:ident)*) => {$(
        impl<'t, 's> $name<'t, 's> {
            /// The plain node.
            #[inline]
            pub fn node(self) -> $crate::Node<'t, 's> {
                $crate::View::node(self)
            }

            /// Its text.
            #[inline]
            pub fn text(self) -> &'s str {
                self.node().text()
            }

            /// Where its text stands.
            #[inline]
            pub fn span(self) -> $crate::Span {
                self.node().span()
            }

            /// Evaluates it with its handler.
            ///
            /// # Errors
            /// Those of the handler.
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn eval<T: super::TypedActions<'s>>(
                self,
                actions: &mut T,
            ) -> ::core::result::Result<T::Value, $crate::ActionError<T::Error>> {
                $crate::view_methods!(@$handler self actions)
            }
        }
    )*};
}
