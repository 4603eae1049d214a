//! Typed views and typed actions.

use crate::{SCRIPT_VM, parser, script};
use generated::script::views::{Atom, Expr, Let, NumberToken, Script, Statement};
use generated::script::{TypedActions, views};
use ichor_runtime::ActionError;

#[test]
fn accessors_have_the_shape_of_their_capture() {
    let tree = script("let x = 1 + -(2); if x {} stop;");
    let statements: Vec<_> = tree.view::<Script>().unwrap().statement().collect();
    let [Statement::Let(binding), Statement::If(branch), Statement::Stop(stop)] = statements[..]
    else {
        panic!("{statements:?}")
    };
    assert_eq!(
        (binding.name().text(), binding.mutable(), stop.span().range()),
        ("x", None, 26..31)
    );
    assert_eq!((branch.then().statement().count(), branch.otherwise().is_some()), (0, false));

    let Some(outer @ Atom::Atom(inner)) = binding.expr().atom().nth(1) else { panic!() };
    let Atom::Expr(sum) = inner.get() else { panic!() };
    assert_eq!([outer.text(), inner.get().text(), sum.text()], ["-(2)", "(2)", "2"]);
}

#[test]
fn another_kind_or_grammar_is_refused() {
    let refusal = script("stop;").view::<Let>().unwrap_err().to_string();
    assert!(refusal.ends_with("Let` is no view of a `script` node"), "{refusal}");
    let other = parser("root := DIGIT").parse("1").unwrap();
    assert!(
        other.view::<Script>().unwrap_err().to_string().contains("this tree's grammar, `test`")
    );
    assert!(other.eval(&mut Sum.typed()).unwrap_err().message().contains("this tree's grammar"));
}

/// Calls every accessor below `statement`, and counts the statements.
fn visit(statement: Statement) -> usize {
    fn visit_atom(atom: Atom) {
        match atom {
            Atom::Expr(expr) => expr.atom().for_each(visit_atom),
            Atom::Atom(inner) => visit_atom(inner.get()),
            Atom::Number(_) | Atom::Name(_) => {
                assert!(!atom.text().is_empty() || atom.node().has_errors())
            }
        }
    }
    let leaf = match statement {
        Statement::If(it) => {
            it.test().atom().for_each(visit_atom);
            let blocks = it.otherwise().into_iter().chain([it.then()]);
            return 1 + blocks.flat_map(|block| block.statement()).map(visit).sum::<usize>();
        }
        Statement::Let(it) => {
            it.expr().atom().for_each(visit_atom);
            it.name().text()
        }
        Statement::Wait(it) => it.number().text(),
        Statement::Move(it) => it.number().text(),
        Statement::Turn(it) => it.direction().name().text(),
        Statement::Set(it) => {
            it.setting().map(|it| it.key().text().min(it.number().text())).min().unwrap_or("{}")
        }
        Statement::Stop(it) => it.text(),
    };
    assert!(!leaf.is_empty() || statement.node().has_errors());
    1
}

#[test]
fn views_of_a_recovered_tree_do_not_panic_and_actions_refuse_it() {
    let source =
        "let x = 1 + - ( y ) ; if x { wait 2 ; } else { turn left ; } set { a : 1 , b : 2 } stop ;";
    let words: Vec<_> = source.split(' ').collect();
    let (mut broken, mut seen) = (0, 0);
    for engine in ichor::Engine::ALL {
        let grammar = ichor::Grammar::loader().engine(engine).load("src/script.aether").unwrap();
        let parser = grammar.compile().unwrap();
        for (index, replacement) in
            (0..words.len()).flat_map(|at| [(at, ""), (at, "?"), (at, ") 7")])
        {
            let mutant = [&words[..index], &[replacement], &words[index + 1..]].concat().join(" ");
            let recovered = parser.parse_recovering(&mutant);
            seen += recovered.tree.view::<Script>().unwrap().statement().map(visit).sum::<usize>();
            if !recovered.errors.is_empty() {
                broken += 1;
                let error = recovered.tree.eval(&mut Sum.typed()).unwrap_err();
                assert!(error.message().contains("holds a syntax error"), "{mutant}: {error}");
            }
        }
    }
    assert!(broken > 6 * words.len() && seen > 4 * broken, "{broken} {seen}");

    let recovered = generated::script::parse_recovering("let x = 1 + 2; wait ;");
    let statements: Vec<_> = recovered.tree.view::<Script>().unwrap().statement().collect();
    let Some(Statement::Let(intact)) = statements.first() else { panic!("{statements:?}") };
    assert_eq!(intact.expr().eval(&mut Sum), Ok(3));
}

