//! The options of every command that loads a grammar.

use crate::output;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ichor::{Engine, Grammar, Style};
use std::path::{Path, PathBuf};

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Grammar options")]
pub struct GrammarOptions {
    /// Start from this rule, in place of the grammar's root
    #[arg(long, value_name = "RULE")]
    root: Option<String>,
    /// Use this engine, in place of the grammar's
    #[arg(long, value_parser = one_of(Engine::ALL.map(Engine::name), Engine::from_name))]
    engine: Option<Engine>,
    /// Read the grammar in this notation, whatever its extension
    #[arg(long, value_name = "NOTATION")]
    #[arg(value_parser = one_of(Style::all().map(Style::name), Style::from_name))]
    style: Option<Style>,
    /// Take the rules or tokens that an imported grammar lacks from this file; may be repeated
    #[arg(long, value_name = "FILE")]
    pub with: Vec<PathBuf>,
    /// Let only these rules of an imported grammar make nodes, and its root
    #[arg(long, value_name = "RULE,…", value_delimiter = ',')]
    keep: Vec<String>,
    /// Match bytes and not characters, as `@bytes` does; inputs are then not decoded
    #[arg(long)]
    bytes: bool,
}

impl GrammarOptions {
    pub fn loader(&self) -> ichor::Loader {
        let mut loader =
            self.with.iter().fold(Grammar::loader().imports_anywhere(), ichor::Loader::with);
        loader = self.keep.iter().fold(loader, |loader, rule| loader.keep([rule.trim()]));
        loader = if self.bytes { loader.bytes() } else { loader };
        loader = self.root.iter().fold(loader, ichor::Loader::root);
        loader = self.engine.into_iter().fold(loader, ichor::Loader::engine);
        self.style.into_iter().fold(loader, ichor::Loader::style)
    }

    /// These options without `--keep`, if they have it.
    pub fn keeping_all(&self) -> Option<Self> {
        (!self.keep.is_empty()).then(|| Self { keep: Vec::new(), ..self.clone() })
    }

    /// Reads a grammar, with no check but of its syntax.
    pub fn load(&self, path: &Path) -> Result<Grammar, ichor::Error> {
        self.loader().load(path)
    }

    /// Refuses a call that has the grammar among its inputs, and an input in the grammar's place.
    pub fn refuse_swapped(&self, grammar: &Path, inputs: &[PathBuf]) -> anyhow::Result<()> {
        let is_grammar = |path: &Path| Style::from_file_name(&path.to_string_lossy()).is_some();
        match inputs.iter().find(|input| is_grammar(input)) {
            Some(input) if !is_grammar(grammar) && self.load(grammar).is_err() => anyhow::bail!(
                "{} is not a grammar: if {} is, it must come first",
                grammar.display(),
                input.display()
            ),
            _ => Ok(()),
        }
    }

    /// Reads and checks a grammar, and prints its warnings.
    pub fn load_checked(&self, path: &Path) -> Result<Grammar, ichor::Error> {
        let grammar = self.load(path)?;
        output::report(grammar.check()?.reports());
        Ok(grammar)
    }
}

/// Refuses to run on text a yacc grammar that was given no lexer.
pub fn require_lexer(grammar: &Grammar) -> anyhow::Result<()> {
    match ichor::workbench::token_without_lexer(grammar) {
        Some(name) => anyhow::bail!(
            "the token `{name}` has no definition, as the grammar has no lexer; \
             supply one with `--with tokens.aether`"
        ),
        None => Ok(()),
    }
}

fn one_of<T: Clone + Send + Sync + 'static>(
    names: impl IntoIterator<Item = &'static str>,
    from_name: fn(&str) -> Option<T>,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(move |name| from_name(&name).ok_or("unknown name"))
}
