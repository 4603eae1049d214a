//! Interned names.

use std::cell::RefCell;
use std::collections::HashMap;

/// A name, which compares as a number does. Its text lives as long as the program.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Atom(usize);

/// The atoms that the code below matches on. Their constants follow this order.
const KNOWN: [&str; 10] = ["[]", "[|]", "{}", ",", ";", "->", ":-", "!", "true", "-"];

struct Table {
    names: Vec<&'static str>,
    atoms: HashMap<&'static str, Atom>,
}

thread_local! {
    static TABLE: RefCell<Table> = RefCell::new(Table {
        names: KNOWN.to_vec(),
        atoms: KNOWN.into_iter().zip((0..).map(Atom)).collect(),
    });
}

impl Atom {
    pub const NIL: Self = Self(0);
    pub const CONS: Self = Self(1);
    pub const BRACES: Self = Self(2);
    pub const COMMA: Self = Self(3);
    pub const OR: Self = Self(4);
    pub const IF: Self = Self(5);
    pub const NECK: Self = Self(6);
    pub const CUT: Self = Self(7);
    pub const TRUE: Self = Self(8);
    pub const MINUS: Self = Self(9);

    pub fn name(self) -> &'static str {
        TABLE.with_borrow(|table| table.names[self.index()])
    }

    pub fn index(self) -> usize {
        self.0
    }
}

impl From<&str> for Atom {
    fn from(name: &str) -> Self {
        TABLE.with_borrow_mut(|table| {
            table.atoms.get(name).copied().unwrap_or_else(|| {
                let (atom, name) = (Self(table.names.len()), &*name.to_owned().leak());
                table.names.push(name);
                table.atoms.insert(name, atom);
                atom
            })
        })
    }
}