#[test]
fn awkward_names_get_predictable_spellings() {
    use generated::awkward_names::views::*;

    let source = "type 1 Self 2 (3)  option 4 #5  other 6 7 8 9  plain  a-b 10 11  a_b <#1 #2>  node #3  result 4";
    let tree = generated::awkward_names::parse(source).unwrap();
    let root: Self_ = tree.view().unwrap();
    let first = root.type_().next().unwrap();
    let texts =
        [first.type_().text(), first.self_().unwrap().text(), first.fn_().unwrap().super_().text()];
    assert_eq!((texts, first.crate_().count()), (["1", "Self", "3"], 1));
    let options: Vec<_> = root.option().collect();
    let [Option::None(none), Option::Ok(ok), Option::Other(_)] = options[..] else { panic!() };
    let _: (OptionNone, NumberToken) = (none, none.number_token());
    assert_eq!([none.number().unwrap().text(), ok.text_().text()], ["#5", "6"]);
    let (hyphen, underscore): (AB, AB2) =
        (root.a_b().next().unwrap(), root.a_b_2().next().unwrap());
    assert_eq!([hyphen.a_b().text(), hyphen.a_b_2().text()], ["10", "11"]);
    assert!(matches!(underscore.x(), ABX::Group(group) if group.number().count() == 2));
    assert!(matches!(root.node_().next(), Some(Node::Number(_))));
    assert!(matches!(root.result().next(), Some(Result::None(_))));
    assert!(generated::awkward_names::parse("\" ' { } {} */ /* \\ r#\" \u{202e} é").is_ok());
}

#[test]
fn a_rule_may_have_a_name_without_letters() {
    assert_eq!(generated::words::parse("to be").unwrap().root().captures("word").count(), 2);
}

#[test]
fn an_imported_grammar_has_views() {
    let tree = generated::version::parse("1.20-beta").unwrap();
    let version: generated::version::views::Version = tree.view().unwrap();
    assert_eq!((version.minor().text(), version.tag().map(|tag| tag.text())), ("20", Some("beta")));
}

/// It has the handlers that have no default, and those of `expr` and `NUMBER`.
struct Sum;

type Outcome = Result<i64, ActionError<&'static str>>;

impl TypedActions<'_> for Sum {
    type Value = i64;
    type Error = &'static str;

    fn expr(&mut self, expr: Expr) -> Outcome {
        expr.atom().map(|atom| atom.eval(self)).sum()
    }

    fn atom(&mut self, atom: Atom) -> Outcome {
        match atom {
            Atom::Number(number) => number.eval(self),
            Atom::Name(name) => name.eval(self),
            Atom::Expr(expr) => expr.eval(self),
            Atom::Atom(negated) => Ok(-negated.get().eval(self)?),
        }
    }

    fn number_token(&mut self, number: NumberToken) -> Outcome {
        number.node().parse_text()
    }

    fn wait(&mut self, _: views::Wait) -> Outcome {
        Err("not a sum")?
    }

    fn move_(&mut self, _: views::Move) -> Outcome {
        Err("not a sum")?
    }

    fn turn(&mut self, _: views::Turn) -> Outcome {
        Err("not a sum")?
    }
}

#[test]
fn typed_actions_run_on_both_backends() {
    for parser in [&generated::script::PARSER, &SCRIPT_VM] {
        let run = |root, source| parser.setup().root(root).unwrap().run(source, &mut Sum.typed());
        assert_eq!(run("expr", "1 + -(2 + --3)"), Ok(-4));
        assert_eq!(run("statement", "wait 1;").unwrap_err().message(), "not a sum");
        assert!(run("expr", "x").unwrap_err().message().starts_with("`NAME` has no handler"));
    }
}

#[test]
fn a_handler_that_would_lose_an_operator_has_no_default() {
    let rust = ichor::Grammar::load("src/script.aether").unwrap().to_rust().unwrap();
    let rust: String = rust.split_whitespace().collect();
    let required = rust.split("fn").filter(|item| item.contains("ActionError<Self::Error>>;"));
    let names: Vec<_> = required.filter_map(|item| item.split('(').next()).collect();
    assert_eq!(names, ["atom", "wait", "move_", "turn"]);
}
