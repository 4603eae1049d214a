//! Programs, on both backends.

use example_lisp::{Lisp, lisp};

/// The last value, or the error and the text that it points at.
fn run(source: &str) -> String {
    let vm = ichor::Grammar::load("src/lisp.aether").unwrap().compile().unwrap();
    let [generated, vm] =
        [&lisp::PARSER, &vm].map(|parser| match Lisp::new(parser).unwrap().run(source) {
            Ok(values) => values.last().unwrap().to_string(),
            Err(error) => format!("{}: {}", &source[error.span().range()], error.message()),
        });
    assert_eq!(generated, vm);
    generated
}

#[test]
fn if_and_quote_leave_forms_unevaluated() {
    assert_eq!(run("(if (< 1 2) 'yes (undefined))"), "yes");
    assert_eq!(run("(quote (+ 1 'x ()))"), "(+ 1 (quote x) ())");
}

#[test]
fn closures_keep_their_variables() {
    assert_eq!(
        run("(define add (lambda (n) (lambda (m) (+ n m)))) (map (add 10) '(1 -2))"),
        "(11 8)"
    );
    assert_eq!(
        run("(define ! (lambda (n) (if (= n 0) 1 (* n (! (- n 1)))))) (! 20)"),
        "2432902008176640000"
    );
}

#[test]
fn a_closure_outlives_its_source() {
    let mut lisp = Lisp::new(&lisp::PARSER).unwrap();
    lisp.run(&String::from("(define twice (lambda (n) (* n 2)))")).unwrap();
    assert_eq!(lisp.run("(twice 21)").unwrap()[0].to_string(), "42");
}

#[test]
fn macros_rewrite_forms() {
    assert_eq!(run("(let ((x 1) (y 2)) (let ((x y) (y x)) (list x y)))"), "(2 1)");
    assert_eq!(run("(list (and) (and 1 2 3) (and 1 false (undefined)))"), "(true 3 false)");
    let unless = "\u{feff}; mine\r\n(define unless (macro (test form) (list 'if test false form)))";
    assert_eq!(run(&format!("{unless} (unless (= 1 2) 'ran)")), "ran");
}

#[test]
fn errors_point_at_their_form() {
    assert_eq!(run("(+ 1 x)"), "x: `x` is not defined");
    assert_eq!(run("(+ 1 (first '()))"), "(first '()): `first` cannot take (())");
    assert_eq!(run("(1 2)"), "1: 1 is not a function");
    assert_eq!(run("(lambda (1) 2)"), "(lambda (1) 2): this `lambda` is malformed");
    assert_eq!(run("((lambda (a b) a) 1)"), "((lambda (a b) a) 1): expected (a b), found (1)");
    assert_eq!(run("(not (let ((a 1)) b))"), "(let ((a 1)) b): `b` is not defined");
    assert_eq!(
        run("((macro () +))"),
        "((macro () +)): a macro gives a form, and #<function> is none"
    );
}

#[test]
fn endless_recursion_and_deep_data_are_errors() {
    assert!(run("(define f (lambda () (f))) (f)").contains("too deeply"));
    assert!(run(&format!("'{}{}", "(".repeat(5000), ")".repeat(5000))).contains("500 deep"));
}
