//! Reads and writes files of cases.
//!
//! A case is a header of three or more `=` and a name, the input, a line of as many `-`, and the
//! expectation. An input that holds such lines itself takes a longer header.

use anyhow::{bail, ensure};
use ichor_runtime::Report;
use std::path::Path;

/// In a header: the lines of the input end in CRLF, however those of the file do.
const CRLF: &str = "@crlf";

pub struct CaseFile {
    /// What stands above the first case.
    preamble: Vec<String>,
    pub cases: Vec<Case>,
    line_end: &'static str,
}

pub struct Case {
    /// The line of its header.
    pub line: usize,
    header: String,
    input: Vec<String>,
    /// Whether the line of `-` is there.
    is_closed: bool,
    /// The expectation, with any notes around it.
    pub expected: String,
}

impl CaseFile {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let text = ichor::files::read_text(path)?;
        ensure!(
            !ichor::files::is_unmarked_utf16(&text),
            "{} has NUL bytes, as UTF-16 without a byte-order mark does; save it as UTF-8",
            path.display()
        );
        ensure!(
            !text.lines().next().is_some_and(|line| line.trim_end().contains('\r')),
            "{} ends its lines with CR alone; save it with LF or CRLF",
            path.display()
        );
        let (mut preamble, mut cases) = (Vec::<String>::new(), Vec::<Case>::new());
        for (line, text) in (1..).zip(text.lines()) {
            // Files that were joined may each have brought a byte-order mark.
            let unmarked = text.trim_start_matches('\u{feff}');
            let fence = fence(unmarked)
                .filter(|&it| cases.last().is_none_or(|last| last.is_closed || last.fence() == it));
            match cases.last_mut() {
                _ if fence.is_some() => {
                    let (header, input, expected) = (unmarked.into(), Vec::new(), String::new());
                    cases.push(Case { line, header, input, is_closed: false, expected });
                }
                last if last.as_ref().is_none_or(|it| it.is_closed)
                    && self::fence(unmarked.trim_start()).is_some() =>
                {
                    bail!("{}:{line}: a case's `===` must start its line", path.display())
                }
                None => preamble.push(text.into()),
                Some(case) if case.is_closed => case.expected += &format!("{text}\n"),
                Some(case) if text.trim_end() == "-".repeat(case.fence()) => case.is_closed = true,
                Some(case) => case.input.push(text.into()),
            }
        }
        ensure!(
            !cases.is_empty(),
            "{} has no case: each begins with a line like `=== name`",
            path.display()
        );
        warn_of_mistyped_case(path, 1, preamble.iter().map(String::as_str));
        for case in &mut cases {
            warn_of_mistyped_case(path, case.line + case.input.len() + 2, case.expected.lines());
            case.expected = case.expected.trim().into();
            // With no line of `-`, blank lines are the gap before the next case.
            while case.input.pop_if(|line| !case.is_closed && line.is_empty()).is_some() {}
            // Updating would delete it.
            if case.expected.lines().any(|line| line.starts_with("---")) {
                let line = case.line;
                bail!(
                    "{}:{line}: this case's expectation holds a `---`; if that is input, give the case longer lines of `=` and `-`",
                    path.display()
                );
            }
        }
        Ok(Self { preamble, cases, line_end: if text.contains("\r\n") { "\r\n" } else { "\n" } })
    }

    pub fn to_text(&self) -> String {
        let mut lines = self.preamble.clone();
        for case in &self.cases {
            lines.push(case.header.clone());
            lines.extend(case.input.iter().cloned());
            lines.push("-".repeat(case.fence()));
            lines.extend(case.expected.lines().chain([""]).map(String::from));
        }
        lines.join(self.line_end)
    }
}

impl Case {
    fn fence(&self) -> usize {
        fence(&self.header).unwrap_or_default()
    }

    pub fn name(&self) -> &str {
        self.header[self.fence()..].trim()
    }

    /// The rule that a header such as `=== name @root rule` starts from.
    pub fn root(&self) -> Option<&str> {
        Some(self.header.rsplit_once(" @root ")?.1.trim().trim_end_matches(CRLF).trim_end())
    }

    /// Its lines, with a line break between each two.
    pub fn input(&self) -> String {
        let is_crlf = self.header.split_whitespace().any(|word| word == CRLF);
        self.input.join(if is_crlf { "\r\n" } else { "\n" })
    }
}

/// Warns if `comments`, which start on `first_line`, hold what looks like a case, as it would never run.
fn warn_of_mistyped_case<'t>(
    path: &Path,
    first_line: usize,
    comments: impl Iterator<Item = &'t str>,
) {
    let mut lines = (first_line..).zip(comments.map(str::trim));
    let Some((line, _)) = lines.find(|(_, text)| text.starts_with('=')) else { return };
    if lines.any(|(_, text)| text.starts_with("--") && text.bytes().all(|it| it == b'-')) {
        let message = format!(
            "{}:{line}: this is read as a comment, as a case begins with three `=`",
            path.display()
        );
        crate::output::report([Report::warning(message)]);
    }
}

/// How many `=` a header begins with.
fn fence(line: &str) -> Option<usize> {
    let name = line.trim_start_matches('=');
    Some(line.len() - name.len()).filter(|&count| count >= 3)
}
