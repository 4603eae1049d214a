//! The `prolog` command. Each `programs/*.out` is what SWI-Prolog prints for that program.

use std::io::Write;
use std::process::{Command, Stdio};

/// Standard output, standard error and the exit status.
fn prolog(arguments: &[&str], input: &str) -> (String, String, i32) {
    let mut child = Command::new(env!("CARGO_BIN_EXE_prolog"))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (text(output.stdout), text(output.stderr), output.status.code().unwrap())
}

fn run(name: &str, program: &str, goal: &str) -> (String, String, i32) {
    let path = format!("{}/{name}.pl", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, program).unwrap();
    prolog(&[&path, "-g", goal], "")
}

fn printed(text: &str) -> (String, String, i32) {
    (text.into(), String::new(), 0)
}

#[test]
fn programs_give_the_recorded_answers() {
    for name in ["nrev", "queens", "zebra", "derivative", "meta", "operators", "builtins"] {
        let expected = std::fs::read_to_string(format!("tests/programs/{name}.out")).unwrap();
        let found = prolog(&[&format!("tests/programs/{name}.pl"), "-g", "main"], "");
        assert_eq!(found, printed(&expected), "{name}");
    }
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let program = include_str!("programs/operators.pl").to_owned() + "t('one \\\nline').";
    let saved = format!("\u{feff}{}", program.replace('\n', "\r\n\t"));
    let expected = include_str!("programs/operators.out").to_owned();
    assert_eq!(run("cr", "% one line\rp.\r", "p"), printed(""));
    assert_eq!(
        run("saved", &saved, "main"),
        printed(&(expected + "'one \\tline'    'one \\tline'\n"))
    );
}

#[test]
fn loading_goes_on_after_each_error() {
    let program = "\
p(1).
p(2 3).
p(a = b = c).
p(4).
p('open).
p(x likes y).
:- op(700, xfx, likes).
p(x likes y).
p(99999999999999999999).
atom(_).
:- fail.
p(a :- b).
p(5).
p(6)";
    let (output, errors, status) = run("errors", program, "findall(X, p(X), All), write(All)");
    assert_eq!((&*output, status), ("[1,4,x likes y,5]", 1));
    let places = errors.lines().filter_map(|line| Some(line.split_once("errors.pl:")?.1));
    let expected = ["2:5", "3:9", "5:3", "6:5", "9:3", "10:1", "11:1", "12:5", "14:5"];
    assert_eq!(Vec::from_iter(places), expected, "{errors}");
    assert!(
        errors.contains("2 | p(2 3).\n  |     ^") && errors.contains("priority clash"),
        "{errors}"
    );
}

#[test]
fn the_prompt_gives_answers_on_request() {
    let input = "member(X, [1, 2, 3]).\n;\nX = f(Y,\n _Z), W = (a :- b).\nfail.\n1 < 2 ; fail.\n;\n\
                 foo(.\nbar.\nhalt(3).\ntrue.\n";
    let (output, errors, status) = prolog(&[], input);
    assert_eq!(output, "X = 1 ;\nX = 2 .\nX = f(Y,_Z),\nW = (a:-b).\nfalse.\ntrue ;\nfalse.\n");
    assert!(
        errors.contains("foo(.") && errors.contains("existence_error(procedure,bar/0)"),
        "{errors}"
    );
    assert_eq!(status, 3);
}

#[test]
fn the_exit_status_tells_how_the_goal_ended() {
    let status = |arguments: &[&str]| prolog(arguments, "").2;
    let goals = ["true.", "fail", "throw(x)", "X is 1 << 63", "(", "halt(7)"];
    assert_eq!(goals.map(|goal| status(&["-g", goal])), [0, 1, 2, 2, 2, 7]);
    assert_eq!([status(&["missing.pl"]), status(&["-g"]), status(&["--help"])], [2, 2, 0]);
    assert_eq!(run("start", ":- initialization(p).\np :- write(hi).", "true"), printed("hi"));
}

#[test]
fn deep_terms_and_goals_take_no_stack() {
    let program = format!(
        "sum({}1).
         nest(0, z) :- !.
         nest(N, s(T)) :- M is N - 1, findall(x, true, _), catch(nest(M, T), _, fail).
         main :- sum(Sum), N is Sum, nest(N, T), assertz(kept(T, _)), kept(T, _), write(T).",
        "1 + ".repeat(9_999),
    );
    let expected = format!("{}z{}", "s(".repeat(10_000), ")".repeat(10_000));
    assert!(run("deep", &program, "main") == printed(&expected));
}

#[test]
fn loading_goes_on_after_a_clause_that_nests_too_deep() {
    let program = format!("p({}a{}).\np(b).", "[".repeat(20_000), "]".repeat(20_000));
    let (output, errors, _) = run("nested", &program, "p(X), write(X)");
    assert!(output == "b" && errors.contains("nested.pl:1:"), "{errors}");
}

#[test]
fn a_clause_too_large_for_the_quick_way_gives_the_same_answers() {
    let answers = |padding: &str| {
        let program = format!(
            "p(X, f(X, Y), Z) :- member(Y, [1, 2]), _ = [{padding}], ( Y = 2, ! ; Z = X ).
             p(_, f(_, 3), last)."
        );
        run("large", &program, "findall(Y-Z, (p(a, f(_, Y), Z), ignore(Z = open)), L), write(L)")
    };
    assert_eq!(answers("x"), printed("[1-a,2-open]"));
    assert_eq!(answers(&["x"; 500].join(",")), printed("[1-a,2-open]"));
}

#[test]
fn cyclic_terms_are_an_error_where_they_must_be_finite() {
    for goal in ["write(X)", "_ is X", "assertz(p(X))", "throw(X)", "findall(X, true, _)", "X @< a"]
    {
        let goal = format!("X = X + 1, catch({goal}, error(E, _), write(E))");
        assert_eq!(prolog(&["-g", &goal], ""), printed("representation_error(acyclic_term)"));
    }
}
