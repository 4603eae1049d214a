//! Prolog's terms, and the two traits that hand them to `ichor-backtrack`.

use std::cmp::Ordering;

use ichor_backtrack::{Shared, Structure, Var};
use ichor_toolkit::TermWalk;

use crate::atom::Atom;

pub type Bindings = ichor_backtrack::Bindings<Term>;

/// Each variant holds one whole word, so that a term travels in two registers.
#[derive(Clone)]
pub enum Term {
    Var(Var),
    Int(i64),
    Float(FloatBits),
    Atom(Atom),
    Compound(Shared<Compound>),
}

#[derive(Clone, Copy, PartialEq)]
pub struct FloatBits(u64);

impl FloatBits {
    pub fn value(self) -> f64 {
        f64::from_bits(self.0)
    }
}

pub struct Compound {
    pub name: Atom,
    arguments: Arguments,
}

/// A few arguments need no allocation of their own.
#[repr(usize)]
enum Arguments {
    Many(Box<[Term]>),
    One([Term; 1]),
    Two([Term; 2]),
    Three([Term; 3]),
}

impl Compound {
    #[inline]
    pub fn arguments(&self) -> &[Term] {
        match &self.arguments {
            Arguments::Many(all) => all,
            Arguments::One(all) => all,
            Arguments::Two(all) => all,
            Arguments::Three(all) => all,
        }
    }
}

impl Structure for Term {
    #[inline]
    fn child(&self, index: usize) -> Option<&Self> {
        self.arguments().get(index)
    }

    fn with_children(&self, children: Vec<Self>) -> Self {
        self.parts().map_or_else(|| self.clone(), |(name, _)| Self::new(name, children))
    }
}

impl ichor_backtrack::Term for Term {
    fn from_var(var: Var) -> Self {
        Self::Var(var)
    }

    #[inline]
    fn as_var(&self) -> Option<Var> {
        if let Self::Var(var) = self { Some(*var) } else { None }
    }

    #[inline]
    fn same_head(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a == b,
            (Self::Atom(a), Self::Atom(b)) => a == b,
            (Self::Compound(a), Self::Compound(b)) => a.name == b.name,
            _ => false,
        }
    }
}

impl Term {
    /// A compound term or, with no arguments, an atom.
    #[inline(always)]
    pub fn new(
        name: impl Into<Atom>,
        arguments: impl IntoIterator<Item = Term, IntoIter: ExactSizeIterator>,
    ) -> Self {
        let (name, mut all) = (name.into(), arguments.into_iter());
        let arity = all.len();
        let mut next = || all.next().expect("the iterator knows its length");
        let compound = |arguments| Self::Compound(Shared::new(Compound { name, arguments }));
        match arity {
            0 => Self::Atom(name),
            1 => compound(Arguments::One([next()])),
            2 => compound(Arguments::Two([next(), next()])),
            3 => compound(Arguments::Three([next(), next(), next()])),
            _ => compound(Arguments::Many(all.collect())),
        }
    }

    pub fn float(value: f64) -> Self {
        Self::Float(FloatBits(value.to_bits()))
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
    #[inline]
    pub fn parts(&self) -> Option<(Atom, &[Term])> {
        match self {
            Self::Atom(name) => Some((*name, &[])),
            Self::Compound(compound) => Some((compound.name, compound.arguments())),
            _ => None,
        }
    }

    #[inline]
    pub fn arguments(&self) -> &[Term] {
        if let Self::Compound(compound) = self { compound.arguments() } else { &[] }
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
            (Self::Float(a), Self::Float(b)) => a.value().total_cmp(&b.value()),
            (Self::Float(a), Self::Int(b)) => {
                a.value().total_cmp(&(*b as f64)).then(Ordering::Less)
            }
            (Self::Int(_), Self::Float(_)) => other.compare_head(self).reverse(),
            _ => key(self).cmp(&key(other)),
        }
    }
}
