//! Runs the lists of valid and invalid code of the large examples, on both backends.

use ichor::runtime::{Parser, Tree};
use ichor::{Engine, Grammar};

/// One grammar's generated parser, and the parsers on the VM that must agree with it.
pub struct Backends {
    generated: &'static Parser,
    vms: Vec<Parser>,
}

impl Backends {
    /// Loads the grammar at `path` for each of `engines`.
    pub fn new(generated: &'static Parser, path: &str, engines: &[Engine]) -> Self {
        let load = |&engine| Grammar::loader().engine(engine).load(path)?.compile();
        Self { generated, vms: engines.iter().map(load).map(Result::unwrap).collect() }
    }

    /// The tree, or where the error stands. Panics unless all the parsers give the same.
    pub fn parse<'s>(&self, source: &'s str) -> Result<Tree<'s>, usize> {
        let parse = |parser: &Parser| parser.parse(source).map_err(|it| it.span().range().start);
        let outcome = parse(self.generated);
        self.vms.iter().for_each(|vm| assert_eq!(parse(vm), outcome, "{source}"));
        outcome
    }

    /// Asserts that each of the [`cases`] parses, also as another system would save it.
    pub fn assert_valid(&self, list: &str) {
        for source in cases(list) {
            for saved in [source.replace('\n', "\r\n"), format!("\u{feff}{source}\n"), source] {
                assert!(self.parse(&saved).is_ok(), "{saved}");
            }
        }
    }

    /// Asserts that none of the [`cases`] parses.
    pub fn assert_invalid(&self, list: &str) {
        cases(list).for_each(|source| assert!(self.parse(&source).is_err(), "{source}"));
    }
}

/// One case on each line, with `¶` for a line break.
pub fn cases(list: &str) -> impl Iterator<Item = String> {
    list.lines().map(|line| line.replace('¶', "\n"))
}
