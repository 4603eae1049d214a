//! A failure is put down to its cause, where that is not the input.

use crate::sandbox::{SUM, Sandbox};

fn grammar(rest: &str) -> Sandbox {
    Sandbox::new().with("g.aether", format!("@grammar \"g\" @root s {rest}"))
}

#[test]
fn a_yacc_grammar_needs_a_lexer_only_to_run() {
    let sandbox = (Sandbox::new().with("e.y", "%token NUM\n%%\ne : '-' e | error | NUM ;"))
        .with("t.aether", "NUM := [0-9]+");
    for command in ["parse e.y", "sample e.y", "test e.y"] {
        sandbox.run(command).exits(2).says("`NUM` has no definition").says("--with");
    }
    sandbox.run("check e.y").exits(0);
    sandbox.run("gen e.y -o e.rs").exits(0);
    sandbox.feed("parse e.y --with t.aether", "-1").exits(0);
}

#[test]
fn a_syntax_error_points_to_the_warnings_of_the_grammar() {
    let sandbox = grammar(r#"N := [a-z]+  I := [a-z]+  s := N (":" I)?"#);
    sandbox.feed("parse g.aether", "a:b").exits(1).says("1 warning").says("ichor check");
    assert_eq!(sandbox.feed("parse g.aether", "a").exits(0).err, "");
    assert!(!sandbox.feed("parse sum.aether", "+").exits(1).err.contains("ichor check"));
}

#[test]
fn a_blank_that_skip_left_out_is_explained() {
    let sandbox = grammar(r##"@skip C  C := "#"  s := DIGIT+"##);
    sandbox.feed("parse g.aether", "1 2").exits(1).says("`@skip SPACE, C`");
    assert!(!sandbox.feed("parse g.aether", "1?2").exits(1).err.contains("@skip"));
    grammar(r##"C := "#"  s := DIGIT+"##).run("check g.aether").exits(0).says("`@skip`");
}

#[test]
fn a_diagram_is_not_written_under_the_name_of_another_format() {
    let sandbox = Sandbox::new().with("d.png", "old");
    sandbox.run("diagram sum.aether -o d.png").exits(2).says("`.html`");
    assert_eq!(sandbox.read("d.png"), "old");
    sandbox.run("diagram sum.aether -o d.HTM").exits(0);
}

#[test]
fn an_odd_way_to_save_a_file_is_named() {
    const CASES: &str = "=== one\n1\n---\n";
    for encode in [u16::to_le_bytes, u16::to_be_bytes] {
        let wide = |text: &str| text.encode_utf16().flat_map(encode).collect::<Vec<_>>();
        let sandbox = Sandbox::new().with("w.aether", wide(SUM)).with("sum.cases", wide(CASES));
        sandbox.run("check w.aether").exits(2).says("UTF-16");
        sandbox.run("test sum.aether").exits(2).says("UTF-16");
    }
    let sandbox = Sandbox::new().with("sum.cases", CASES.replace('\n', "\r"));
    sandbox.run("test sum.aether").exits(2).says("with CR alone");
}

#[test]
fn a_last_line_break_is_named_if_nothing_else_is_wrong() {
    let sandbox = grammar("@noskip s := DIGIT+").with("n.abnf", "n = 1*DIGIT");
    for command in ["parse g.aether", "parse n.abnf"] {
        sandbox.feed(command, "12\n").exits(1).says("`printf %s`");
        sandbox.feed(command, "12\r\n").exits(1).says("`printf %s`");
        for input in ["1x\n", "12\n\n", "\n"] {
            assert!(!sandbox.feed(command, input).exits(1).err.contains("printf"), "{input:?}");
        }
    }
}

#[test]
fn abnf_that_was_written_for_bytes_is_named() {
    let is_named = |rules, input| {
        let sandbox = Sandbox::new().with("t.abnf", rules);
        sandbox.feed("parse t.abnf", input).exits(1).err.contains("`%x80-10FFFF`")
    };
    let utf8 = "text = *(ALPHA / %xC2-DF %x80-BF)";
    assert!(is_named("text = *(ALPHA / %x80-FF)", "a€") && is_named("text = *OCTET", "€"));
    assert!(is_named(utf8, "aé") && is_named(utf8, "Äa") && is_named("e = %xC3.A9", "é"));
    assert!(!is_named(utf8, "a1") && !is_named("text = *ALPHA", "é"));
    assert!(!is_named("text = *(%xC0-D6 / %x100-17F)", "€"));
}

#[test]
fn a_reserved_word_is_explained_where_a_name_would_do() {
    let sandbox = grammar(r#"N := [a-z]+  s := N "=" N (":" "ne")?"#);
    sandbox.feed("parse g.aether", "a = ne").exits(1).says("`'ne'`");
    assert!(!sandbox.feed("parse g.aether", "a ne").exits(1).err.contains("reserved"));
}

#[test]
fn an_alternative_that_wins_too_early_is_explained() {
    let sandbox = grammar(r#"s := node | edge  node := DIGIT  edge := (node | "x") "-" node"#);
    sandbox.feed("parse g.aether", "1 - 2").exits(1).says("put the longer alternative first");
    assert!(!sandbox.feed("parse g.aether", "1 2").exits(1).err.contains("glr"));
}

#[test]
fn a_chain_of_operators_that_do_not_associate_is_named() {
    let sandbox = grammar(r#"s := DIGIT > @nonassoc s "<" s"#);
    for command in ["parse g.aether", "parse --engine lr g.aether"] {
        sandbox.feed(command, "1 < 2 < 3").exits(1).says("chains operators of a `@nonassoc` level");
        assert!(!sandbox.feed(command, "1 < < 3").exits(1).err.contains("chains"));
    }
}

#[test]
fn a_grammar_after_its_input_is_named() {
    let sandbox = grammar("s := DIGIT").with("a.txt", "1");
    sandbox.feed("parse a.txt g.aether", "").exits(2).says("if g.aether is, it must come first");
}

#[test]
fn bytes_that_are_not_text_get_no_advice_on_order() {
    let sandbox = grammar(r#"@bytes @scannerless  s := "INFO\n"*"#).with("log", b"\xffINFO\n");
    let run = sandbox.run("parse g.aether log").exits(1).says("found the byte 0xFF");
    assert!(!run.err.contains("order"), "{}", run.err);
}

#[test]
fn a_missing_callback_points_to_the_warning_that_explains_it() {
    let sandbox = Sandbox::new().with("g.y", "%%\ns : 'a' ;").with("g.l", "%%\n[a-z]+ return ID;");
    sandbox.feed("parse g.y --with g.l", "a").exits(2).says("the grammar has 1 warning");
}

#[test]
fn a_stream_gets_the_advice_that_a_whole_parse_gets() {
    let cases = [
        (r#"N := [a-z]+  I := [a-z]+  s := i*  i := N (":" I)?"#, "a b:c", "`ichor check`"),
        (r#"N := [a-z]+  s := i*  i := N "=" N (":" "ne")?"#, "a = b c = ne", "`'ne'`"),
        (r#"s := i*  i := n | e  n := DIGIT  e := (n | "x") "-" n"#, "1 - 2", "longer alternative"),
        (r#"@noskip s := i*  i := DIGIT "\n""#, "\u{feff}1\n2\r\n3\n", "ends in CRLF"),
    ];
    for (rules, input, advice) in cases {
        for command in ["parse g.aether", "parse g.aether --each i"] {
            grammar(rules).feed(command, input).exits(1).says(advice);
        }
    }
}

#[test]
fn what_keep_hides_is_put_down_to_it() {
    let sandbox = Sandbox::new().with("G.g4", "grammar G; s : t EOF ; t : 'a' # Let | 'b' # If ;");
    for command in ["query G.g4 (t) --keep s", "query G.g4 (Let) --keep s"] {
        sandbox.feed(command, "a").exits(2).says("fits the grammar without `--keep`");
    }
    assert!(!sandbox.feed("query G.g4 (u) --keep s", "a").exits(2).err.contains("--keep"));
    sandbox.feed("parse G.g4 --keep s --each t", "a").exits(2).says("that rule is hidden");
}

#[test]
fn the_start_of_input_is_refused_under_the_name_that_pest_gives_it() {
    let sandbox = Sandbox::new().with("g.pest", r#"s = { SOI ~ "a" ~ EOI }"#);
    sandbox.run("check g.pest --engine lr").exits(2).says("`SOI`");
}
