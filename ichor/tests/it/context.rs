//! Contextual tokens and remembered text: the fast path and recovery, held to the plain engines.

use crate::support::{ENGINES, parser, peg};
use fastrand::Rng;
use ichor::runtime::{ErrorKind, Parser, internal};
use ichor::{Engine, Grammar};

const TOKENS: &str = r#"
    N := [a-c]+
    CLOSE := ">" @contextual
    REGEX := "/" [^/]+ "/" @contextual
    NESTED := "<" (NESTED | [a-c ])* ">" @contextual
    OPEN := tag:"!"* "'" @push(quoted)
    @mode quoted { END := "'" $tag @pop  TEXT := (!("'" $tag) .)+ }
"#;

/// Each terminal, with texts that it may match.
const TERMINALS: [(&str, &[&str]); 8] = [
    ("N", &["a", "b", "ab"]),
    ("CLOSE", &[">"]),
    ("REGEX", &["/a/", "/ >'/"]),
    ("NESTED", &["<<a>b>", "<>"]),
    ("OPEN TEXT END", &["'a'", "!'a'b'!"]),
    (r#""/""#, &["/"]),
    (r#"">>""#, &[">>"]),
    (r#""<""#, &["<"]),
];
const RULES: [&str; 3] = ["x", "y", "_z"];

/// An item of a rule, and a text that is likely to match it.
fn item(random: &mut Rng, engine: Engine, depth: u32) -> (String, String) {
    let (terminal, texts) = TERMINALS[random.usize(..TERMINALS.len())];
    match random.u8(..if depth == 0 { 5 } else { 10 }) {
        0 | 1 if engine == Engine::Peg => {
            (["k:N", "$k", "m:(N+)"][random.usize(..3)].into(), "a".into())
        }
        0..=4 => (terminal.into(), texts[random.usize(..texts.len())].into()),
        5 | 6 => (format!("\"(\" {} \")\"", RULES[random.usize(..3)]), "(a)".into()),
        choice => {
            let [one, other] = [(); 2].map(|()| item(random, engine, depth - 1));
            match choice {
                7 => (format!("({} | {})", one.0, other.0), other.1),
                8 => {
                    (format!("({} {})*", one.0, other.0), format!("{0} {1} {0}{1}", one.1, other.1))
                }
                _ => (format!("({})? {}", one.0, other.0), other.1),
            }
        }
    }
}

/// A grammar whose root is a list, and texts for the items of that.
fn random_grammar(random: &mut Rng, engine: Engine) -> (String, Vec<String>) {
    let mut text = format!("@grammar \"g\" @root s {TOKENS} s := (x \";\")*");
    let mut samples = Vec::new();
    for rule in RULES {
        let alternatives = [(); 2].map(|()| [(); 3].map(|()| item(random, engine, 2)));
        let joined = |part: fn(&(String, String)) -> &str| {
            alternatives.each_ref().map(|items| items.each_ref().map(part).join(" "))
        };
        text += &format!("\n{rule} := {} | k:N", joined(|it| &it.0).join(" | "));
        samples.extend(joined(|it| &it.1).into_iter().filter(|_| rule == "x"));
    }
    (text, samples)
}

fn shown(parser: &Parser, input: &str) -> String {
    let recovered = parser.parse_recovering(input);
    let tokens: Vec<_> = recovered.tree.tokens().collect();
    assert_eq!(tokens.iter().map(|token| token.text).collect::<String>(), input);
    assert_eq!(parser.parse(input).err().as_ref(), recovered.errors.first(), "{input:?}");
    format!("{:#}\n{:?}\n{tokens:?}", recovered.tree, recovered.errors)
}

#[test]
fn the_fast_path_changes_no_tree_and_no_error() {
    let (mut valid, mut broken) = (0, 0);
    for (seed, engine) in (0..90).zip(ENGINES.into_iter().cycle()) {
        let mut random = Rng::with_seed(seed);
        let (text, samples) = random_grammar(&mut random, engine);
        let loader = Grammar::loader().engine(engine);
        let load = |loader: ichor::Loader| loader.load_text("g.aether", &text)?.compile();
        let (Ok(fast), Ok(plain)) = (load(loader.clone()), load(loader.unoptimised())) else {
            continue;
        };
        for (round, sample) in samples.iter().cycle().take(6).enumerate() {
            let mut input = format!("{sample};").repeat(random.usize(1..12));
            if round >= 2 {
                let at = random.usize(..input.len());
                input.replace_range(at..=at, ["", "/", ">", "'", "b"][random.usize(..5)]);
            }
            assert_eq!(
                shown(&fast, &input),
                shown(&plain, &input),
                "{engine:?}: {input:?}\n{text}"
            );
            *(if fast.parse(&input).is_ok() { &mut valid } else { &mut broken }) += 1;
        }
    }
    assert!(valid > 60 && broken > 60, "{valid} valid, {broken} broken");
}

#[test]
fn valid_input_stays_on_the_fast_path() {
    let stays = |parser: Parser, input: &str| {
        assert_eq!(internal::fall_back(&mut parser.setup(), &input.repeat(2000)), None);
    };
    for engine in ENGINES {
        let rules = r#"s := ((N | REGEX | NESTED | OPEN TEXT END) ("/" N)? CLOSE)*"#;
        stays(parser(engine, &format!("{TOKENS} {rules}")), "a / b> /a>/> <<a>>> !'a'b'!> ");
    }
    stays(peg(r#"N := [a-z]+  s := e*  e := "<" t:N ">" e* "</" $t ">""#), "<a><bc></bc></a>");
}

#[test]
fn a_tree_gives_the_tokens_that_the_parse_took() {
    for engine in ENGINES {
        let parser = parser(engine, &format!(r#"{TOKENS} s := N CLOSE CLOSE ">>" REGEX"#));
        let tree = parser.parse("a>> >> /'/").unwrap();
        let texts: Vec<_> = tree.tokens().map(|token| token.text).collect();
        assert_eq!(texts, ["a", ">", ">", " ", ">>", " ", "/'/"]);
    }
}

#[test]
fn too_many_combinations_of_texts_meet_a_limit() {
    let labels = ["a", "b", "c", "d", "e", "f", "g", "h"];
    let alternatives = labels.map(|label| format!("{label}:N s")).join(" | ");
    let parser = peg(&format!("N := [a-z]+  s := {alternatives} | \"!\" ${}", labels.join(" $")));
    let words: Vec<_> = (1..40).map(|length| "w".repeat(length)).collect();
    assert_eq!(parser.parse(&words.join(" ")).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn unclosed_heredocs_are_linear_or_refused() {
    let parser = peg(r#"OPEN := "<<" tag:[A-Z0-9]+ @push(opened)
        @mode opened (main) { BODY := (!("\n" $tag "\n") "\n" [^\n]*)* "\n" $tag &"\n" @pop }
        s := (OPEN | BODY)*"#);
    // The search for `END` would use up the limit if each later line began it afresh.
    let closed = "<<EOF\nsome text\nEOF\n".repeat(4000);
    assert!(parser.parse(&format!("<<END\n{closed}")).is_ok());
    let distinct = String::from_iter((0..5000).map(|tag| format!("<<{tag}\n")));
    assert!(parser.parse(&distinct).unwrap_err().message().contains("searched far"));
}
