//! Prolog's terms, and the two traits that hand them to `ichor-backtrack`.

use std::cmp::Ordering;

use ichor_backtrack::{Shared, Structure, Var};
use ichor_toolkit::TermWalk;

use crate::atom::Atom;

pub type Bindings = ichor_backtrack::Bindings<Term>;

#[derive(Clone)]
pub enum Term {
    Var(Var),
    Int(i64),
    Float(f64),
    Atom(Atom),
    Compound(Atom, Shared<[Term]>),
}

impl Structure for Term {
    fn child(&self, index: usize) -> Option<&Self> {
        if let Self::Compound(_, arguments) = self { arguments.get(index) } else { None }
    }

    fn with_children(&self, children: Vec<Self>) -> Self {
        if let Self::Compound(name, _) = self { Self::new(*name, children) } else { self.clone() }
    }
}

impl ichor_backtrack::Term for Term {
    fn from_var(var: Var) -> Self {
        Self::Var(var)
    }

    fn as_var(&self) -> Option<Var> {
        if let Self::Var(var) = self { Some(*var) } else { None }
    }

    fn same_head(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.to_bits() == b.to_bits(),
            (Self::Atom(a), Self::Atom(b)) | (Self::Compound(a, _), Self::Compound(b, _)) => a == b,
            _ => false,
        }
    }
}

impl Term {
    /// A compound term or, with no arguments, an atom.
    pub fn new(name: impl Into<Atom>, arguments: impl Into<Shared<[Term]>>) -> Self {
        let (name, arguments) = (name.into(), arguments.into());
        if arguments.is_empty() { Self::Atom(name) } else { Self::Compound(name, arguments) }
    }

    pub fn atom(name: &str) -> Self {
        Self::Atom(name.into())
    }

    pub fn list(items: Vec<Self>) -> Self {
        Self::list_with_tail(items, Self::Atom(Atom::NIL))
    }

    pub fn list_with_tail(items: Vec<Self>, tail: Self) -> Self {
        items.into_iter().rfold(tail, |tail, item| Self::new(Atom::CONS, [item, tail]))
    }

    /// The list of the character codes of `text`.
    pub fn codes(text: &str) -> Self {
        Self::list(text.chars().map(|c| Self::Int(c as i64)).collect())
    }

    /// `Name/Arity`
    pub fn indicator(name: Atom, arity: usize) -> Self {
        Self::new("/", [Self::Atom(name), Self::Int(arity as i64)])
    }

    /// The name and arguments of an atom or a compound term.
    pub fn parts(&self) -> Option<(Atom, &[Term])> {
        match self {
            Self::Atom(name) => Some((*name, &[])),
            Self::Compound(name, arguments) => Some((*name, arguments)),
            _ => None,
        }
    }

    /// The operands of a chain `a op (b op c)`, and the last of them apart: for a list, its items
    /// and its tail. Like `compare`, it does not look through variables.
    pub fn chain(&self, operator: Atom) -> (Vec<&Term>, &Term) {
        let (mut items, mut rest) = (Vec::new(), self);
        while let Some((_, [item, tail])) = rest.parts().filter(|parts| parts.0 == operator) {
            items.push(item);
            rest = tail;
        }
        (items, rest)
    }

    /// The standard order: variables, numbers, atoms, then compound terms.
    pub fn compare(&self, other: &Self) -> Ordering {
        let mut orders = self.subterms().zip(other.subterms()).map(|(a, b)| a.compare_head(b));
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }

    fn compare_head(&self, other: &Self) -> Ordering {
        let key =
            |term: &Self| term.parts().map(|(name, arguments)| (arguments.len(), name.name()));
        match (self, other) {
            (Self::Var(a), Self::Var(b)) => a.cmp(b),
            (Self::Var(_), _) => Ordering::Less,
            (_, Self::Var(_)) => Ordering::Greater,
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Float(a), Self::Float(b)) => a.total_cmp(b),
            (Self::Float(a), Self::Int(b)) => a.total_cmp(&(*b as f64)).then(Ordering::Less),
            (Self::Int(_), Self::Float(_)) => other.compare_head(self).reverse(),
            _ => key(self).cmp(&key(other)),
        }
    }
}
