//! The form in which answers cross to the page.

use crate::offsets::Offsets;
use ichor::workbench::Highlight;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::ops::Range;

/// A list on the page shows at most this many rows, which is about what a browser can scroll.
const MOST_ROWS: usize = 1_000_000;
/// How many bytes are shown of a row that is not text.
const MOST_BYTES: usize = 20;

/// One answer.
#[derive(Default)]
pub struct Reply {
    pub json: Value,
    /// Stretches of text to colour, then rows of a list.
    colours: Vec<u32>,
    rows: Vec<u32>,
    /// The names that the tables refer to, each with its number.
    names: HashMap<String, u32>,
}

/// A line of the tree, of the tokens or of a query's matches.
pub struct Row<'a> {
    pub range: Range<usize>,
    pub depth: usize,
    pub name: &'a str,
    pub label: &'a str,
    pub sort: Sort,
}

/// How a row is drawn. `protocol.ts` has the same numbers.
#[derive(Clone, Copy)]
pub enum Sort {
    Node,
    Token,
    Trivia,
    Error,
    Missing,
}

impl Reply {
    pub fn new(json: Value) -> Self {
        Self { json, ..Self::default() }
    }

    pub fn add_colours(&mut self, offsets: &Offsets, colours: Vec<(Range<usize>, Highlight)>) {
        let mut known: Vec<(Highlight, u32)> = Vec::new();
        for (range, highlight) in colours {
            let name = known.iter().find(|it| it.0 == highlight).map(|it| it.1);
            let name = name.unwrap_or_else(|| {
                known.push((highlight, self.number(&format!("{highlight:?}").to_lowercase())));
                known[known.len() - 1].1
            });
            // Parts of one character would overlap.
            if offsets.text.get(range.clone()).is_some() {
                self.colours.extend(offsets.of(range).into_iter().chain([name]));
            }
        }
    }

    pub fn add_row(&mut self, offsets: &Offsets, row: Row) {
        let bytes = match offsets.text.get(row.range.clone()) {
            Some(_) => String::new(),
            None => quoted(&offsets.text.as_bytes()[row.range.clone()]),
        };
        let [from, to] = offsets.of(row.range);
        let (name, label) = (self.number(row.name), self.number(row.label));
        let numbers =
            [from, to, row.depth as u32, name, label, row.sort as u32, self.number(&bytes)];
        if self.rows.len() < MOST_ROWS * numbers.len() {
            self.rows.extend(numbers);
        } else {
            self.json["isCut"] = true.into();
        }
    }

    fn number(&mut self, name: &str) -> u32 {
        let next = self.names.len() as u32;
        self.names
            .get(name)
            .copied()
            .unwrap_or_else(|| *self.names.entry(name.into()).or_insert(next))
    }

    pub fn into_parts(mut self) -> Vec<Vec<u8>> {
        let mut names = Vec::from_iter(self.names);
        names.sort_unstable_by_key(|&(_, number)| number);
        self.json["names"] = json!(Vec::from_iter(names.into_iter().map(|(name, _)| name)));
        let bytes = |table: Vec<u32>| table.into_iter().flat_map(u32::to_le_bytes).collect();
        vec![self.json.to_string().into_bytes(), bytes(self.colours), bytes(self.rows)]
    }
}

fn quoted(bytes: &[u8]) -> String {
    let (shown, rest) = bytes.split_at(bytes.len().min(MOST_BYTES));
    format!("\"{}\"{}", shown.escape_ascii(), if rest.is_empty() { "" } else { "…" })
}
