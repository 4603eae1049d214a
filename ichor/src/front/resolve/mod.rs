//! IR to model: resolves names, and decides captures, kinds and token ranks.
//!
//! [`symbols`] and [`placement`] report what the author got wrong. The steps after them take
//! every name to be defined and every construct to be in its place.

mod calls;
mod contents;
mod empty_tokens;
mod fixed_texts;
mod lexicon;
mod literals;
mod modes;
mod operands;
mod passing;
mod patterns;
mod placement;
mod remembered;
mod rules;
mod shapes;
mod soft_keywords;
pub(crate) mod spelling;
mod symbols;
mod tables;
#[cfg(test)]
mod tests;
mod undefined;
mod usage;

use crate::front::model::{Lexicon, Model};
use ichor_ir::{Code, Diagnostic, Grammar, Lexing, Span, Style};
use ichor_runtime::internal::plan::{TokenKind, Vocabulary};
use lexicon::TokenKinds;
pub(crate) use lexicon::token_without_lexer;
use symbols::Symbols;
use tables::Tables;

/// The most entries of a table with 16-bit ids. Later stages may use the ids above it.
const MOST_IDS: usize = 65_000;

/// Only the first of the problems that are found after names and placement are checked.
type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// Resolves `grammar`, the expansion of `written`. It gives a model unless it reports an error.
pub(crate) fn resolve(
    written: &Grammar,
    grammar: &Grammar,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Model> {
    // Counted, since the checks also move and remove what was reported earlier.
    let errors = |all: &[Diagnostic]| all.iter().filter(|it| it.is_error()).count();
    let earlier = errors(diagnostics);
    let has_errors = |all: &[Diagnostic]| errors(all) > earlier;
    // Names are checked as written, so also where a switch is off or a rule gets no arguments.
    let written_symbols = Symbols::new(written, diagnostics);
    let symbols = Symbols::new(grammar, &mut Vec::new());
    placement::check(&symbols, diagnostics);
    if has_errors(diagnostics) {
        return None;
    }
    let model = build(&symbols, diagnostics).map_err(|problem| diagnostics.push(*problem)).ok()?;
    if grammar.style == Style::Aether {
        usage::check(&written_symbols, diagnostics);
        empty_tokens::check(&written_symbols, diagnostics);
    }
    (!has_errors(diagnostics)).then_some(model)
}

fn build(symbols: &Symbols, diagnostics: &mut Vec<Diagnostic>) -> Result<Model> {
    let grammar = symbols.grammar;
    let mut tables = Tables::new(symbols)?;
    let mut kinds = TokenKinds::new();
    let (mut modes, mut start_mode) = (Vec::new(), symbols.mode(None));
    if let Lexing::Tokens { start, .. } = &grammar.lexing {
        let entrants = kinds.gather(&mut tables)?;
        modes = modes::arrange(symbols, &entrants)?;
        soft_keywords::split(&mut kinds, &modes, &mut tables, diagnostics)?;
        start_mode = symbols.mode(start.as_ref().map(|name| name.text.as_str()));
    }
    let (mut rules, root) = rules::lower(&mut tables, &kinds)?;
    let shapes = shapes::decide(&rules, &mut tables)?;
    calls::mark_nesting(&mut rules, root, &tables.callbacks);

    if token_without_lexer(grammar).is_some() {
        let message = "the grammar has no lexer: give it one, or call `parse_tokens`";
        kinds.infos[TokenKind::UNMATCHED.index()].error = Some(message.into());
    }
    let yacc = grammar.yacc.as_ref().map(|settings| kinds.yacc(settings, symbols));
    let schema = tables.schema(&rules, shapes);
    let vocabulary = Vocabulary {
        scannerless: grammar.lexing == Lexing::Scannerless,
        bytes: grammar.bytes.is_some(),
        has_trivia: symbols.tokens.values().any(|token| token.is_trivia),
        start_mode,
        kinds: kinds.infos.into(),
        callbacks: tables.callbacks.into(),
    };
    let lexicon = Lexicon {
        vocabulary,
        patterns: tables.patterns,
        modes,
        contextual: kinds.contextual,
        renames: kinds.renames,
    };
    let (style, engine, origins) = (grammar.style, grammar.engine, tables.origins);
    let antlr = grammar.antlr.clone();
    let mut model = Model { style, engine, root, rules, lexicon, schema, origins, yacc, antlr };
    calls::drop_idle_adjacency(&mut model);
    operands::bind(&mut model)?;
    remembered::mark_captures(&mut model)?;
    lexicon::require_captured_contextual(&model)?;
    passing::drop_overwritten_labels(&mut model);
    Ok(model)
}

/// Refuses a grammar that has more than `most` of `what`.
fn at_most(most: usize, count: usize, what: &str, span: Span) -> Result<()> {
    if count <= most {
        return Ok(());
    }
    let message = format!("the grammar has more than {most} {what}");
    Err(Diagnostic::error(Code::Limit, span, message, "split it into smaller grammars").into())
}
