//! Questions about a grammar, whole or half typed.

use super::{Document, Role};

const EVERY_CONSTRUCT: &str = include_str!("../every_construct.aether");

/// The document, and the offset of the `¦` in `text`.
fn at_mark(text: &str) -> (Document, usize) {
    (Document::new(&text.replace('¦', "")), text.find('¦').unwrap())
}

#[test]
fn every_question_is_answered_on_damaged_text() {
    let mut random = fastrand::Rng::with_seed(1);
    let splices = ["", "", "(", "\"", "[", "/", "\\", "@", "é😀", ":=", "}", "{1", "$", "\r", "->"];
    let mut with_shapes = 0;
    for _ in 0..400 {
        let start = random.usize(..EVERY_CONSTRUCT.len());
        let length = if random.u8(..5) == 0 { usize::MAX / 2 } else { random.usize(..12) };
        let rest = EVERY_CONSTRUCT.get(start + length..).unwrap_or_default();
        let text =
            [&EVERY_CONSTRUCT[..start], splices[random.usize(..splices.len())], rest].concat();
        let document = Document::new(&text);
        assert!(document.problems().iter().all(|it| text.get(it.span.range()).is_some()));
        assert!(document.highlights().is_sorted_by(|one, next| one.0.end <= next.0.start));
        assert!(document.entries().iter().all(|it| it.name.end <= it.extent.end));
        for offset in [start, text.floor_char_boundary(random.usize(..=text.len()))] {
            assert!(document.completion(offset).typed.end == offset);
            let name = document.name_at(offset).map(|name| &text[name]);
            assert!(document.references(offset).into_iter().all(|it| Some(&text[it]) == name));
            document.hover(offset);
        }
        let hover = text.find("\nwords").and_then(|line| document.hover(line + 1));
        with_shapes += usize::from(hover.is_some_and(|it| it.contains("Starts with `\"one\"`")));
    }
    assert!(with_shapes > 270, "{with_shapes}");
}

#[test]
fn names_of_different_roles_are_kept_apart() {
    let text = "@start a @root a  a := a:A b -> c  b := a:a  A := a:. $a @push(a)  @mode a (A) { }";
    let document = Document::new(text);
    let uses = |first: &str| {
        let places = document.references(text.find(first).unwrap());
        places.into_iter().map(|place| place.start).collect::<Vec<_>>()
    };
    assert_eq!(uses("a @root"), [7, 63, 73]);
    assert_eq!(uses("a :="), [15, 18, 42]);
    assert_eq!(uses("a:A"), [23]);
    assert_eq!(uses("a:."), [50, 55]);
    let roles: Vec<_> = document.entries().iter().map(|entry| entry.role).collect();
    assert_eq!(roles, [Role::Rule, Role::Rule, Role::Token, Role::Mode]);
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let (document, offset) = at_mark("¦a := b -> c  b := B  B := DIGIT");
    for new in ["b", "c", "B", "two words", ""] {
        assert!(document.rename(offset, new).is_err(), "{new}");
    }
    assert_eq!(document.rename(offset, "new-name").unwrap().len(), 1);
    let (document, offset) = at_mark("a := ¦B  B := DIGIT");
    assert_eq!(document.rename(offset, "SPACE").unwrap_err(), "`SPACE` is built in");
}

#[test]
fn a_rename_reaches_every_use_and_captures_no_other_name() {
    for (text, new, places) in [
        ("s := ¦tag:N close  close := $tag", "name", Some(2)),
        ("s := ¦tag:N $tag  t := tag:N $tag", "name", Some(2)),
        ("s := ¦tag:N t  t := key:N $tag", "key", None),
        ("p<¦x> := x  p<x> |= x x", "y", Some(5)),
        ("p<x> := x ¦y  y := N", "x", None),
        ("p<x> := x  s := ¦y  y := N", "x", Some(2)),
        ("s := \"a\"¦b  b := N", "i", None),
        ("p<x> := x^sum  e := N > @level(¦sum) e e", "add", None),
    ] {
        let (document, offset) = at_mark(text);
        assert_eq!(document.rename(offset, new).ok().map(|it| it.len()), places, "{text}");
    }
}

