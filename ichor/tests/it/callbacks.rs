//! Callbacks, sequences and the caller's own tokens.

use crate::support::{ENGINES, parser, peg};
use ichor::Engine;
use ichor::runtime::{
    Actions, Built, Callbacks, ErrorKind, Node, Outcome, Parser, Refined, RuleInput, TokenInput,
};
use std::cell::Cell;
use std::convert::Infallible;

const SUM: &str = r#"
    s := @native("T", "sum", operand) ";"
    operand := DIGIT | "(" @native("T", "sum", operand) ")" | "+" "+"
"#;

fn sum(input: &mut RuleInput) -> Option<Vec<Built>> {
    let mut left = input.parse("operand")?;
    while input.peek().is_some_and(|next| next.text == "+") {
        if input.trivia().len() > 1 {
            return input.reject("too much space");
        }
        let (plus, right) = (input.take()?, input.parse("operand")?);
        left = input.node("add", [left.label("left"), plus.uncaptured(), right]);
    }
    Some(vec![left])
}

/// The tree, or the error on one line.
fn show(parser: &Parser, callbacks: &Callbacks, source: &str) -> String {
    match parser.setup().callbacks(callbacks).parse(source) {
        Ok(tree) => {
            assert_eq!(tree.tokens().map(|token| token.text).collect::<String>(), source);
            tree.to_string()
        }
        Err(error) => format!("{error:#}"),
    }
}

#[test]
fn a_rule_callback_builds_nodes_of_its_own() {
    let (parser, callbacks) = (peg(SUM), Callbacks::new().rule("T", "sum", sum));
    let digit = |digit| format!("(operand (DIGIT \"{digit}\"))");
    let tree = format!("(s (add left:(add left:{} {}) {}))", digit(1), digit(2), digit(3));
    assert_eq!(show(&parser, &callbacks, "1 + 2+3;"), tree);
    assert_eq!(show(&parser, &callbacks, "1 + (2+;"), "1:8: expected an operand, found `;`");
    assert_eq!(show(&parser, &callbacks, "1  + 2;"), "1:4: too much space");

    let recovered = parser.setup().callbacks(&callbacks).parse_recovering("1 + + 2 + (3 + 4;");
    assert_eq!(recovered.errors.len(), 2, "{}", recovered.tree);
    assert!(recovered.tree.root().capture("add").is_some());
}

#[test]
fn callbacks_nest_deeply_up_to_a_limit() {
    let (parser, callbacks) = (peg(SUM), Callbacks::new().rule("T", "sum", sum));
    let nested = |depth| format!("{}1{};", "(".repeat(depth), ")".repeat(depth));
    assert!(show(&parser, &callbacks, &nested(9_000)).starts_with("(s "));
    let refusal = "1:10001: nesting of callbacks is deeper than 10000 levels";
    assert_eq!(show(&parser, &callbacks, &nested(20_000)), refusal);

    let source = nested(20_000) + "2;";
    let mut forms = parser.setup().callbacks(&callbacks).forms(&source);
    assert_eq!(forms.next().unwrap().unwrap_err().kind(), ErrorKind::Limit);
    forms.skip_past(";");
    assert_eq!(forms.next().unwrap().unwrap().root().text(), "2;");
}

const QUOTED: &str = r#"
    TEXT := @native("T", "text", item)
    s := item+
    item := DIGIT | TEXT | "(" item* ")"
"#;

/// `<…>`, in which `$` is followed by an item.
fn text(input: &mut TokenInput) -> Option<usize> {
    let (rest, mut offset) = (input.rest(), 1);
    rest.strip_prefix('<')?;
    loop {
        let Some(skipped) = rest[offset..].find(['$', '>']) else {
            return input.reject(0..1, "no `>`");
        };
        offset += skipped + 1;
        if rest[..offset].ends_with('>') {
            return Some(offset);
        }
        let inner = input.parse("item", offset)?;
        offset = inner.end();
        input.keep(inner, "insert");
    }
}

