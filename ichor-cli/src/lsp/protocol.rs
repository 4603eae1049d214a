//! The parts of the Language Server Protocol that both services use.

use super::capabilities::Capabilities;
use super::server::File;
use super::text::{Position, Range, Text};
use super::utf16::Utf16Text;
use ichor::workbench::Highlight;
use lsp_server::ErrorCode;
use serde::Deserialize;
use serde_json::{Value, json};

/// The parameters of every message that the server takes. Each method reads those that it has.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Params {
    pub text_document: TextDocument,
    pub content_changes: Vec<Change>,
    pub position: Option<Position>,
    pub positions: Vec<Position>,
    pub range: Option<Range>,
    pub new_name: String,
    pub context: RequestContext,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TextDocument {
    pub uri: String,
    pub version: Option<i64>,
    pub text: Option<Utf16Text>,
}

#[derive(Deserialize)]
pub struct Change {
    pub range: Option<Range>,
    pub text: Utf16Text,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct RequestContext {
    pub include_declaration: bool,
    /// The kinds of code action that are wanted, if not all.
    pub only: Option<Vec<String>>,
}

/// Why a request has no result.
pub struct Refusal(pub ErrorCode, pub String);

pub type Answer = Result<Value, Refusal>;

impl Refusal {
    pub fn missing(parameter: &str) -> Self {
        Self(ErrorCode::InvalidParams, format!("`{parameter}` is missing"))
    }

    pub fn unknown(method: &str) -> Self {
        Self(ErrorCode::MethodNotFound, format!("`{method}` is not supported"))
    }
}

/// A type of semantic token. Its number is its place in [`TOKEN_TYPES`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Colour {
    Comment,
    Keyword,
    String,
    Number,
    Regexp,
    Operator,
    Variable,
    Function,
    Type,
    Namespace,
    Property,
    EnumMember,
    Parameter,
    Method,
    Macro,
    Decorator,
}

const TOKEN_TYPES: [&str; 16] = [
    "comment",
    "keyword",
    "string",
    "number",
    "regexp",
    "operator",
    "variable",
    "function",
    "type",
    "namespace",
    "property",
    "enumMember",
    "parameter",
    "method",
    "macro",
    "decorator",
];

/// `highlights` in the protocol's terms.
pub fn colours(
    highlights: Vec<(std::ops::Range<usize>, Highlight)>,
) -> Vec<(std::ops::Range<usize>, Colour)> {
    let colour = |highlight| match highlight {
        Highlight::Comment => Colour::Comment,
        Highlight::Keyword => Colour::Keyword,
        Highlight::String => Colour::String,
        Highlight::Number => Colour::Number,
        Highlight::Regex => Colour::Regexp,
        Highlight::Operator => Colour::Operator,
        Highlight::Name => Colour::Variable,
        Highlight::Rule => Colour::Function,
        Highlight::Token => Colour::Type,
        Highlight::Mode => Colour::Namespace,
        Highlight::Label => Colour::Property,
        Highlight::Alternative => Colour::EnumMember,
    };
    highlights.into_iter().map(|(range, highlight)| (range, colour(highlight))).collect()
}

pub fn semantic_tokens_provider() -> Value {
    json!({ "legend": { "tokenTypes": TOKEN_TYPES, "tokenModifiers": [] }, "full": true })
}

/// Encodes colours, cutting each at its line ends, as few editors take a token of several lines.
pub fn semantic_tokens(
    text: &Text,
    colours: &[(std::ops::Range<usize>, Colour)],
    editor: &Capabilities,
) -> Value {
    let is_known = TOKEN_TYPES.map(|name| editor.knows_token_type(name));
    let (mut data, mut previous) = (Vec::new(), Position::default());
    for (range, colour) in colours.iter().filter(|(_, colour)| is_known[*colour as usize]) {
        for line in text.position(range.start).line..=text.position(range.end).line {
            let whole = text.line(line);
            let part = range.start.max(whole.start)..range.end.min(whole.end);
            if !part.is_empty() {
                let Range { start, end } = text.range(part);
                let column =
                    start.character - if line == previous.line { previous.character } else { 0 };
                data.extend([
                    line - previous.line,
                    column,
                    end.character - start.character,
                    *colour as usize,
                    0,
                ]);
                previous = start;
            }
        }
    }
    json!({ "data": data })
}

/// A diagnostic's message, with its notes and its remedy on lines of their own.
pub fn message(message: &str, notes: &[String], help: Option<&str>) -> String {
    let notes = notes.iter().map(|note| format!("\nnote: {note}"));
    let help = help.filter(|help| !help.is_empty()).map(|help| format!("\nhelp: {help}"));
    [message.to_owned()].into_iter().chain(notes).chain(help).collect()
}

/// Adds to a diagnostic the other places that bear on it, if the editor shows such.
pub fn relate<'m, S>(
    diagnostic: &mut Value,
    places: impl Iterator<Item = (std::ops::Range<usize>, &'m str)>,
    file: &File<S>,
    editor: &Capabilities,
) {
    if editor.shows_related_places() {
        let place =
            |(place, message)| json!({ "location": file.location(place), "message": message });
        diagnostic["relatedInformation"] = places.map(place).collect();
    }
}

/// One entry of an outline.
pub struct Symbol<'t> {
    pub name: &'t str,
    /// The protocol's `SymbolKind`.
    pub kind: u8,
    pub extent: std::ops::Range<usize>,
    pub name_range: std::ops::Range<usize>,
}

/// An outline of `symbols`, which are in order, outer ones first. It nests if the editor's does.
pub fn outline<S>(symbols: &[Symbol], file: &File<S>, editor: &Capabilities) -> Value {
    /// Editors read JSON only so deep. Symbols that nest deeper are listed side by side.
    const DEEPEST: usize = 30;
    const VARIABLE: u8 = 13;

    fn level<S>(
        symbols: &mut &[Symbol],
        (end, depth): (usize, usize),
        file: &File<S>,
        editor: &Capabilities,
    ) -> Vec<Value> {
        let mut entries = Vec::new();
        while let [symbol, rest @ ..] = *symbols
            && symbol.extent.end <= end
        {
            *symbols = rest;
            let kind = if editor.knows_symbol_kind(symbol.kind) { symbol.kind } else { VARIABLE };
            let mut entry = json!({ "name": symbol.name, "kind": kind });
            if editor.nests_symbols() {
                entry["range"] = json!(file.text.range(symbol.extent.clone()));
                entry["selectionRange"] = json!(file.text.range(symbol.name_range.clone()));
                if depth < DEEPEST {
                    let inside = (symbol.extent.end, depth + 1);
                    entry["children"] = level(symbols, inside, file, editor).into();
                }
            } else {
                entry["location"] = file.location(symbol.extent.clone());
            }
            entries.push(entry);
        }
        entries
    }
    level(&mut &*symbols, (usize::MAX, 0), file, editor).into()
}
