//! The types and the errors of sample programs.

use example_infer::infer;

const LISTS: &str = include_str!("../lists.txt");

#[test]
fn infers_the_most_general_types_however_the_file_is_saved() {
    let expected = [
        "compose : (a -> b) -> (c -> a) -> c -> b",
        "fold : (a -> b -> b) -> b -> [a] -> b",
        "map : (a -> b) -> [a] -> [b]",
        "lengths : (Int, Int)",
        "swap : (a, b) -> (b, a)",
    ];
    for source in [
        LISTS.to_owned(),
        LISTS.replace('\n', "\r\n"),
        LISTS.replace('\n', "\r"),
        LISTS.replace("    ", "\t"),
        LISTS.replace('\n', "\n  "),
        format!("\u{feff}{}", LISTS.trim_end()),
    ] {
        assert_eq!(infer(&source).unwrap(), expected);
    }
}

#[test]
fn names_shadow_and_only_let_generalises() {
    let source = "\
let x = 1
let x = (x, fn x -> x + 1 < 2)
let keep y =
    let constant z = y
    (constant 1, constant true)";
    assert_eq!(infer(source).unwrap(), ["x : Int", "x : (Int, Int -> Bool)", "keep : a -> (a, a)"]);
}

#[test]
fn errors_stand_at_their_spans() {
    for (source, place, message) in [
        ("let x = 1 + true", "1:13", "expected `Int`, found `Bool`"),
        ("let x = 1 2", "1:9", "expected `a -> b`, found `Int`"),
        ("let x = [1, \"a\"]", "1:13", "expected `Int`, found `String`"),
        ("let x = if 1 then 2 else 3", "1:12", "expected `Bool`, found `Int`"),
        ("let f g = (g 1, g true)", "1:19", "expected `Int`, found `Bool`"),
        ("let f g =\n  let h = g\n  (h 1, h true)", "3:11", "expected `Int`, found `Bool`"),
        ("let f x =\n  if x then\n    1\n  else\n    x\n", "5:5", "expected `Int`, found `Bool`"),
        ("let f x = x x", "1:13", "the type would contain itself"),
        ("let a =\n  let b = 1\n  b\nlet c = b", "4:9", "`b` is not defined"),
        ("let a =\n    let b = 1\n  b", "3:1", "matches no enclosing block"),
        ("let a = 1\n  let b = 2", "2:3", "INDENT"),
    ] {
        let report = infer(source).unwrap_err().path("file").to_string();
        assert!(
            report.contains(&format!("file:{place}\n")) && report.contains(message),
            "{report}"
        );
    }
}

#[test]
fn a_type_that_explodes_is_refused() {
    let source = "let f x = (x, x)\n".to_owned() + &"let g = f\nlet f x = g (g x)\n".repeat(40);
    assert!(infer(&source).unwrap_err().to_string().contains("its type has more than"));
}
