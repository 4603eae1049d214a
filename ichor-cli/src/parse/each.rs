//! `ichor parse --each`: prints the items of an input as it comes.

use super::{Args, Format, hints, json};
use crate::input;
use crate::output::{self, Status};

use ichor::Grammar;
use ichor_runtime::internal::tree::plan_of;
use ichor_runtime::{ErrorKind, Item, Parser, Report, Stream, StreamError, SyntaxError};
use std::fmt::Write;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

const CHUNK_BYTES: usize = 1 << 20;
/// How much of an input's start is kept for advice: more than any of its trials reads.
const EVIDENCE_BYTES: usize = 1 << 16;

/// What is kept of a stream for advice to the grammar's author, which parses an input's start again.
#[derive(Default)]
struct Evidence {
    start: Vec<u8>,
    first_error: Option<SyntaxError>,
}

impl Evidence {
    fn add(&mut self, chunk: &[u8]) {
        self.start.extend(chunk.iter().take(EVIDENCE_BYTES - self.start.len()));
    }

    fn text(&self) -> &str {
        self.start.utf8_chunks().next().map_or("", |chunk| chunk.valid())
    }
}

pub fn run(args: &Args, grammar: &Grammar, parser: &Parser, rule: &str) -> anyhow::Result<Status> {
    let (setup, mut status) = (parser.setup().options(args.limits()), Status::Success);
    for path in &args.files {
        let mut evidence = Evidence::default();
        let outcome = print_items(args, grammar, parser, setup.stream(rule)?, path, &mut evidence);
        if let Some(error) = evidence.first_error.as_ref().filter(|_| args.advises_on_order()) {
            output::report(hints::ordered_choice(grammar, error, evidence.text()));
        }
        match outcome.as_ref().map_err(|error| error.downcast_ref::<ichor::Error>()) {
            Err(None) => return outcome,
            Err(Some(error)) if args.format == Format::Json => {
                output::print(&args.failure(
                    &input::name(path),
                    || vec![json::Problem::unreadable(error)],
                    false,
                ))?;
            }
            _ => {}
        }
        status = status.max(Status::of(outcome));
        if output::is_closed() {
            break;
        }
    }
    Ok(status)
}

fn print_items(
    args: &Args,
    grammar: &Grammar,
    parser: &Parser,
    mut stream: Stream,
    path: &Path,
    evidence: &mut Evidence,
) -> anyhow::Result<Status> {
    let name = input::name(path);
    let unreadable = |source| ichor::Error::Read { path: (&*name).into(), source };
    let reader: Box<dyn Read> = match path == input::STANDARD {
        true => Box::new(io::stdin().lock()),
        false => Box::new(File::open(path).map_err(unreadable)?),
    };
    let mut reader = BufReader::with_capacity(CHUNK_BYTES, reader);
    if !plan_of(parser).vocabulary.bytes {
        let read = skip_mark(&mut reader).map_err(unreadable)?;
        stream.feed(read);
        evidence.add(read);
    }
    let (mut printed, mut status, mut errors) = (String::new(), Status::Success, 0);
    loop {
        let chunk = reader.fill_buf().map_err(unreadable)?;
        let length = chunk.len();
        if length == 0 {
            stream.finish()
        } else {
            stream.feed(chunk)
        }
        evidence.add(chunk);
        reader.consume(length);
        while let Some(item) = stream.next_item() {
            let (offset, error) = match item {
                Ok(item) => {
                    write_item(args, &name, item, &mut printed)?;
                    continue;
                }
                Err(StreamError::Syntax { offset, error }) => (offset, error),
                Err(other) => return Err(other.into()),
            };
            if errors == args.max_errors.max(1) {
                output::print(&printed)?;
                let more =
                    Report::remark(format!("{name} has more errors, so the rest is not read"));
                output::report([more.help("`--max-errors` goes on for longer")]);
                return Ok(status);
            }
            if args.format == Format::Json {
                let problems = &[json::Problem::syntax_at(offset, &error)];
                writeln!(
                    printed,
                    "{}",
                    json::Line { path: &name, tree: None, problems, is_truncated: false }
                )?;
            }
            output::print(&std::mem::take(&mut printed))?;
            let report = hints::report(grammar, &error, evidence.text()).path(&*name);
            let is_long = error.message().contains("longer than");
            output::report([match error.kind() {
                ErrorKind::Limit if is_long => report.help("`--max-item` raises the limit"),
                _ => report,
            }]);
            (status, errors) = (status.max(Status::after(&error)), errors + 1);
            evidence.first_error.get_or_insert(error);
        }
        output::print(&printed)?;
        printed.clear();
        if length == 0 || stream.has_ended() || output::is_closed() {
            return Ok(status);
        }
    }
}

/// Drops a byte-order mark, so that offsets are those of a whole parse. Gives what only began as one.
fn skip_mark(reader: &mut impl BufRead) -> io::Result<&'static [u8]> {
    let mark = "\u{feff}".as_bytes();
    for (count, byte) in mark.iter().enumerate() {
        if reader.fill_buf()?.first() != Some(byte) {
            return Ok(&mark[..count]);
        }
        reader.consume(1);
    }
    Ok(&[])
}

fn write_item(args: &Args, path: &str, item: Item, printed: &mut String) -> std::fmt::Result {
    match args.format {
        _ if args.quiet => Ok(()),
        Format::Tree => writeln!(printed, "{item:#}"),
        Format::Sexp => writeln!(printed, "{item}"),
        Format::Json => {
            let shift = item.range_of(item.node()).start - u64::from(item.node().span().start);
            let tree = Some((item.node(), shift));
            writeln!(printed, "{}", json::Line { path, tree, problems: &[], is_truncated: false })
        }
    }
}
