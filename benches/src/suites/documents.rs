//! Edits to a `Document`, beside tree-sitter on the same edits.

use super::json::json_peg;
use super::lua::lua_peg;
use crate::support::{json_inputs, lua_program};
use anyhow::{Result, ensure};
use harness::{Bench, Input, Race};
use ichor_runtime::{Document, Parser};
use peers::tree_sitter::{self, InputEdit, Point};
use std::ops::Range;
use std::time::Instant;

const SMALL: usize = 200_000;
const LARGE: usize = 10_000_000;

#[derive(Clone, Copy)]
struct Language<'a> {
    parser: &'a Parser,
    sitter: fn() -> tree_sitter::Parser,
    /// A kind of token that stays valid with a letter after its first character.
    word: &'a str,
    /// Whether `statement` can stand before a node with this name.
    takes_statement: fn(&str) -> bool,
    statement: &'a str,
    /// What changes the meaning of all that follows.
    opener: &'a str,
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let lua = Language {
        parser: &lua_peg::PARSER,
        sitter: peers::lua::tree_sitter,
        word: "NAME",
        takes_statement: |name| name == "local",
        statement: "if count > limit then report(\"over\", count) end\n",
        opener: "--[=====[",
    };
    let json = Language {
        parser: &json_peg::PARSER,
        sitter: peers::json::tree_sitter::parser,
        word: "STRING",
        takes_statement: |name| name == "member",
        statement: "\"added\": [1, {\"deep\": true}],\n",
        opener: "\"",
    };
    let twitter = json_inputs(bench)?.swap_remove(0).texts.swap_remove(0);
    let tree = json_peg::parse(&twitter)?;
    let values = tree.root().descendants().filter(|it| it.name() == "object" && it != &tree.root());
    let values = Vec::from_iter(values.map(|it| it.text()).filter(|it| it.len() > 2000));
    ensure!(!values.is_empty(), "the JSON has no large object to repeat");
    for bytes in [SMALL, LARGE] {
        measure(bench, &lua, &lua_program(bench, bytes)?)?;
        let mut length = 0;
        let enough = values.iter().cycle().take_while(|it| {
            length += it.len();
            length < bytes
        });
        let text = format!("[{}]", Vec::from_iter(enough.copied()).join(",\n"));
        measure(bench, &json, &Input::new("JSON", text))?;
        #[cfg(feature = "python")]
        python(bench, bytes)?;
    }
    Ok(())
}

#[cfg(feature = "python")]
fn python(bench: &mut Bench, bytes: usize) -> Result<()> {
    let language = Language {
        parser: &super::python::python_tuned::PARSER,
        sitter: peers::python::tree_sitter,
        word: "NAME",
        takes_statement: |name| name == "assign",
        statement: "report(\"over\", count + limit[0]); ",
        opener: "'''",
    };
    let files = crate::support::python_inputs(bench)?.swap_remove(0).texts;
    let fits = |text: &&String| {
        text.len() < bytes / 10 && text.ends_with('\n') && language.parser.recognize(text).is_ok()
    };
    let mut program = String::new();
    for text in files.iter().filter(fits).cycle() {
        if program.len() >= bytes {
            break;
        }
        program += text.trim_start_matches('\u{feff}');
    }
    measure(bench, &language, &Input::new("Python", program))
}

/// An edit, and whether it is one of those that are timed.
struct Edit<'a> {
    range: Range<usize>,
    text: &'a str,
    is_timed: bool,
}

impl<'a> Edit<'a> {
    /// The keys that type `text` at `start`, and the edit that takes it out again.
    fn typing(start: usize, text: &'a str) -> impl Iterator<Item = Self> {
        let key = move |index| Self {
            range: start + index..start + index,
            text: &text[index..=index],
            is_timed: true,
        };
        (0..text.len()).map(key).chain([Self {
            range: start..start + text.len(),
            text: "",
            is_timed: false,
        }])
    }
}

/// The seconds of each timed edit. They include moving the text, and finding the ranges that changed.
fn with_ichor(document: &mut Document, edits: &[Edit]) -> Vec<f64> {
    let time = |edit: &Edit| {
        assert!(edit.is_timed || document.errors().is_empty(), "what was typed does not fit");
        let start = Instant::now();
        document.edit(edit.range.clone(), edit.text).expect("a range of the text");
        edit.is_timed.then(|| start.elapsed().as_secs_f64())
    };
    edits.iter().filter_map(time).collect()
}

/// tree-sitter's time for the edits, without the text and the ranges.
///
/// It has a pass of its own. Between Ichor's edits, the millions of blocks that it frees would make
/// the allocator's next calls take milliseconds, whoever makes them.
fn with_tree_sitter(language: &Language, text: &str, edits: &[Edit]) -> Vec<f64> {
    let point = |text: &str, offset: usize| {
        let before = &text[..offset];
        let line = before.rfind('\n').map_or(0, |at| at + 1);
        Point::new(before.bytes().filter(|&byte| byte == b'\n').count(), offset - line)
    };
    let (mut parser, mut text) = ((language.sitter)(), text.to_owned());
    let mut tree = parser.parse(&text, None).expect("a language");
    let time = |edit: &Edit| {
        let Range { start: start_byte, end: old_end_byte } = edit.range;
        let [start_position, old_end_position] =
            [start_byte, old_end_byte].map(|it| point(&text, it));
        text.replace_range(edit.range.clone(), edit.text);
        let new_end_byte = start_byte + edit.text.len();
        let new_end_position = point(&text, new_end_byte);
        let start = Instant::now();
        tree.edit(&InputEdit {
            start_byte,
            old_end_byte,
            new_end_byte,
            start_position,
            old_end_position,
            new_end_position,
        });
        let new = parser.parse(&text, Some(&tree)).expect("a language");
        let seconds = start.elapsed().as_secs_f64();
        tree = new;
        edit.is_timed.then_some(seconds)
    };
    edits.iter().filter_map(time).collect()
}

