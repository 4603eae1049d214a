//! Messages with source snippets, laid out as `rustc` lays out its own.

pub(crate) mod excerpt;
#[cfg(test)]
mod tests;

pub use excerpt::Excerpt;

use crate::system::sort::{pair, sort_by_number};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt::{self, Display, Write};

/// A message, and the places in the source that it is about.
///
/// Syntax errors, errors from actions and grammar diagnostics all print through it, and so can
/// yours. Control characters in any part of it are shown, never passed on.
///
/// ```
/// use ichor_runtime::{Excerpt, Report, Span};
///
/// let report = Report::error("`y` is not defined")
///     .label(Excerpt::new("x = y + 1", Span::new(4, 5)), "used here")
///     .help("did you mean `x`?")
///     .path("sum.txt");
/// assert_eq!(report.to_string(), "\
/// error: `y` is not defined
///  --> sum.txt:1:5
///   |
/// 1 | x = y + 1
///   |     ^ used here
///   |
///   = help: did you mean `x`?");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Report {
    level: &'static str,
    level_colour: Colour,
    code: Option<String>,
    message: String,
    path: Option<String>,
    /// The first is the primary one.
    labels: Vec<Label>,
    footers: Vec<(&'static str, String)>,
    coloured: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Label {
    /// `None` is the report's own file.
    path: Option<String>,
    excerpt: Excerpt,
    text: String,
    primary: bool,
}

/// The parameters of an ANSI escape sequence.
type Colour = &'static str;
const BOLD: Colour = "1";
const BLUE: Colour = "1;94";

impl Report {
    /// A report that begins with `error`.
    pub fn error(message: impl Display) -> Self {
        Self::new("error", "1;91", &message)
    }

    /// A report that begins with `warning`.
    pub fn warning(message: impl Display) -> Self {
        Self::new("warning", "1;33", &message)
    }

    /// A report that begins with `note`.
    pub fn remark(message: impl Display) -> Self {
        Self::new("note", "1;92", &message)
    }

    fn new(level: &'static str, level_colour: Colour, message: &dyn Display) -> Self {
        let (message, labels, footers) = (message.to_string(), Vec::new(), Vec::new());
        let (code, path) = (None, None);
        Self { level, level_colour, code, message, path, labels, footers, coloured: false }
    }

    /// Sets the code, as in `error[code]`.
    pub fn code(self, code: impl Display) -> Self {
        Self { code: Some(code.to_string()), ..self }
    }

    /// Names the file that [`Self::label`] points into.
    pub fn path(self, path: impl Display) -> Self {
        Self { path: Some(path.to_string()), ..self }
    }

    /// Points at a place. The first gets carets, and later ones dashes. `text` may be empty.
    pub fn label(mut self, excerpt: Excerpt, text: impl Display) -> Self {
        let (text, primary) = (visible(&text.to_string()), self.labels.is_empty());
        self.labels.push(Label { path: None, excerpt, text, primary });
        self
    }

    /// Points at a place in another file.
    pub fn label_in(self, path: impl Display, excerpt: Excerpt, text: impl Display) -> Self {
        let mut report = self.label(excerpt, text);
        if let Some(label) = report.labels.last_mut() {
            label.path = Some(path.to_string());
        }
        report
    }

    /// Adds an explanation below the snippet. It may have several lines.
    pub fn note(mut self, text: impl Display) -> Self {
        self.footers.push(("note", text.to_string()));
        self
    }

    /// Adds a remedy below the snippet. It may have several lines.
    pub fn help(mut self, text: impl Display) -> Self {
        self.footers.push(("help", text.to_string()));
        self
    }

    /// Sets whether it prints with ANSI colours.
    pub fn coloured(self, coloured: bool) -> Self {
        Self { coloured, ..self }
    }

    /// Prints all but the leading `error: `, for an error's `Display`: its printer supplies that.
    pub fn fmt_without_level(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widest = self.labels.iter().map(|label| label.excerpt.position.line).max();
        let gutter = widest.unwrap_or(0).to_string().len();
        let mut page = Page { report: self, gutter, out: String::new() };
        page.out += &self.paint(BOLD, &indented(&self.message, self.level.len() + 2));
        let mut paths = Vec::new();
        for label in &self.labels {
            if !paths.contains(&&label.path) {
                paths.push(&label.path);
                page.file(label)?;
            }
        }
        if !self.labels.is_empty() && !self.footers.is_empty() {
            page.row("", "")?;
        }
        for (title, text) in &self.footers {
            let (sign, text) = (self.paint(BLUE, "="), indented(text, gutter + title.len() + 5));
            write!(page.out, "\n{:gutter$} {sign} {}: {text}", "", self.paint(BOLD, title))?;
        }
        f.write_str(&page.out)
    }

    fn paint(&self, colour: Colour, text: &str) -> String {
        match self.coloured && !text.is_empty() {
            true => format!("\x1b[{colour}m{text}\x1b[0m"),
            false => text.into(),
        }
    }

    fn paint_as(&self, label: &Label, text: &str) -> String {
        self.paint(if label.primary { self.level_colour } else { BLUE }, text)
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let code = self.code.as_ref().map(|code| format!("[{}]", visible(code)));
        let title = format!("{}{}", self.level, code.unwrap_or_default());
        write!(f, "{}: ", self.paint(self.level_colour, &title))?;
        self.fmt_without_level(f)
    }
}

/// A report while it is laid out.
struct Page<'a> {
    report: &'a Report,
    /// The width of the line numbers.
    gutter: usize,
    out: String,
}

