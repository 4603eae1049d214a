//! `ichor query`.

use crate::batch::{self, Outcome};
use crate::input;
use crate::load::GrammarOptions;
use crate::output::{self, Status};
use ichor_query::{Match, Query};
use ichor_runtime::internal::bytes::{QuotedBytes, escaped};
use ichor_runtime::{Options, Parser, Position, Quoted, Report, Span, Tree, visible};
use std::fmt::Write;
use std::path::{Path, PathBuf};

/// Search the trees of files, or of standard input, for a pattern
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ichor query lua.aether '(call method:(NAME \"close\")) @call' src/*.lua
  ichor query lua.aether lua.scm src/*.lua --format json

A file with syntax errors is searched all the same, and the exit status is then 1.")]
pub struct Args {
    /// The grammar file
    grammar: PathBuf,
    /// The query itself, or a file that holds it
    query: PathBuf,
    /// The files to search; `-` is standard input
    #[arg(value_name = "FILE", default_value = input::STANDARD)]
    files: Vec<PathBuf>,
    /// How to print what is found
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Search past at most this many syntax errors in each input
    #[arg(long, value_name = "COUNT", default_value_t = 10_000)]
    max_errors: u32,
    #[command(flatten)]
    options: GrammarOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// A line for each capture, with its place and its text
    Text,
    /// A JSON object for each match, on a line
    Json,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let grammar = args.options.load(&args.grammar)?;
    let parser = grammar.compile()?;
    crate::load::require_lexer(&grammar)?;
    let written = args.query.to_string_lossy();
    // A path has none of what every pattern but `_` begins with.
    let (name, text) =
        match !args.query.exists() && (written.contains(['(', '[', '"', '@']) || written == "_") {
            true => ("<query>".into(), written.into_owned()),
            false => (input::name(&args.query), input::read(&args.query)?),
        };
    let query = match Query::new(&parser, &text) {
        Ok(query) => query,
        Err(error) => {
            let help = "the query fits the grammar without `--keep`: \
                        add the rules that it names, or whose alternatives it names";
            let help = fits_without_keep(args, &text).then_some(help);
            output::report([help.into_iter().fold(error.report().path(name), Report::help)]);
            return Ok(Status::Trouble);
        }
    };
    let work = |path: &Path| search(&parser, &query, path, args);
    Ok(batch::print_each(&args.files, work)?.0)
}

fn fits_without_keep(args: &Args, query: &str) -> bool {
    let grammar = args.options.keeping_all().and_then(|options| options.load(&args.grammar).ok());
    let parser = grammar.and_then(|grammar| grammar.compile().ok());
    parser.is_some_and(|parser| Query::new(&parser, query).is_ok())
}

fn search(parser: &Parser, query: &Query, path: &Path, args: &Args) -> Outcome {
    let source = match input::Contents::read(parser, path) {
        Ok(source) => source,
        Err(error) => {
            return Outcome {
                status: Status::Trouble,
                reports: error.reports(),
                ..Outcome::default()
            };
        }
    };
    let mut setup = parser.setup().options(Options::new().with_max_errors(args.max_errors));
    let (name, recovered, format) =
        (input::name(path), source.parse_recovering(&mut setup), args.format);
    let mut outcome = Outcome::default();
    if let Some(error) = recovered.errors.first() {
        (outcome.status, outcome.reports) =
            (Status::after(error), vec![error.report().path(&name)]);
    }
    if recovered.is_truncated {
        let more = Report::remark(format!("{name} has more errors, so the rest is not searched"));
        outcome.reports.push(more.help("`--max-errors` goes on for longer"));
    } else if !recovered.errors.is_empty() {
        outcome.reports.extend(output::skipped_lines(&name, &recovered.tree, "are not searched"));
    }
    let (tree, mut lines, mut printed) = (&recovered.tree, Vec::new(), String::new());
    let name_shown =
        if format == Format::Json { Quoted(&name).to_string() } else { visible(&name) };
    let searched = query.for_each(tree.root(), 0..usize::MAX, |found| {
        let start = printed.len();
        match format {
            Format::Text => write_text(&mut printed, &name_shown, tree, found),
            Format::Json => write_json(&mut printed, &name_shown, tree, found),
        }
        lines.push((found.captures[0].element.span().start, start..printed.len()));
    });
    if let Err(error) = searched {
        outcome.reports.push(error.report().path(&name));
        return Outcome { status: Status::Trouble, ..outcome };
    }
    lines.sort_by_key(|(offset, _)| *offset);
    Outcome { printed: lines.into_iter().map(|(_, range)| &printed[range]).collect(), ..outcome }
}

fn write_text(out: &mut String, path: &str, tree: &Tree, found: &Match) {
    /// A longer text is cut, so that the output does not grow with the square of the nesting.
    const LONGEST: usize = 200;
    for capture in found.captures.iter().filter(|capture| !capture.name.starts_with('_')) {
        let (text, place) = (capture.element.bytes(), tree.position(capture.element.span().start));
        let shown = cut(text, LONGEST);
        let rest = if shown.len() < text.len() { "..." } else { "" };
        let _ = writeln!(out, "{path}:{place}: @{} {}{rest}", capture.name, QuotedBytes(shown));
    }
}

/// At most `length` bytes from the start of `text`, without half a character at the end.
fn cut(text: &[u8], length: usize) -> &[u8] {
    let continues_character = |at: usize| text.get(at).is_some_and(|byte| byte & 0xc0 == 0x80);
    let end = (length.saturating_sub(3)..=length).rfind(|&at| !continues_character(at));
    &text[..end.unwrap_or(length).min(text.len())]
}

fn write_json(out: &mut String, path: &str, tree: &Tree, found: &Match) {
    let _ = write!(out, r#"{{"path":{path},"pattern":{},"captures":["#, found.pattern);
    for (index, capture) in found.captures.iter().enumerate() {
        let (comma, element) = (if index > 0 { "," } else { "" }, capture.element);
        let (name, kind, text) = (
            Quoted(capture.name),
            Quoted(element.name()),
            Quoted(&escaped(element.bytes())).to_string(),
        );
        let (Span { start, end }, Position { line, column }) =
            (element.span(), tree.position(element.span().start));
        let _ = write!(
            out,
            r#"{comma}{{"name":{name},"kind":{kind},"start":{start},"end":{end},"line":{line},"column":{column},"text":{text}}}"#
        );
    }
    out.push_str("]}\n");
}
