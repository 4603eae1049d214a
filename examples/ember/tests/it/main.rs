//! Golden programs, errors and the command. `.ci/suites/ember.sh` holds the goldens to Lua.

use example_ember::ember;
use ichor_runtime::{Parser, RunError};
use std::process::Command;
use std::sync::LazyLock;

fn run(source: &str) -> Result<Vec<u8>, RunError<String>> {
    static VM: LazyLock<Parser> =
        LazyLock::new(|| ichor::Grammar::load("src/ember.aether").unwrap().compile().unwrap());
    let outcome = example_ember::run(&ember::PARSER, source);
    assert_eq!(example_ember::run(&VM, source), outcome);
    outcome
}

#[test]
fn golden_programs_print_what_lua_prints() {
    let paths = std::fs::read_dir("tests/golden").unwrap().map(|entry| entry.unwrap().path());
    let programs = Vec::from_iter(paths.filter(|path| path.extension().unwrap() == "ember"));
    assert!(programs.len() >= 12);
    for path in programs {
        let source = std::fs::read_to_string(&path).unwrap();
        let expected = std::fs::read_to_string(path.with_extension("out")).unwrap();
        let windows = format!("\u{feff}{}", source.trim_end().replace('\n', "\r\n"));
        for saved in [windows, source.replace('\n', "\r"), source] {
            assert_eq!(String::from_utf8(run(&saved).unwrap()).unwrap(), expected, "{saved}");
        }
    }
}

#[test]
fn each_error_points_at_the_exact_text() {
    for (source, culprit, message) in [
        ("1 + * 2", "*", "expected"),
        ("return 0x", "0x", "malformed number"),
        ("1 + pi", "pi", "no variables"),
        ("1 .. [=[ ]]", "[=[", "unfinished"),
        ("'a\\qb'", "\\q", "invalid escape"),
        ("'é\\256'", "\\256", "invalid escape"),
        ("\"x\" * 2", "\"x\"", "arithmetic on a string"),
        ("1 + 2 // (3 - 3)", "(3 - 3)", "by zero"),
        ("1 | 2.5", "2.5", "no integer representation"),
        ("'a' .. nil", "nil", "concatenate a nil"),
        ("#true", "true", "length of a boolean"),
        ("true and 1 < '2'", "1 < '2'", "compare number with string"),
    ] {
        let error = run(source).unwrap_err();
        assert_eq!(&source[error.span().range()], culprit);
        assert!(error.message().contains(message), "{error}");
    }
}

#[test]
fn random_input_never_crashes() {
    let pieces =
        Vec::from_iter("1 0x . e p - ^ // % << .. ( ) ' ' ' \\ u{ } x z é [[ ]] # nil".split(' '));
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let bytes = Vec::from_iter((0..64).map(|_| rng.u8(..)));
        assert!(run(&String::from_utf8_lossy(&bytes)).is_err());
        let soup: String = (0..rng.u8(1..6)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        for source in [format!("-\"{soup}\""), soup] {
            assert!(
                run(&source).err().is_none_or(|error| source.get(error.span().range()).is_some())
            );
        }
    }
}

#[test]
fn the_command_shows_each_stage() {
    let ember = |arguments: &[&str]| {
        let output = Command::new(env!("CARGO_BIN_EXE_ember")).args(arguments).output().unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    };
    assert_eq!(ember(&["tokens", "-e", "- 1"]), (0, "0..1\t\"-\"\t-\n2..3\tNUMBER\t1\n".into()));
    assert!(ember(&["ast", "-e", "return 1 + 2"]).1.contains("arithmetic"));
    assert_eq!(ember(&["run", "-e", "-2 ^ 2"]), (0, "-4.0\n".into()));
    assert!(ember(&["run", "tests/golden/precedence.ember"]).1.starts_with("70\t"));
    let (status, report) = ember(&["run", "-e", "1 + * 2"]);
    assert!(status == 1 && report.contains("1 | 1 + * 2\n  |     ^"), "{report}");
}
