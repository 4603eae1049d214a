//! A grammar's comments as Rust documentation.

use ichor_runtime::visible;
use proc_macro2::TokenStream;
use quote::quote;

/// Doc attributes that show `text` as written. Only `code in backticks` keeps a meaning, so no
/// comment becomes a doctest, a link or HTML.
pub(crate) fn comment(text: &str) -> TokenStream {
    let lines = text.trim().lines().map(|line| format!(" {}", plain(line)).trim_end().to_owned());
    quote!(#(#[doc = #lines])*)
}

fn plain(line: &str) -> String {
    // Indentation would start a block of code.
    let line = visible(line).split_whitespace().collect::<Vec<_>>().join(" ");
    let has_code = line.matches('`').count().is_multiple_of(2) && !line.contains("``");
    let (mut out, mut in_code) = (String::new(), false);
    for character in line.chars() {
        if character == '`' && has_code {
            in_code = !in_code;
        } else if !in_code && r"\`*_~<>[]#|&".contains(character) {
            out.push('\\');
        }
        out.push(character);
    }
    out
}

#[cfg(test)]
mod tests {
    use super::plain;

    #[test]
    fn only_code_spans_keep_their_meaning() {
        assert_eq!(plain("    an `a[*]` in <b>[x]"), r"an `a[*]` in \<b\>\[x\]");
        assert_eq!(plain("```rust"), r"\`\`\`rust");
        assert_eq!(plain("~~~ \r\u{202e}"), "\\~\\~\\~ ␍\u{fffd}");
    }
}
