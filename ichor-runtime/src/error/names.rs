//! What messages call tokens, rules and characters.

use crate::engines::lr::ANY_CHARACTER;
use crate::plan::{Engine, KindClass, KindId, Plan, StringRest};
use crate::system::sort::{sort_by_number, sort_distinct};
use crate::text::bytes::byte_of;
use crate::text::columns::blanks;
use crate::visible;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// The most characters of the input that a message quotes.
const MAX_QUOTED: usize = 32;

/// What is expected, in as few words as the grammar's phrases allow. `leaves` are in order.
pub(super) fn of_expected(plan: &Plan, leaves: &[KindId]) -> Vec<String> {
    let (mut names, mut left) = (Vec::new(), leaves.to_vec());
    for phrase in plan.phrases.iter() {
        let is_in_phrase = |leaf: &KindId| phrase.leaves.binary_search(leaf).is_ok();
        if !phrase.leaves.iter().all(|leaf| leaves.binary_search(leaf).is_ok()) {
            continue;
        }
        if phrase.name.is_empty() {
            left.retain(|leaf| !is_in_phrase(leaf) || leaves.len() == phrase.leaves.len());
        } else if left.iter().filter(|leaf| is_in_phrase(leaf)).count() * 2 > phrase.leaves.len() {
            left.retain(|leaf| !is_in_phrase(leaf));
            let mut given = plan.schema.rules.iter().filter_map(|it| it.display_name.as_deref());
            let is_given = given.any(|name| *name == *phrase.name);
            names.push(if is_given { visible(&phrase.name) } else { noun(&phrase.name) });
        }
    }
    // Beside a string that would end it, free text goes without saying.
    let is_any = |leaf: KindId| matches!(&*plan.schema.kind(leaf).expected, "." | "[^]");
    if left.iter().any(|&leaf| plan.schema.kind(leaf).fixed_text.is_some()) {
        left.retain(|&leaf| !is_any(leaf));
    }
    // What closes a construct comes last, where a reader looks for it.
    sort_by_number(&mut left, |&leaf| match plan.schema.kind(leaf).fixed_text.as_deref() {
        _ if leaf == KindId::END => 3,
        Some(")" | "]" | "}") => 2,
        Some(_) => 1,
        None => 0,
    });
    names.extend(left.into_iter().map(|leaf| {
        let info = plan.schema.kind(leaf);
        match &info.fixed_text {
            Some(text) => of_text(text),
            None if info.class == KindClass::Token => noun(&info.name),
            None if is_any(leaf) => ANY_CHARACTER.into(),
            None => visible(&info.expected),
        }
    }));
    names
}

/// What tables without a lexer expect: `strings` where those say more than the `spelled` class.
pub(super) fn of_characters(
    plan: &Plan,
    spelled: &[String],
    strings: &[StringRest],
) -> Vec<String> {
    let name = |text: &String| match text.as_bytes() {
        [b'"', _, b'"'] => of_text(&text[1..2]),
        _ => visible(text),
    };
    let mut words: Vec<_> = spelled.iter().map(name).collect();
    let Some(class) = spelled.first().filter(|_| !strings.is_empty()) else { return words };
    let is_free_text = class == ANY_CHARACTER || class.starts_with("[^");
    let closes = is_free_text && strings.iter().any(|it| it.closes);
    let shown = strings.iter().filter(|it| it.closes || !closes);
    let takes_line_feed = strings.iter().any(|it| it.text.starts_with('\n'));
    let name = |text: &str| match text {
        "\r\n" if !takes_line_feed => "a CRLF line break".into(),
        _ => of_text(text),
    };
    let all: Vec<_> = shown.map(|it| name(&it.text)).collect();
    let mut distinct: Vec<_> = all.iter().map(String::as_str).collect();
    sort_distinct(&mut distinct);
    let mut named: Vec<_> = distinct.into_iter().map(String::from).collect();
    named.extend((is_free_text && !closes).then(|| "other text".into()));
    if is_free_text || begin_all(plan, strings, class) {
        words.splice(..1, named);
    }
    words
}

/// Whether each character of the spelled `class` begins one of `strings`.
fn begin_all(plan: &Plan, strings: &[StringRest], class: &str) -> bool {
    let Engine::Lr(tables) = &plan.engine else { return false };
    let firsts = strings.iter().filter_map(|it| it.text.chars().next());
    let spells = |firsts: Vec<char>| {
        let terminals: Vec<_> = firsts.into_iter().map(|it| tables.classify(it)).collect();
        tables.spell(|terminal| terminals.contains(&terminal)).as_deref() == Some(class)
    };
    // A string that ignores case is kept in capitals.
    spells(firsts.clone().collect())
        || spells(firsts.flat_map(|it| [it, it.to_ascii_lowercase()]).collect())
}

/// A rule's or token's name as a noun: `if_stmt` and `ifStmt` are "an if statement", and
/// `html_tag` is "an HTML tag".
pub(super) fn noun(name: &str) -> String {
    if name.len() < 2 {
        return visible(name);
    }
    let lower = parted_at_capitals(name).to_lowercase();
    let words = lower.split(['_', '-', ' ']).filter(|word| !word.is_empty()).map(written_out);
    let noun = visible(&words.collect::<Vec<_>>().join(" "));
    match noun.as_bytes() {
        [] | [_] => visible(name),
        [.., before, b's'] if !b"sui".contains(before) => noun,
        _ if matches!(&*noun, "text" | "white space") => noun,
        [b'u', b'n', b'a' | b'i', ..] | [b'u', b's' | b'r', ..] => format!("a {noun}"),
        // Capitals are read out letter by letter.
        [first, ..] if b"aeiouFHLMNRSX".contains(first) => format!("an {noun}"),
        _ => format!("a {noun}"),
    }
}