#[test]
fn a_token_callback_keeps_matches_as_children_on_every_engine() {
    let callbacks = Callbacks::new().token("T", "text", text);
    for engine in ENGINES {
        let parser = parser(engine, QUOTED);
        let tree = r#"(s (item (TEXT insert:(item (item (TEXT insert:(item (DIGIT "2")))))) (item (TEXT "<é>")))"#;
        assert_eq!(
            show(&parser, &callbacks, "<a $( <$2> ) b> <é>").replace(')', ""),
            tree.replace(')', "")
        );
        let kept = parser.setup().callbacks(&callbacks).parse("<$2>").unwrap();
        let digit = kept.node_at(2).unwrap().tokens().map(|it| (it.kind, it.is_trivia));
        assert_eq!(Vec::from_iter(digit), [("DIGIT", false)]);
        assert_eq!(show(&parser, &callbacks, "1 <a"), "1:3: no `>`");
        assert_eq!(
            show(&parser, &callbacks, "<a $(1 ?)>"),
            "1:8: expected an item or `)`, found `?`"
        );
        let recovered = parser.setup().callbacks(&callbacks).parse_recovering("(<$1> ?)");
        assert!(recovered.errors.len() == 1 && recovered.tree.to_string().contains("insert:"));
    }
}

#[test]
fn refine_picks_a_kind_from_the_tokens_before() {
    let callbacks = Callbacks::new().refine("T", "minus", |input| match input.previous() {
        None => Refined::Reject("no sign here".into()),
        Some(previous) if previous.text == "!" => Refined::Into("DIGIT"),
        Some(_) if input.before().next().is_some_and(|token| token.is_trivia) => {
            Refined::Into("SIGN")
        }
        Some(_) => Refined::Keep,
    });
    for engine in ENGINES {
        let parser = parser(
            engine,
            r#"MINUS := [-] @refine("T", "minus", SIGN)
            s := (DIGIT | MINUS | SIGN | "!")*"#,
        );
        assert_eq!(show(&parser, &callbacks, "1- -"), r#"(s (DIGIT "1") (MINUS "-") (SIGN "-"))"#);
        assert_eq!(show(&parser, &callbacks, "-"), "1:1: no sign here");
        assert_eq!(
            parser.parse_tokens("-", [("SIGN", 0..1)]).unwrap().to_string(),
            r#"(s (SIGN "-"))"#
        );
        assert!(
            show(&parser, &callbacks, "!-")
                .ends_with("picks `DIGIT`, which is not among its kinds: `SIGN`")
        );
    }
}

#[test]
fn a_lexer_that_runs_ahead_asks_no_callback_early() {
    for engine in ENGINES {
        let parser = parser(engine, r#"W := [a-z]+ @refine("T", "word")  s := (DIGIT | W)* ";""#);
        let asked = std::sync::Mutex::new(Vec::new());
        let callbacks = Callbacks::new().refine("T", "word", |input| {
            asked.lock().unwrap().push(input.text().to_owned());
            Refined::Keep
        });
        let mut setup = parser.setup().callbacks(&callbacks);
        let source = format!("1 a {} b 2 c;", "3 ".repeat(200));
        assert_eq!(ichor::runtime::internal::fall_back(&mut setup, &source), None);
        assert_eq!(asked.lock().unwrap().concat(), "abcabc");
        let late = format!("1; {} late", "2 ".repeat(50));
        asked.lock().unwrap().clear();
        assert!(ichor::runtime::internal::attempt(&mut setup, &late).0.is_none());
        assert_eq!(asked.lock().unwrap().concat(), "");
    }
}

#[test]
fn a_document_is_given_its_callbacks_with_each_edit() {
    let callbacks = Callbacks::new().token("T", "text", text);
    for engine in ENGINES {
        let parser = parser(engine, QUOTED);
        let mut document = parser.setup().callbacks(&callbacks).document("1 <a>".into());
        document.edit(0..1, "2").unwrap();
        let kinds: Vec<_> = document.errors().iter().map(|error| error.kind()).collect();
        assert_eq!((document.text(), kinds), ("2 <a>", vec![ErrorKind::Usage]));

        for (range, typed, errors) in [(4..4, " $3", 0), (0..0, "(", 1), (2..2, ")", 0)] {
            document.edit_with(range, typed, &callbacks).unwrap();
            let fresh = parser.setup().callbacks(&callbacks).parse_recovering(document.text());
            assert_eq!(document.tree().to_string(), fresh.tree.to_string());
            assert_eq!(document.errors().len(), errors, "{}", document.text());
        }
    }
}

#[test]
fn a_missing_or_misbehaving_callback_is_a_clear_error() {
    let (tokens, rules) = (peg(QUOTED), peg(r#"s := @native("T", "f")* DIGIT*"#));
    let missing = tokens.parse("1").unwrap_err();
    assert_eq!(missing.kind(), ErrorKind::Usage);
    assert_eq!(
        missing.message(),
        "the callback `T.text` is missing: supply it with `Callbacks::token`"
    );

    for (length, problem) in [
        (3, "gives a length of 3 bytes, which is past the end of the input"),
        (usize::MAX, "which is past the end of the input"),
        (1, "gives a length of 1 bytes, which is inside a character"),
        (0, "gives a length of 0"),
    ] {
        let shown = show(&tokens, &Callbacks::new().token("T", "text", |_| Some(length)), "é");
        assert!(shown.ends_with(problem), "{shown}");
    }
    let endless = Callbacks::new().token("T", "text", |input| Some(input.parse("item", 0)?.end()));
    assert!(show(&tokens, &endless, "?").contains("nesting of callbacks"));

    type Rule = fn(&mut RuleInput) -> Option<Vec<Built>>;
    let misbehaving: [(Rule, _); 3] = [
        (|_| Some(Vec::new()), "matches nothing, which needs `@hint(nullable: true)`"),
        (|input| Some(vec![input.parse("s")?]), "matches `s`, which its `@native` does not list"),
        (|input| Some(vec![input.take()?; 2]), "gives nodes that overlap or are out of order"),
    ];
    for (callback, problem) in misbehaving {
        let shown = show(&rules, &Callbacks::new().rule("T", "f", callback), "12");
        assert!(shown.ends_with(problem), "{shown}");
    }
}

/// `type a;` makes `a` a `TYPE` in later forms.
#[derive(Default)]
struct Types(Vec<String>);

const DECLARATIONS: &str = r#"
    NAME := [a-z]+ @refine("C", "name", TYPE)
    s := "type" NAME ";"? -> alias | TYPE NAME ";" -> variable
"#;

impl<'s> Actions<'s> for Types {
    type Value = &'s str;
    type Error = Infallible;

    fn rule(&mut self, node: Node<'_, 's>) -> Outcome<'s, Self> {
        let name = node.require("NAME")?.text();
        self.0.extend((node.name() == "alias").then(|| name.into()));
        Ok(name)
    }

    fn callbacks(&self) -> Callbacks<'_> {
        Callbacks::new().refine("C", "name", |input| {
            if self.0.iter().any(|name| name == input.text()) {
                Refined::Into("TYPE")
            } else {
                Refined::Keep
            }
        })
    }
}

#[test]
fn only_peg_evaluates_a_form_before_it_lexes_the_next() {
    let source = "type a a b; type c; c d;\n";
    let run = |engine| parser(engine, DECLARATIONS).run_sequence(source, &mut Types::default());
    assert_eq!(run(Engine::Peg).unwrap(), ["a", "b", "c", "d"]);
    assert_eq!(run(Engine::Lr).unwrap_err().span().start, 7);
    assert_eq!(peg(DECLARATIONS).run("a b;", &mut Types(vec!["a".into()])).unwrap(), "b");
}

#[test]
fn a_sequence_can_go_on_after_an_error() {
    for (engine, head) in
        ENGINES.into_iter().flat_map(|engine| [(engine, ""), (engine, "@scannerless")])
    {
        let parser = parser(engine, &format!(r#"{head} s := ALPHA "=" DIGIT ";""#));
        let (mut forms, mut seen) = (parser.setup().forms("a=1;b==2;c=3;?;d=4;e="), Vec::new());
        while let Some(form) = forms.next() {
            seen.push(form.map(|tree| tree.root().text()).map_err(|error| error.column()));
            forms.skip_past(";");
        }
        assert_eq!(
            seen,
            [Ok("a=1;"), Err(7), Ok("c=3;"), Err(14), Ok("d=4;"), Err(22)],
            "{engine:?} {head}"
        );
    }
}

#[test]
fn modes_carry_over_from_form_to_form() {
    let parser = peg(r#"OPEN := "<" @push(inner)
        WORD := @native("T", "word")
        @mode inner { LETTER := [a-z]   CLOSE := ">" @pop }
        s := OPEN | LETTER CLOSE? | WORD"#);
    let callbacks =
        Callbacks::new().token("T", "word", |input| input.rest().starts_with("ab").then_some(2));
    let forms = parser.setup().callbacks(&callbacks).forms("ab <ab> ab");
    let texts: Vec<_> = forms.map(|form| form.unwrap().root().text()).collect();
    assert_eq!(texts, ["ab", "<", "a", "b>", "ab"]);
}

#[test]
fn every_engine_takes_the_callers_tokens() {
    for engine in ENGINES {
        let parser = parser(
            engine,
            r#"INDENT := []   DEDENT := []   NAME := [a-z]+
            s := NAME (":" INDENT s+ DEDENT)?"#,
        );
        let source = "A:\n  B";
        let tokens =
            [("NAME", 0..1), (":", 1..2), ("INDENT", 5..5), ("NAME", 5..6), ("DEDENT", 6..6)];
        let tree = parser.parse_tokens(source, tokens.clone()).unwrap();
        assert_eq!(tree.to_string(), r#"(s (NAME "A") (INDENT "") (s (NAME "B")) (DEDENT ""))"#);
        assert_eq!(tree.tokens().map(|token| token.text).collect::<String>(), source);

        let error = |tokens: &[_]| parser.parse_tokens(source, tokens.to_vec()).unwrap_err();
        assert_eq!(error(&tokens[..4]).expected().len(), 3);
        assert_eq!(
            error(&[("NAME", 0..1), ("DEDENT", 1..1)]).message(),
            "expected `:` or end of input, found DEDENT"
        );
        assert_eq!(error(&[("WORD", 0..1)]).message(), "the grammar has no token `WORD`");
        assert_eq!(error(&[("NAME", 0..9)]).kind(), ErrorKind::Usage);
        assert_eq!(error(&[("NAME", 5..6), (":", 1..2)]).kind(), ErrorKind::Usage);

        let surplus = tokens.iter().cloned().chain([("DEDENT", 6..6)]);
        let recovered = parser.parse_tokens_recovering(source, surplus);
        assert!(recovered.tree.root().has_errors());
        assert_eq!(recovered.errors[0].help(), Some("remove the empty token"));
    }
}

#[test]
fn a_token_that_ends_as_it_begins_is_asked_about_once() {
    for engine in ENGINES {
        let rules = r#"QUOTED := @native("T", "quoted", words)   WORD := [a-z]+
            s := (QUOTED | WORD)*   words := WORD+"#;
        let calls = Cell::new(0);
        let callbacks = Callbacks::new().token("T", "quoted", |input| {
            input.rest().strip_prefix('`')?;
            calls.set(calls.get() + 1);
            let words = input.parse("words", 1)?;
            let end = words.end();
            input.keep(words, "");
            input.rest()[end..].starts_with('`').then_some(end + 1)
        });
        let item = r#" (WORD "a") (QUOTED (words (WORD "b")))"#;
        let shown = show(&parser(engine, rules), &callbacks, &"a `b` ".repeat(100));
        assert_eq!((shown, calls.get()), (format!("(s{})", item.repeat(100)), 200));
    }
}

#[test]
fn a_callback_that_goes_back_does_not_match_a_rule_again() {
    let parser = peg(r#"s := @native("T", "twice", atom)   atom := DIGIT | "(" s ")""#);
    let calls = Cell::new(0);
    let callbacks = Callbacks::new().rule("T", "twice", |input| {
        calls.set(calls.get() + 1);
        let start = input.position();
        input.parse("atom")?;
        input.seek(start);
        Some(vec![input.parse("atom")?])
    });
    let shown = show(&parser, &callbacks, &format!("{}1{}", "(".repeat(15), ")".repeat(15)));
    assert_eq!(shown, format!("{}(DIGIT \"1\"){}", "(s (atom ".repeat(16), "))".repeat(16)));
    assert_eq!(calls.get(), 16);
}

#[test]
fn after_a_whole_form_the_next_is_expected() {
    for engine in ENGINES {
        let parser = parser(engine, r#"s := "a" ";""#);
        let error = parser.setup().forms("a; ;").find_map(Result::err).unwrap();
        assert!(error.expected().iter().any(|it| it == "\"a\""), "{engine:?}: {error}");
    }
}
