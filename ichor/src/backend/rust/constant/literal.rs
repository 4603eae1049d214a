//! Constant expressions as text, and how they are laid out.
//!
//! Tables are half of a parser. They do not go through the formatter, which would give each field a
//! line of its own and, in an unoptimised build script, take most of the time.

use std::fmt::Write;

/// How wide a line may be, without its indentation.
const WIDTH: usize = 150;
const INDENT: &str = "    ";

/// A constant expression.
pub(crate) struct Literal {
    /// All of it, or what stands before its items.
    head: String,
    items: Vec<Self>,
    tail: &'static str,
    /// Its length on one line.
    length: usize,
}

impl Literal {
    pub fn atom(text: impl Into<String>) -> Self {
        Self::list(text, Vec::new(), "")
    }

    /// `items` with commas between them. Braces take their inner spaces along.
    pub fn list(head: impl Into<String>, items: Vec<Self>, tail: &'static str) -> Self {
        let head = head.into();
        let length = items.iter().fold(head.len() + tail.len(), |sum, item| sum + item.length + 2);
        Self { head, items, tail, length }
    }

    /// This, as the value of a field.
    pub fn named(mut self, field: &str) -> Self {
        self.head.insert_str(0, &format!("{field}: "));
        self.length += field.len() + 2;
        self
    }

    /// The text, for a line that is indented `depth` times.
    pub fn text(&self, depth: usize) -> String {
        let mut text = String::new();
        self.write(depth, &mut text);
        text
    }

    fn write(&self, depth: usize, text: &mut String) {
        if self.length <= WIDTH || self.items.is_empty() {
            text.push_str(&self.head);
            for (index, item) in self.items.iter().enumerate() {
                text.push_str(if index == 0 { "" } else { ", " });
                item.write(depth, text);
            }
            return text.push_str(self.tail);
        }
        text.push_str(self.head.trim_ascii_end());
        // Short items of a table share lines.
        let fills =
            self.head.ends_with('[') && self.items.iter().all(|item| item.length < WIDTH / 5);
        let (margin, mut room) = (INDENT.repeat(depth), 0);
        for item in &self.items {
            if fills && item.length + 2 <= room {
                text.push(' ');
            } else {
                _ = write!(text, "\n{margin}{INDENT}");
                room = WIDTH;
            }
            item.write(depth + 1, text);
            text.push(',');
            room = room.saturating_sub(item.length + 2);
        }
        _ = write!(text, "\n{margin}{}", self.tail.trim_ascii_start());
    }
}