/// The median of some seconds, in milliseconds.
fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2] * 1e3
}

/// The heap that a document holds after so many `edits` at `places`. One in 25 breaks its text.
fn held_heap(language: &Language, text: &str, places: &[usize], edits: usize) -> usize {
    let mut random = fastrand::Rng::with_seed(2);
    let session = || {
        let mut document = language.parser.document(text.to_owned());
        for round in 0..edits / 2 {
            let (at, new) =
                (places[random.usize(..places.len())], if round % 25 == 0 { "\\)" } else { "q" });
            document.edit(at..at, new).expect("a range of the text");
            document.edit(at..at + new.len(), "").expect("a range of the text");
        }
        document
    };
    harness::heap::held(session)
}

fn measure(bench: &mut Bench, language: &Language, input: &Input) -> Result<()> {
    let (Language { parser, statement, opener, .. }, text) = (*language, &input.texts[0]);
    let title = format!("Editing {} KB of {}", text.len() / 1000, input.name);
    let mut race = Race::new(&format!("Opening {} KB", text.len() / 1000), input);
    race.builds("parse", |text| parser.parse(text).ok(), |_| 0);
    race.enter("document", |text, watch| {
        let mut copy = Some(text.to_owned());
        watch.time(|| copy.take().map(|text| parser.document(text))).map(|_| 0)
    });
    race.target("document", 0.5, &["parse"]);
    race.heap_target_beside("document", 2.0, "parse");
    bench.run(race)?;

    let (tree, is_large) = (parser.parse(text)?, text.len() > 2 * SMALL);
    // The letter goes after the first character, which may be a quote.
    let words = tree.tokens().filter(|it| it.kind == language.word && it.text.is_ascii());
    let words = Vec::from_iter(words.map(|it| it.span.start as usize + 1));
    let places = tree.root().descendants().filter(|it| (language.takes_statement)(it.name()));
    let places = Vec::from_iter(places.map(|it| it.span().start as usize));
    let (mut random, rounds) = (fastrand::Rng::with_seed(1), if is_large { 2 } else { 10 });
    let mut pick = |places: &[usize]| places[random.usize(..places.len())];
    let letters = Vec::from_iter((0..20 * rounds).flat_map(|_| Edit::typing(pick(&words), "q")));
    let keys = Vec::from_iter((0..2 * rounds).flat_map(|_| Edit::typing(pick(&places), statement)));
    let mut document = parser.document(text.clone());
    let [valid, typing] = [&letters, &keys].map(|edits| median(with_ichor(&mut document, edits)));
    if !is_large {
        let [early, late] = [2_000, 100_000].map(|edits| held_heap(language, text, &words, edits));
        let claim =
            format!("100,000 edits take the heap of 2,000: {:.2}", late as f64 / early as f64);
        bench.verdict(&title, late <= early + early / 4, &claim);
    }
    let at = places[0];
    let sweeping = (0..5).map(|_| {
        let start = Instant::now();
        document.edit(at..at, opener).expect("a range of the text");
        let edited = start.elapsed();
        let fresh = parser.parse_recovering(document.text()).errors.len();
        let times = [edited, start.elapsed() - edited].map(|time| time.as_secs_f64());
        assert_eq!(fresh, document.errors().len());
        document.edit(at..at + opener.len(), "").expect("a range of the text");
        times
    });
    let (sweeping, fresh): (Vec<_>, Vec<_>) = sweeping.map(<(f64, f64)>::from).unzip();
    let (sweeping, fresh) = (median(sweeping), median(fresh));
    let peer = median(with_tree_sitter(language, text, &letters));
    // No target needs tree-sitter in a large text that is broken, where it takes seconds a key.
    let peer_typing = match is_large {
        true => "not timed".into(),
        false => format!("{:.3}", median(with_tree_sitter(language, text, &keys))),
    };

    println!("\n{title}: median ms of Ichor and tree-sitter");
    println!("  a letter {valid:.3} and {peer:.3}; typing {typing:.3} and {peer_typing}");
    let (times, typing_bound) = if is_large { (50.0, 2.0) } else { (5.0, peer) };
    let claim = format!("a letter is {times} times tree-sitter: {:.1}", peer / valid);
    bench.verdict(&title, peer / valid >= times, &claim);
    bench.verdict(&title, valid < 1.0, &format!("a letter takes under 1 ms: {valid:.3}"));
    let claim = format!("typing takes at most {typing_bound:.3} ms: {typing:.3}");
    bench.verdict(&title, typing <= typing_bound, &claim);
    let claim = format!("`{opener}` takes at most 2 fresh parses: {:.2}", sweeping / fresh);
    bench.verdict(&title, sweeping <= 2.0 * fresh, &claim);
    Ok(())
}
