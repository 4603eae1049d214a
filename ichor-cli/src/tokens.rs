//! `ichor tokens`.

use crate::input;
use crate::load::GrammarOptions;
use crate::output::{self, Status};
use ichor::Grammar;
use ichor_runtime::internal::all_tokens;
use ichor_runtime::internal::bytes::QuotedBytes;
use ichor_runtime::{LineIndex, Report, visible};
use std::fmt::Write;
use std::path::{Path, PathBuf};

/// List a grammar's tokens in tie-break order, or a file's tokens with their spans
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ichor tokens calculator.aether
  echo '2 + 3' | ichor tokens calculator.aether -")]
pub struct Args {
    /// The grammar file
    grammar: PathBuf,
    /// The file to cut into tokens; `-` is standard input
    file: Option<PathBuf>,
    #[command(flatten)]
    options: GrammarOptions,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let grammar = args.options.load(&args.grammar)?;
    grammar.check()?;
    if grammar.ir().lexing == ichor::ir::Lexing::Scannerless {
        if let Some(path) = args.file.as_ref().filter(|path| *path != input::STANDARD) {
            input::Contents::read(&grammar.compile()?, path)?;
        }
        output::report([Report::remark("this grammar has no lexer: its rules match characters")]);
        return Ok(Status::Success);
    }
    match &args.file {
        Some(path) => of_file(&grammar, path),
        None => of_grammar(&grammar),
    }
}

fn of_grammar(grammar: &Grammar) -> anyhow::Result<Status> {
    let tokens = ichor::workbench::tokens(grammar)?;
    let width = tokens.iter().map(|token| token.name.chars().count()).max().unwrap_or(0).min(40);
    let mut out = String::new();
    for mode in tokens.chunk_by(|a, b| a.mode == b.mode) {
        if mode[0].mode.starts_with('@') {
            writeln!(out, "{}", mode[0].mode)?;
        } else if mode.len() < tokens.len() {
            writeln!(out, "mode {}", visible(&mode[0].mode))?;
        }
        for (rank, token) in (1..).zip(mode) {
            let (name, pattern) = (visible(&token.name), visible(&token.pattern));
            let remark = match token {
                _ if token.is_error => "  (an error)",
                _ if token.is_continued => "  (begins the next token)",
                _ => skipped(token.is_trivia),
            };
            writeln!(out, "{rank:3}  {name:width$}  {pattern}{remark}")?;
        }
    }
    output::print(&out)?;
    Ok(Status::Success)
}

fn of_file(grammar: &Grammar, path: &Path) -> anyhow::Result<Status> {
    let parser = grammar.compile()?;
    let contents = input::Contents::read(&parser, path)?;
    let mut tokens = Vec::new();
    let outcome = all_tokens(&parser, contents.bytes())
        .and_then(|mut all| all.try_for_each(|token| token.map(|token| tokens.push(token))));
    let source = match &contents {
        input::Contents::Text(text) => text.clone(),
        // Columns count bytes.
        input::Contents::Bytes(bytes) => {
            bytes.iter().map(|&byte| char::from(byte.min(0x7f))).collect()
        }
    };
    let (lines, mut out) = (LineIndex::new(&source), String::new());
    for token in tokens {
        let position = lines.position(&source, token.span.start).to_string();
        let (range, kind) = (format!("{:?}", token.span.range()), visible(token.kind));
        let (text, skipped) = (QuotedBytes(token.bytes), skipped(token.is_trivia));
        writeln!(out, "{position:7} {range:10} {kind:12} {text}{skipped}")?;
    }
    output::print(&out)?;
    let Err(error) = outcome else { return Ok(Status::Success) };
    output::report([error.report().path(input::name(path))]);
    Ok(Status::after(&error))
}

fn skipped(is_trivia: bool) -> &'static str {
    if is_trivia { "  (skipped)" } else { "" }
}