pub(super) fn without_article(noun: &str) -> &str {
    noun.trim_start_matches("a ").trim_start_matches("an ")
}

/// `name` with a space before each capital that begins a word, as in `parseHTMLTag`.
fn parted_at_capitals(name: &str) -> String {
    let (mut parted, mut rest) = (String::new(), name.chars());
    while let Some(letter) = rest.next() {
        let is_word = rest.as_str().bytes().take_while(u8::is_ascii_lowercase).count() > 1;
        if letter.is_ascii_uppercase() && (is_word || parted.ends_with(char::is_lowercase)) {
            parted.push(' ');
        }
        parted.push(letter);
    }
    parted
}

/// A common abbreviation in full, and any other that has no vowel in capitals.
fn written_out(word: &str) -> String {
    let is_consonant = |letter: char| letter.is_ascii_lowercase() && !"aeiouy".contains(letter);
    String::from(match word {
        "arg" => "argument",
        "args" => "arguments",
        "attr" => "attribute",
        "char" => "character",
        "cmd" => "command",
        "cond" => "condition",
        "decl" => "declaration",
        "def" => "definition",
        "eol" | "nl" => "line break",
        "exp" | "expr" => "expression",
        "fn" | "func" => "function",
        "id" | "ident" => "identifier",
        "int" => "integer",
        "kw" => "keyword",
        "lit" => "literal",
        "num" => "number",
        "op" => "operator",
        "param" => "parameter",
        "params" => "parameters",
        "sep" => "separator",
        "stat" | "stmt" => "statement",
        "stats" | "stmts" => "statements",
        "str" => "string",
        "txt" => "text",
        "val" => "value",
        "var" => "variable",
        "ws" => "white space",
        _ if word.len() > 1 && word.chars().all(is_consonant) => return word.to_ascii_uppercase(),
        _ => word,
    })
}

/// A piece of input: quoted and cut short, or by name if it cannot be seen.
pub(super) fn of_text(text: &str) -> String {
    let mut characters = text.chars();
    match (characters.next(), characters.next()) {
        _ if matches!(text.trim_end_matches([' ', '\t']), "\n" | "\r\n") => "a line break".into(),
        (Some(' '), None) => "a space".into(),
        (Some('\t'), None) => "a tab".into(),
        (Some('`'), None) => "a backtick".into(),
        (Some(only), None) if let Some(byte) = byte_of(only) => format!("the byte 0x{byte:02X}"),
        (Some(only), None) if !only.is_ascii_graphic() => {
            let code = format!("U+{:04X}", u32::from(only));
            match invisible(only) {
                Some(name) => format!("{name} ({code})"),
                None => format!("`{only}` ({code})"),
            }
        }
        (Some(' '), _) if text.bytes().all(|it| it == b' ') => format!("{} spaces", text.len()),
        _ if text.trim().is_empty() => "white space".into(),
        _ => {
            let text = if text[blanks(text)..].starts_with(['\r', '\n']) {
                text.trim_start()
            } else {
                text
            };
            let shown: String =
                text.chars().take(MAX_QUOTED).take_while(|c| !matches!(c, '\r' | '\n')).collect();
            format!(
                "`{}{}`",
                visible(&shown.replace('\t', "\\t")),
                if shown.len() < text.len() { "..." } else { "" }
            )
        }
    }
}

fn invisible(character: char) -> Option<&'static str> {
    Some(match character {
        '\0' => "a null character",
        '\r' => "a carriage return",
        '\x0c' => "a form feed",
        '\x1b' => "an escape character",
        '\u{a0}' => "a no-break space",
        '\u{ad}' => "a soft hyphen",
        '\u{200b}' => "a zero-width space",
        '\u{200c}' => "a zero-width non-joiner",
        '\u{200d}' => "a zero-width joiner",
        '\u{2028}' => "a line separator",
        '\u{2029}' => "a paragraph separator",
        '\u{202f}' => "a narrow no-break space",
        '\u{2060}' => "a word joiner",
        '\u{3000}' => "an ideographic space",
        '\u{feff}' => "a byte-order mark",
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            "a text direction mark"
        }
        _ if character.is_control() => "a control character",
        _ if character.is_whitespace() => "an unusual space",
        _ if unicode_width::UnicodeWidthChar::width(character) == Some(0) => {
            "a zero-width character"
        }
        _ => return None,
    })
}

/// Whether `text` is `word` in another case, or with one letter wrong or two swapped.
pub(crate) fn is_misspelling(text: &str, word: &str) -> bool {
    let is_word = |text: &str| {
        text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    if text == word || text.len().abs_diff(word.len()) > 1 || !is_word(text) || !is_word(word) {
        return false;
    }
    let (mut left, mut right) = (text.as_bytes(), word.as_bytes());
    while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right)
        && a.eq_ignore_ascii_case(b)
    {
        (left, right) = (left_rest, right_rest);
    }
    while let ([left_rest @ .., a], [right_rest @ .., b]) = (left, right)
        && a.eq_ignore_ascii_case(b)
    {
        (left, right) = (left_rest, right_rest);
    }
    match (left, right) {
        ([], []) => true,
        ([a, b], [c, d]) => a.eq_ignore_ascii_case(d) && b.eq_ignore_ascii_case(c),
        _ => left.len() <= 1 && right.len() <= 1 && text.len().max(word.len()) > 2,
    }
}
