//! Predicates that write terms, or turn atoms into characters and back.

use std::io::ErrorKind;

use super::Table;
use crate::atom::Atom;
use crate::fault::{Fault, Result};
use crate::machine::{Exception, Goal, Machine};
use crate::term::Term;
use crate::write::{Style, written};

pub const TABLE: Table = &[
    ("write", 1, |m, a| write(m, &a[0], Style::Plain)),
    ("writeq", 1, |m, a| write(m, &a[0], Style::Quoted)),
    ("write_canonical", 1, |m, a| write(m, &a[0], Style::Canonical)),
    ("atom_codes", 2, atom_codes),
];

fn write(machine: &mut Machine, term: &Term, style: Style) -> Result<Goal> {
    let text = written(&machine.bindings.substitute(term)?, &machine.operators, style);
    match machine.output.write_all(text.as_bytes()) {
        Ok(()) => Ok(Goal::succeed()),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(Goal::raise(Exception::Halt(0))),
        Err(error) => Err(Fault(Term::new("io_error", [Term::atom(&error.to_string())]))),
    }
}

fn atom_codes(machine: &mut Machine, arguments: &[Term]) -> Result<Goal> {
    match machine.resolve(&arguments[0]) {
        Term::Var(_) => {
            let character = |code: &Term| {
                char::from_u32(machine.integer(code, "character_code")?)
                    .ok_or_else(|| Fault::domain("character_code", code))
            };
            let text: Result<String> =
                machine.items(&arguments[1])?.iter().map(character).collect();
            machine.unify(&arguments[0], &Term::Atom(Atom::from(&*text?)))
        }
        compound @ Term::Compound(..) => Err(Fault::of_type("atomic", compound)),
        atomic => {
            let codes = Term::codes(&written(atomic, &machine.operators, Style::Plain));
            machine.unify(&arguments[1], &codes)
        }
    }
}
