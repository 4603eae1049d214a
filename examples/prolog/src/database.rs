//! The procedures, by name and arity.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::atom::Atom;
use crate::builtins::Builtin;
use crate::clause::Clause;
use crate::fault::{Fault, Result};
use crate::term::Term;

/// Copied when it changes under a running call, which so sees the clauses that it began with.
pub type Clauses = Rc<VecDeque<Rc<Clause>>>;

pub enum Procedure {
    Builtin(Builtin),
    Defined(Predicate),
}

#[derive(Default)]
pub struct Predicate {
    clauses: Clauses,
    /// How many of `clauses` are retracted. They stay until the next call, when the `retract` has
    /// most likely let go of the list, so that it need not be copied.
    pub retracted: usize,
    /// A program's own definition replaces the library's.
    is_library: bool,
}

impl Predicate {
    #[inline]
    pub fn clauses(&mut self) -> Clauses {
        if self.retracted > 0 {
            self.purge();
        }
        Rc::clone(&self.clauses)
    }

    fn purge(&mut self) {
        let clauses = Rc::make_mut(&mut self.clauses);
        while clauses.pop_front_if(|clause| clause.retracted.get()).is_some() {
            self.retracted = self.retracted.saturating_sub(1);
        }
        if std::mem::take(&mut self.retracted) > 0 {
            clauses.retain(|clause| !clause.retracted.get());
        }
    }

    pub fn clauses_mut(&mut self) -> &mut VecDeque<Rc<Clause>> {
        Rc::make_mut(&mut self.clauses)
    }
}

#[derive(Default)]
pub struct Database {
    /// For each atom, its procedures with their arities.
    by_name: Vec<Vec<(usize, Procedure)>>,
}

impl Database {
    #[inline]
    pub fn get(&mut self, name: Atom, arity: usize) -> Option<&mut Procedure> {
        let procedures = self.by_name.get_mut(name.index())?;
        procedures.iter_mut().find(|entry| entry.0 == arity).map(|entry| &mut entry.1)
    }

    pub fn insert(&mut self, name: Atom, arity: usize, procedure: Procedure) {
        self.by_name.resize_with(self.by_name.len().max(name.index() + 1), Vec::new);
        self.by_name[name.index()].push((arity, procedure));
    }

    /// The predicate, made if need be, for the program to change.
    pub fn declare(&mut self, name: Atom, arity: usize) -> Result<&mut Predicate> {
        if self.get(name, arity).is_none() {
            self.insert(name, arity, Procedure::Defined(Predicate::default()));
        }
        let Some(Procedure::Defined(predicate)) = self.get(name, arity) else {
            let culprit = Term::indicator(name, arity);
            return Err(Fault::permission("modify", "static_procedure", culprit));
        };
        if predicate.is_library {
            *predicate = Predicate::default();
        }
        Ok(predicate)
    }

    /// Marks all that is defined so far as the library.
    pub fn seal_library(&mut self) {
        for (_, procedure) in self.by_name.iter_mut().flatten() {
            if let Procedure::Defined(predicate) = procedure {
                predicate.is_library = true;
            }
        }
    }
}