#[test]
fn completion_offers_what_fits() {
    let words = |text: &str| {
        let (document, offset) = at_mark(&format!("{text}\nr := T  T := \"t\"  @mode m {{ }}"));
        let words = document.completion(offset).words.into_iter().map(|(word, _)| word);
        words.filter(|word| word.len() < 5 || word.starts_with("@s")).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(words("s := (r | ¦"), "s r T HEX");
    assert_eq!(words("S := T¦"), "S T HEX");
    assert_eq!(words("S := n:T $¦"), "n");
    assert_eq!(words("S := T @push(¦"), "m main");
    assert_eq!(words("@engine ¦"), "peg lr glr");
    assert_eq!(words("@root ¦"), "r");
    assert_eq!(words("@s¦"), "@skip @start @scannerless @style @pop @samecol @bof @eof");
    assert_eq!(words("s := \"a¦b\" ; c"), "");
    assert_eq!(words("; c¦"), "");
}

#[test]
fn hover_gives_shapes_and_first_tokens_beside_errors() {
    let (document, offset) = at_mark(
        "@grammar \"g\" @root s\n; A <call>.\n¦s := at:\"@\"? head (\",\" nope)* [a]\nhead := DIGIT | \"`\"\nbad := (",
    );
    assert_eq!(
        document.hover(offset).unwrap(),
        "```aether\ns := at:\"@\"? head (\",\" nope)* [a]\n```\n\nA &lt;call>.\n\n\
         `s` captures `at` (optional), `head` (one), `nope` (list).\n\n\
         Starts with `\"@\"`, `DIGIT`, ``\"`\"``."
    );
}

#[test]
fn parameters_levels_and_imported_names_lead_to_their_definitions() {
    let base = "@grammar \"g\" @root e\n; A word.\nN := [a-z]+\ne := N > @level(sum) e \"+\" e";
    let text =
        "@import \"base.aether\"\ne^sum |= e _list<N>\n_list<item> := \"[\" item* e^sum \"]\"";
    let loader = crate::Loader::default().import_text("base.aether", base);
    let document = Document::with_imports(&loader, "main.aether", text);
    assert_eq!(document.problems(), []);
    let at = |part: &str| text.find(part).unwrap();
    let elsewhere =
        |part: &str| document.definition_elsewhere(at(part)).map(|it| it.start as usize);

    assert_eq!(document.definition(at("item*")).unwrap().start, at("item>"));
    assert_eq!(document.rename(at("item*"), "each").unwrap().len(), 2);
    assert_eq!(document.references(at("sum |=")).len(), 2);
    assert_eq!([elsewhere("N>"), elsewhere("sum |=")], [base.find("N :="), base.find("sum")]);
    assert_eq!([elsewhere("base"), elsewhere("_list")], [Some(0), None]);
    assert!(document.hover(at("N>")).unwrap().contains("A word."));
    assert!(document.rename(at("N>"), "M").unwrap_err().contains("base.aether:3:1"));
    assert_eq!(
        document.completion(at("sum \"]")).words,
        [("sum".into(), Some(super::Role::Level))]
    );
    assert_eq!(document.entries().len(), 2);
}

#[test]
fn a_problem_is_shown_in_the_file_at_hand() {
    let (main, part) =
        ("@grammar \"g\" @root s @import \"part.aether\" s := pair N := [a-z]", "pair := N M");
    let loader = crate::Loader::default().import_text("part.aether", part);
    let shown = |document: Document| -> Vec<_> {
        let place = |it: &ichor_ir::Diagnostic| {
            (document.sources().text(it.span).to_owned(), it.message.clone())
        };
        document.problems().iter().map(place).collect()
    };
    let message = "the token `M` is not defined";
    assert_eq!(
        shown(Document::with_imports(&loader, "main.aether", main)),
        [("\"part.aether\"".into(), format!("part.aether:1:11: {message}"))]
    );
    let as_part = Document::imported_by(&loader, "main.aether", main, "part.aether").unwrap();
    assert_eq!(shown(as_part), [("M".into(), message.into())]);
}
