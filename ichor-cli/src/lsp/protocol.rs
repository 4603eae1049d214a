//! The parts of the Language Server Protocol that both services use.

use super::text::{Position, Range, Text};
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
    pub text: Option<String>,
}

#[derive(Deserialize)]
pub struct Change {
    pub range: Option<Range>,
    pub text: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct RequestContext {
    pub include_declaration: bool,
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

/// The protocol's token type for each highlight.
const TOKEN_TYPES: [(Highlight, &str); 12] = [
    (Highlight::Comment, "comment"),
    (Highlight::Keyword, "keyword"),
    (Highlight::String, "string"),
    (Highlight::Number, "number"),
    (Highlight::Regex, "regexp"),
    (Highlight::Operator, "operator"),
    (Highlight::Name, "variable"),
    (Highlight::Rule, "function"),
    (Highlight::Token, "type"),
    (Highlight::Mode, "namespace"),
    (Highlight::Label, "property"),
    (Highlight::Alternative, "enumMember"),
];

pub fn semantic_tokens_provider() -> Value {
    let legend = json!({ "tokenTypes": TOKEN_TYPES.map(|(_, name)| name), "tokenModifiers": [] });
    json!({ "legend": legend, "full": true })
}

/// Encodes highlights, cutting each at its line ends, as few editors take a token of several lines.
pub fn semantic_tokens(text: &Text, highlights: &[(std::ops::Range<usize>, Highlight)]) -> Value {
    let (mut data, mut previous) = (Vec::new(), Position::default());
    for (range, highlight) in highlights {
        let token_type = TOKEN_TYPES.iter().position(|(it, _)| it == highlight).unwrap_or(0);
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
                    token_type,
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
