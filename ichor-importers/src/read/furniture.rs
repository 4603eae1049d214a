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
        Some((name, start..start + name.len()))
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

/// `Author    Standards Track    [Page 82]`.
fn is_footer(line: &str) -> bool {
    let Some((_, number)) = line.strip_suffix(']').and_then(|it| it.rsplit_once("[Page ")) else {
        return false;
    };
    number.trim().parse::<u32>().is_ok() && !line.contains('=')
}

/// `RFC 7230    Title    June 2014`.
fn is_header(line: &str, page_ended: bool) -> bool {
    let mut words = line.split_whitespace();
    let (first, second) = (words.next().unwrap_or(""), words.next().unwrap_or(""));
    let is_number = |word: &str| word.parse::<u32>().is_ok();
    let is_dated = words.next_back().is_some_and(|year| year.len() == 4 && is_number(year));
    let is_titled =
        first == "RFC" && is_number(second) || first.eq_ignore_ascii_case("Internet-Draft");
    is_dated && (is_titled || page_ended && !line.contains('='))
}
