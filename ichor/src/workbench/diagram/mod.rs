//! A grammar as railroad diagrams.

mod track;

use crate::grammar::with_stack;
use crate::{Error, Grammar};
use ichor_ir::{Lexing, ModeMove, Token, TokenBody};
use ichor_runtime::visible;
use railroad::Diagram;
use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use track::{Track, Tracks, anchor};

const STYLE: &str = include_str!("diagram.css");
const PAGE_STYLE: &str = include_str!("page.css");

/// One rule or token.
struct Section<'g> {
    anchor: String,
    name: &'g str,
    docs: &'g str,
    /// What a token does besides matching, as sentences.
    effects: String,
    /// `None` for a token that has no pattern.
    track: Option<Track>,
    /// The anchors that it links to.
    links: Vec<String>,
}

/// One self-contained HTML page, with a linked diagram and the comment of each rule and token.
///
/// # Errors
/// If a name is not defined, or a construct is out of place. Other faults are drawn as they are.
pub fn diagram_page(grammar: &Grammar) -> Result<String, Error> {
    grammar.check_names()?;
    with_stack(grammar.limits(), || {
        let (ir, sections) = (grammar.ir(), sections(grammar));
        let link = |it: &Section| format!(r##"<a href="#{}">{}</a>"##, it.anchor, escape(it.name));
        let mut users = HashMap::<_, Vec<_>>::new();
        for section in &sections {
            let others = section.links.iter().filter(|&anchor| *anchor != section.anchor);
            others.for_each(|anchor| users.entry(anchor.clone()).or_default().push(link(section)));
        }
        let (name, index) =
            (escape(&ir.name), sections.iter().map(link).collect::<Vec<_>>().join("\n"));
        let mut page = format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width\">\n<title>{name}</title>\n\
             <style>\n{PAGE_STYLE}{STYLE}</style>\n<nav>\n{index}\n</nav>\n<main>\n<h1>{name}</h1>\n{}",
            paragraph(&ir.docs)
        );
        for Section { anchor, name, docs, effects, track, .. } in sections {
            let picture = track
                .map_or("<p>Another token, or the program, makes it.</p>".into(), |it| {
                    svg(it, false)
                });
            let users = users
                .get(&anchor)
                .map(|it| format!("<p class=\"users\">Used by {}</p>\n", it.join(", ")));
            let (name, docs, users) =
                (escape(name), paragraph(docs) + &paragraph(&effects), users.unwrap_or_default());
            let _ = write!(
                page,
                "<section id=\"{anchor}\">\n<h2>{name}</h2>\n{docs}<figure>{picture}</figure>\n{users}</section>\n"
            );
        }
        Ok(page + "</main>\n</html>\n")
    })
}

/// The diagram of the grammar's root alone, as an SVG file.
///
/// # Errors
/// As [`diagram_page`].
pub fn diagram_svg(grammar: &Grammar) -> Result<String, Error> {
    grammar.check_names()?;
    with_stack(grammar.limits(), || {
        let root = anchor("rule", &grammar.ir().root.text);
        let section = sections(grammar).into_iter().find(|section| section.anchor == root);
        Ok(section.and_then(|it| it.track).map(|track| svg(track, true)).unwrap_or_default())
    })
}

fn sections(grammar: &Grammar) -> Vec<Section<'_>> {
    let (ir, mut sections) = (grammar.ir(), Vec::new());
    let mut tracks = Tracks::new(ir);
    for rule in &ir.rules {
        let (name, track) = (&*rule.name.text, Some(tracks.rule(rule)));
        sections.push(Section {
            anchor: anchor("rule", name),
            name,
            docs: &rule.docs,
            effects: String::new(),
            track,
            links: tracks.take_links(),
        });
    }
    let skipped: HashSet<&str> = match &ir.lexing {
        Lexing::Tokens { skip, .. } => skip.iter().map(|name| &*name.text).collect(),
        Lexing::Scannerless => HashSet::new(),
    };
    for token in &ir.tokens {
        let track = match &token.body {
            TokenBody::Pattern(body) => Some(tracks.token(body)),
            TokenBody::External | TokenBody::Spelled(_) => None,
        };
        let name = &*token.name.text;
        sections.push(Section {
            anchor: anchor("token", name),
            name,
            docs: &token.docs,
            effects: effects(ir, token, skipped.contains(name)),
            track,
            links: tracks.take_links(),
        });
    }
    sections
}

/// What a diagram cannot show of `token`: where it is lexed, and what its match does.
fn effects(grammar: &ichor_ir::Grammar, token: &Token, is_skipped: bool) -> String {
    let is_continued =
        grammar.antlr.as_ref().is_some_and(|it| it.continued.contains(&token.name.text));
    let facts = [
        token.mode.as_ref().map(|mode| format!("It is in the mode `{mode}`.")),
        token.contextual.then(|| "It matches only where a rule can take it.".into()),
        is_skipped.then(|| "It is skipped.".into()),
        is_continued.then(|| "Its text begins the next token.".into()),
        token.renamed_to.as_ref().map(|name| format!("It counts as `{}`.", name.text)),
    ];
    let moves = token.moves.iter().map(|it| match it {
        ModeMove::Push(mode) => format!("It enters the mode `{}`.", mode.text),
        ModeMove::Pop => "It leaves the current mode.".into(),
    });
    let error = token.error.as_ref().map(|message| format!("It is an error: {message}"));
    Vec::from_iter(facts.into_iter().flatten().chain(moves).chain(error)).join(" ")
}

fn svg(track: Track, stands_alone: bool) -> String {
    let (width, height) = (track.width() + 20, track.height() + 20);
    let mut diagram = Diagram::new(track);
    diagram.attr("width".into()).or_insert(width.to_string());
    diagram.attr("height".into()).or_insert(height.to_string());
    if stands_alone {
        diagram.add_css(STYLE);
    }
    diagram.to_string()
}

fn paragraph(docs: &str) -> String {
    let lines: Vec<_> = docs.trim().lines().map(with_code).collect();
    if lines.is_empty() {
        String::new()
    } else {
        format!("<p class=\"docs\">{}</p>\n", lines.join("\n"))
    }
}

/// A line of a comment, with what stands between backticks set as code.
fn with_code(line: &str) -> String {
    if !line.matches('`').count().is_multiple_of(2) {
        return escape(line);
    }
    let parts = line.split('`').map(escape).zip([false, true].into_iter().cycle());
    parts
        .map(|(part, is_code)| if is_code { format!("<code>{part}</code>") } else { part })
        .collect()
}

fn escape(text: &str) -> String {
    railroad::svg::encode_minimal(&visible(text)).into_owned()
}
