//! `grammar!`.

use ichor_runtime::{ActionError, Callbacks, Refined};

ichor_macros::grammar!(mod digits = r#"@grammar "digits" @root digits  digits := DIGIT+"#);
ichor_macros::grammar!(mod letters = "@style abnf\nletters = 1*ALPHA\n");
ichor_macros::grammar! {
    /// From a file.
    pub(crate) mod script = file("src/script.aether");
}

ichor_macros::grammar!(mod words = r#"
    @grammar "words" @root word
    WORD := ALPHA+ @refine("words", "known", KNOWN)
    word := KNOWN | WORD
"#);

ichor_macros::grammar!(mod scripts = r#"
    @root pair
    @import "src/script.aether"
    pair := _twice<"!">
    _twice<item> := item item
"#);

#[test]
fn a_text_imports_from_the_folder_of_its_crate() {
    assert_eq!(scripts::parse("!!").unwrap().to_string(), r#"(pair "!!")"#);
}

/// Tells whether each word has been seen before.
struct Memory(Vec<String>);

impl words::TypedActions<'_> for Memory {
    type Value = bool;
    type Error = String;

    fn callbacks(&self) -> Callbacks<'_> {
        Callbacks::new().refine("words", "known", |input| {
            if self.0.iter().any(|word| word == input.text()) {
                Refined::Into("KNOWN")
            } else {
                Refined::Keep
            }
        })
    }

    fn word(&mut self, word: words::views::Word) -> Result<bool, ActionError<String>> {
        self.0.push(word.text().into());
        Ok(matches!(word, words::views::Word::Known(_)))
    }
}

#[test]
fn typed_actions_supply_callbacks() {
    let seen =
        words::run_sequence("a b a", &mut words::TypedActions::typed(&mut Memory(Vec::new())));
    assert_eq!(seen, Ok(vec![false, false, true]));
}

#[test]
fn a_grammar_in_the_source_or_in_a_file() {
    assert_eq!(digits::parse("1 2").unwrap().to_string(), r#"(digits (DIGIT "1") (DIGIT "2"))"#);
    assert_eq!(letters::parse("ab").unwrap().to_string(), r#"(letters "ab")"#);
    assert_eq!(script::parse("wait 1;").unwrap(), crate::script("wait 1;"));
}

ichor_macros::grammar!(mod beside = r#"
    @grammar "beside" @root both
    both   := before ";" after ";" other
    before := @native("Beside", "digit", digit) digit
    after  := digit @native("Beside", "digit", digit)
    other  := @native("Beside", "labelled", digit) next:ALPHA
    digit  := DIGIT
"#);

#[test]
fn an_accessor_does_not_take_a_callbacks_node_for_its_own() {
    let callbacks = Callbacks::new()
        .rule("Beside", "digit", |input| Some(vec![input.parse("digit")?]))
        .rule("Beside", "labelled", |input| Some(vec![input.parse("digit")?.label("next")]));
    let tree = beside::PARSER.setup().callbacks(&callbacks).parse("12;34;5x").unwrap();
    let both: beside::views::Both = tree.view().unwrap();
    let texts =
        [both.before().digit().text(), both.after().digit().text(), both.other().next().text()];
    assert_eq!(texts, ["2", "3", "x"]);
}
