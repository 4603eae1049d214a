//! Grammars of the shapes that get steps of their own: quoted text, lists, flat nodes, indentation
//! and reuse. Their inputs are long enough for vectors, which those of random grammars are not.

const STRINGS: [&str; 5] = [
    r#""'" [^']* "'""#,
    r#""'" ([^'\\\n] | "\\" .)* "'""#,
    r#""'" ([^'\\] | "\\" "n")* ("'" | "\\'")"#,
    r#""'" ([^'] | "''")* "'""#,
    r#""'" ([^'\\] | "\\n" | "\\" "\\"+)* "'" "!"?"#,
];
const LISTS: [&str; 4] = [
    r#"(item ("," item)*)?"#,
    r#"item ("," item)* ","?"#,
    r#"(item ":"? ("," item ":"?)*)?"#,
    r#"first:item (("," | ":") item)*"#,
];
/// All but the first match a value twice.
const ITEMS: [&str; 5] = [
    "value",
    r#"entry | value  entry := key:value ":" item"#,
    r#"(key:value ":")? value"#,
    r#"&(value ",") early:value | !(value ":") value"#,
    r#"inner:(value ":") | wrapped  wrapped := value > @nonassoc wrapped "." wrapped"#,
];
const LEXERS: [&str; 3] = ["@skip SPACE", "@skip SPACE, NOTE", "@skip SPACE spare := \"[[\""];
const TEXT: &str = "['a plain text of more than sixteen bytes', -12.500000000000000001,\r\n    \
        [nil, 'one\\ntwo, and then some more'],\n                                      7,\n\t\t['']\n]";

/// A grammar, and so many edited copies of a text that it mostly takes.
pub fn document(seed: u64, inputs: usize) -> (String, Vec<String>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let [string, list, item, lexer] = [&STRINGS[..], &LISTS, &ITEMS, &LEXERS]
        .map(|choices| choices[random.usize(..choices.len())]);
    let grammar = format!(
        r##"@grammar "g" @root item {lexer}
            SPACE := [ \t\r\n]+  NOTE := "#" [^\n]* "\n"  STRING := {string}
            NUMBER := "-"? DIGIT+ ("." DIGIT+)?
            item := {item}
            value := "[" {list} "]" -> list | STRING -> text | n:NUMBER -> number | "nil" -> nil"##
    );
    let edited = (0..inputs).map(|_| {
        let mut text = String::from(TEXT);
        let at = random.usize(..text.len());
        let new = random.choice(["", "'", "\\", " ", "\n", ",", ":", ".", "#", "\u{e9}"]);
        text.replace_range(at..at + random.usize(..2), new.unwrap());
        text
    });
    (grammar, edited.collect())
}
