use crate::{Files, file};

fn bnf(text: &str) -> Files<'_> {
    file("g.bnf", text)
}

#[test]
fn bare_terminals() {
    let block = bnf("<block> ::= begin <list> end\n\
        <list> ::= <a statement> | <list> ; <a statement>\n\
        <a statement> ::= <empty> | x := (<digit>) | x<relation><digit>\n\
        <relation> ::= < | <= | >\n<digit> ::= 0|1\n<empty> ::=");
    block.decides(&["beginend", "beginx:=(1);x<=0;end"], &["begin end", "beginx:=1end"]);
    bnf("<s> ::= \" <d> \" | a || b | ε\n<d> ::= 0\n<q> ::= ' | ( | '")
        .decides(&["\"0\"", "a||b", ""], &["a"]);
}

#[test]
fn quoted_terminals() {
    let text = "; digits\n<n> ::= <d><n> | '' ; or none\n  <d> ::= \"0\" | '\"' | \"|\" | \"\\\";";
    bnf(text).decides(&["", "0\"|\\"], &[";"]);
    bnf(&text.replace('\n', "\r")).decides(&["0\"|\\"], &[";"]);
    file("G.BNF", text).decides(&["0"], &[";"]);
    bnf(text).root("<d>").decides(&["0"], &["00"]);
    bnf("<a> ::= \"x\" | <b>; <b> ::= y | 1").decides(&["x", "y", "1"], &["y;"]);
}

#[test]
fn a_semicolon_after_every_rule_is_no_terminal() {
    bnf("<a> ::= x <b> ;\n<b> ::= y | z ;\n").decides(&["xz"], &["xz;"]);
    bnf("<a> ::= x <b> ;\n<b> ::= y | z\n").decides(&["xz;"], &["xz"]);
}

#[test]
fn what_might_be_an_extension_is_not_guessed_at() {
    bnf("<a> ::= \"x\" { \"y\" }").refused(&["g.bnf:1:13", "not quoted"]);
    bnf("<a> ::= \"x\" | \"y\n").refused(&["g.bnf:1:15", "not closed"]);
    bnf("<a> ::= “x”").refused(&["curly quote"]);
}

#[test]
fn an_ellipsis_is_no_range() {
    for body in ["a | b | ... | z", "a|…|z", "'a' | ... | 'z'", "'a' | … | 'z'"] {
        bnf(&format!("<s> ::= {body}")).refused(&["has no ranges"]);
    }
    bnf("<s> ::= a | b , ... | ...").decides(&["b,...", "..."], &["b"]);
    bnf("<s> ::= 'a' | '...' | 'z'").decides(&["..."], &["b"]);
}