impl Page<'_> {
    /// Shows every label that is in the same file as `first`.
    fn file(&mut self, first: &Label) -> fmt::Result {
        let report = self.report;
        if !first.primary {
            self.row("", "")?;
        }
        let arrow = report.paint(BLUE, if first.primary { "-->" } else { ":::" });
        let path = first.path.as_ref().or(report.path.as_ref());
        let path = path.map(|path| visible(path) + ":").unwrap_or_default();
        write!(self.out, "\n{:1$}{arrow} {path}{2}", "", self.gutter, first.excerpt.position)?;
        self.row("", "")?;

        let mut labels: Vec<_> = report.labels.iter().filter(|l| l.path == first.path).collect();
        sort_by_number(&mut labels, |it| {
            pair(it.excerpt.position.line, it.excerpt.position.column)
        });
        let same_line = |a: &&Label, b: &&Label| {
            (a.excerpt.position.line, &a.excerpt.text) == (b.excerpt.position.line, &b.excerpt.text)
        };
        let mut previous = None;
        for labels in labels.chunk_by(same_line) {
            let Excerpt { position, text, .. } = &labels[0].excerpt;
            if previous.replace(position.line).is_some_and(|line| position.line - line > 1) {
                write!(self.out, "\n{}", report.paint(BLUE, "..."))?;
            }
            self.row(&position.line.to_string(), text)?;
            self.underline(labels)?;
        }
        Ok(())
    }

    /// Marks the labels of one line. The last one's text follows the marks, and the rest hang below.
    fn underline(&mut self, labels: &[&Label]) -> fmt::Result {
        let report = self.report;
        let width = labels.iter().map(|label| label.excerpt.cells.end).max().unwrap_or(0);
        let mut cells = vec![None; width];
        for label in labels {
            for cell in &mut cells[label.excerpt.cells.clone()] {
                *cell = (*cell).max(Some(label.primary));
            }
        }
        let mut marks = String::new();
        for run in cells.chunk_by(PartialEq::eq) {
            marks += &match run[0] {
                None => " ".repeat(run.len()),
                Some(false) => report.paint(BLUE, &"-".repeat(run.len())),
                Some(true) => report.paint(report.level_colour, &"^".repeat(run.len())),
            };
        }
        let mut hanging = labels.to_vec();
        if let Some(last) = hanging.pop_if(|last| last.excerpt.cells.end == width) {
            write!(marks, " {}", report.paint_as(last, &last.text))?;
        }
        self.row("", &marks)?;

        hanging.retain(|label| !label.text.is_empty());
        if let [before @ .., last] = &hanging[..] {
            self.row("", &self.hang(before, last, "|"))?;
        }
        while let Some(last) = hanging.pop() {
            self.row("", &self.hang(&hanging, last, &last.text))?;
        }
        Ok(())
    }

    /// A row with a bar below the start of each of `before`, and `text` below that of `last`.
    fn hang(&self, before: &[&Label], last: &Label, text: &str) -> String {
        let (mut row, mut filled) = (String::new(), 0);
        let bars = before.iter().filter(|l| l.excerpt.cells.start < last.excerpt.cells.start);
        for (label, text) in bars.map(|&label| (label, "|")).chain([(last, text)]) {
            if let Some(gap) = label.excerpt.cells.start.checked_sub(filled) {
                row += &(" ".repeat(gap) + &self.report.paint_as(label, text));
                filled += gap + 1;
            }
        }
        row
    }

    fn row(&mut self, number: &str, text: &str) -> fmt::Result {
        let margin = self.report.paint(BLUE, &format!("{number:>0$} |", self.gutter));
        write!(self.out, "\n{}", format!("{margin} {text}").trim_end_matches(' '))
    }
}

/// `text`, with a visible stand-in for each character that a terminal would obey or hide.
pub fn visible(text: &str) -> String {
    let mut out = String::new();
    super::visible::push_visible(&mut out, text);
    out
}

fn indented(text: &str, indent: usize) -> String {
    text.lines().map(visible).collect::<Vec<_>>().join(&format!("\n{:indent$}", ""))
}
