//! Loads grammars in each notation as a user would, and runs them.

mod abnf;
mod antlr;
mod antlr_lists;
mod antlr_random;
mod bnf;
mod callbacks;
mod convert;
mod ebnf;
mod exceptions;
mod flex;
mod hostile;
mod pasted;
mod peg;
mod pest;
mod yacc;

use ichor::Grammar;
use ichor_runtime::Parser;

/// A grammar's files: each one's name and text. Those after the first are `--with` files.
struct Files<'a> {
    files: Vec<(&'a str, &'a str)>,
    root: Option<&'a str>,
}

fn file<'a>(name: &'a str, text: &'a str) -> Files<'a> {
    Files { files: vec![(name, text)], root: None }
}

impl<'a> Files<'a> {
    fn with(mut self, name: &'a str, text: &'a str) -> Self {
        self.files.push((name, text));
        self
    }

    fn root(self, root: &'a str) -> Self {
        Self { root: Some(root), ..self }
    }

    fn load(&self) -> Result<Grammar, ichor::Error> {
        let loader = self.root.into_iter().fold(Grammar::loader(), ichor::Loader::root);
        let loader =
            self.files[1..].iter().fold(loader, |it, (name, text)| it.with_text(name, text));
        loader.load_text(self.files[0].0, self.files[0].1)
    }

    #[track_caller]
    fn parser(&self) -> Parser {
        let parser = self.load().and_then(|grammar| grammar.compile());
        parser.unwrap_or_else(|error| panic!("{error}\n{:?}", self.files))
    }

    #[track_caller]
    fn aether(&self) -> String {
        self.load().unwrap().to_aether().unwrap_or_else(|error| panic!("{error}"))
    }

    /// Holds the grammar, and its conversion to Aether, to these verdicts.
    #[track_caller]
    fn decides(&self, accepted: &[&str], rejected: &[&str]) {
        self.decides_as_written(accepted, rejected);
        file("converted.aether", &self.aether()).decides_as_written(accepted, rejected);
    }

    #[track_caller]
    fn decides_as_written(&self, accepted: &[&str], rejected: &[&str]) {
        let parser = self.parser();
        for text in accepted {
            assert!(parser.parse(text).is_ok(), "rejected {text:?}: {:?}", self.files);
        }
        for text in rejected {
            assert!(parser.parse(text).is_err(), "accepted {text:?}: {:?}", self.files);
        }
    }

    #[track_caller]
    fn tree(&self, text: &str) -> String {
        self.parser().parse(text).unwrap_or_else(|error| panic!("{error}")).to_string()
    }

    /// Asserts that the grammar is refused, with each of `phrases` in the report.
    #[track_caller]
    fn refused(&self, phrases: &[&str]) {
        let Err(error) = self.load().and_then(|grammar| grammar.compile()) else {
            panic!("loaded: {:?}", self.files);
        };
        let report = error.to_string();
        for phrase in phrases {
            assert!(report.contains(phrase), "no {phrase:?} in:\n{report}");
        }
    }
}
