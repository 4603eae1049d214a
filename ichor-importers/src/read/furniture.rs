//! Lines that are no part of a grammar: `@style`, and the headers and footers of an RFC's pages.

use std::ops::Range;

use ichor_ir::Style;

/// The name on the file's `@style` line, and where that name stands.
///
/// ```
/// assert_eq!(ichor_importers::style_line("; URI\n@style abnf\n"), Some(("abnf", 13..17)));
/// ```
pub fn style_line(text: &str) -> Option<(&str, Range<usize>)> {
    let mut end_of_line = 0;
    text.split_inclusive(['\n', '\r']).find_map(|line| {
        end_of_line += line.len();
        let rest = line.trim_start_matches('\u{feff}').trim_start().strip_prefix("@style")?;
        let name = rest.strip_prefix(char::is_whitespace)?.trim_start();
        let start = end_of_line - name.len();
        let name = name.split_whitespace().next()?;
        // In Peggy, an indented `@style` may pluck a rule of that name.
        let is_meant = Style::from_name(name).is_some() || !line.starts_with(char::is_whitespace);
        is_meant.then_some((name, start..start + name.len()))
    })
}

/// `text` with spaces in place of those lines, and `\n` for a lone `\r`. Every offset stays.
pub fn blanked(text: &str, style: Style) -> String {
    let stretches: Vec<String> = text.split("\r\n").map(|it| it.replace('\r', "\n")).collect();
    let text = &stretches.join("\r\n");
    let mut kept = String::with_capacity(text.len());
    let paged = matches!(style, Style::Abnf | Style::Bnf | Style::Ebnf | Style::EbnfW3c);
    let mut page_ended = false;
    for line in text.split_inclusive('\n') {
        let content = line.trim();
        let is_footer = is_footer(content);
        if paged && (is_footer || is_header(content, page_ended)) {
            let content = line.trim_end();
            kept.push_str(&" ".repeat(content.len()));
            kept.push_str(&line[content.len()..]);
        } else {
            kept.push_str(line);
        }
        page_ended = is_footer || content.is_empty() && (page_ended || line.contains('\x0c'));
    }
    if let Some((_, name)) = style_line(text) {
        let start = text[..name.start].rfind('@').unwrap_or(name.start);
        kept.replace_range(start..name.end, &" ".repeat(name.end - start));
    }
    kept
}

/// Marks that each notation's rules or comments have, and the names of authors do not.
const MARKS: [char; 13] = [';', '=', '|', '/', '"', '<', '>', '*', '#', ':', '[', '{', '%'];

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// `Author    Standards Track    [Page 82]`, or the number first, as on the even pages of old RFCs.
fn is_footer(line: &str) -> bool {
    let Some((before, rest)) = line.split_once("[Page ") else { return false };
    let Some((number, after)) = rest.split_once(']') else { return false };
    let words = if before.is_empty() { after.trim_start() } else { before };
    number.trim().parse::<u32>().is_ok()
        && (before.is_empty() || after.is_empty())
        && (words.is_empty() || is_plain_text(words) && !words.trim_end().ends_with(','))
}

/// `RFC 7230    Title    June 2014`.
fn is_header(line: &str, page_ended: bool) -> bool {
    let words: Vec<&str> = line.split_whitespace().collect();
    let is_number = |word: &str| word.parse::<u32>().is_ok();
    let is_month = |word: &&str| MONTHS.iter().any(|month| word.starts_with(month));
    // A day may stand between the month and the year.
    let is_dated = words.last().is_some_and(|year| year.len() == 4 && is_number(year))
        && words.iter().rev().take(3).any(is_month);
    let is_titled = matches!(words[..], ["RFC", number, ..] if is_number(number))
        || words.first().is_some_and(|first| first.eq_ignore_ascii_case("Internet-Draft"));
    is_dated && (is_titled && !line.contains([';', '=', '*']) || page_ended && is_plain_text(line))
}

fn is_plain_text(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && !text.contains(MARKS)
}
