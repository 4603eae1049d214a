//! Takes a grammar through every stage, and holds its twins and its engines to each other.

use crate::random::{Features, RandomGrammar};
use crate::tokens::RandomTokens;
use ichor::runtime::{ErrorKind, Options, Parser, SyntaxError, Tree};
use ichor::{Engine, Grammar, Limits, Loader, workbench};

/// Low limits, so that a fuzzer meets them often and spends little time below them.
fn loader() -> Loader {
    let mut limits = Limits::default();
    (limits.repeat_count, limits.expanded_size) = (40, 20_000);
    (limits.automaton_states, limits.table_states) = (500, 500);
    Grammar::loader().limits(limits)
}

/// A case's grammar, a loader that has its second file, and its inputs.
fn sections<'a>(name: &str, case: &'a str) -> (&'a str, Loader, Vec<String>) {
    let mut parts = case.split("\n%%input\n");
    let (files, inputs) = (parts.next().unwrap_or_default(), parts.map(String::from).collect());
    let Some((text, other)) = files.split_once("\n%%with\n") else {
        return (files, loader(), inputs);
    };
    let loader = match name.rsplit('.').next() {
        Some("aether") => loader().import_text("other.aether", other),
        Some("g4") => loader().import_text("Other.g4", other),
        _ if other.contains(":=") && !other.contains("::=") => {
            loader().with_text("other.aether", other)
        }
        Some("yrl") => loader().with_text("other.xrl", other),
        Some("y") => loader().with_text("other.l", other),
        _ => loader().with_text("other", other),
    };
    (text, loader, inputs)
}

/// Takes the grammar file `name` through every stage. A line `%%with` may follow the grammar with a
/// second file, which Aether imports as `other.aether` and ANTLR as `Other`. Each line `%%input`
/// after that starts a text to parse.
pub fn check_grammar(name: &str, case: &str) {
    let (text, loader, mut inputs) = sections(name, case);
    if let Ok(formatted) = workbench::format(name, text) {
        assert_eq!(workbench::format(name, &formatted).ok(), Some(formatted));
    }
    let loaded = loader.load_text(name, text);
    let (grammar, parser) = match loaded.and_then(|it| it.compile().map(|parser| (it, parser))) {
        Ok(both) => both,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    grammar.to_rust().expect("what runs on the VM can be generated");
    inputs.extend(workbench::Sampler::new(&grammar, 0, 40).into_iter().flatten().take(2));
    let plain = loader.clone().unoptimised().load_text(name, text).and_then(|it| it.compile());
    let converted = grammar.to_aether().ok().map(|aether| match Grammar::from_text(&aether) {
        Ok(converted) => converted.compile().unwrap_or_else(|error| panic!("{error}\n{aether}")),
        Err(error) => panic!("{error}\n{aether}"),
    });
    for input in &inputs {
        let found = check_parser(&parser, input);
        for (twin, same_tree) in [(plain.as_ref().ok(), true), (converted.as_ref(), false)] {
            if let (Some(found), Some(other)) = (&found, twin.and_then(|twin| outcome(twin, input)))
            {
                assert!(
                    if same_tree { *found == other } else { found.is_ok() == other.is_ok() },
                    "{input:?}: {found:?} but {other:?}"
                );
            }
        }
    }
}

/// Compares the engines, with and without optimisation, on the random grammar of `seed`.
pub fn check_engines(seed: u64, input: &str) {
    let (text, mut inputs) = if seed.is_multiple_of(4) {
        let mut random = RandomTokens::new(seed);
        (random.grammar(), vec![random.text(), random.text()])
    } else {
        let mut random =
            RandomGrammar::new(seed, Features { peg_only: seed % 4 == 1, ..Features::mixed(seed) });
        (random.text("peg"), random.inputs(4))
    };
    inputs.push(input.to_owned());
    let [peg, Some(lr), _] = compare_engines(&loader(), &text, &inputs) else { return };
    // The grammar is unambiguous, so a tree that `peg` finds is the only one.
    for (peg, lr) in peg.iter().flatten().zip(&lr).filter(|(peg, _)| peg.is_ok()) {
        assert_eq!(peg, lr, "on {inputs:?} with\n{text}");
    }
}

/// Compares the engines on an Aether case in the form of [`check_grammar`], with its own inputs and
/// with random sentences. `peg` may differ from the others, since it tries contextual tokens in order.
pub fn check_constructs(case: &str) {
    let (text, loader, mut inputs) = sections("grammar.aether", case);
    let Ok(grammar) = loader.load_text("grammar.aether", text) else { return };
    inputs.extend(workbench::Sampler::new(&grammar, 0, 40).into_iter().flatten().take(3));
    compare_engines(&loader, text, &inputs);
    if let Ok(parser) = grammar.compile() {
        inputs.iter().for_each(|input| check_latin_1(&parser, input));
    }
}

/// Parses the low byte of each character, which is seldom UTF-8 unless it is ASCII.
fn check_latin_1(parser: &Parser, input: &str) {
    let bytes = Vec::from_iter(input.chars().map(|character| character as u8));
    let mut setup = parser.setup().options(OPTIONS);
    let parsed = setup.parse_bytes(&bytes);
    if let Ok(tree) = &parsed {
        assert_eq!(Vec::from_iter(tree.tokens().flat_map(|token| token.bytes.to_vec())), bytes);
        assert!(tree.root().descendants().all(|node| node.bytes() == &bytes[node.span().range()]));
    }
    let first = parsed.err().map(|error| error.span());
    let recovered = setup.parse_bytes_recovering(&bytes);
    assert_eq!(recovered.errors.first().map(SyntaxError::span), first, "{bytes:?}");
}

/// Holds each engine to its unoptimised twin, and `glr` to `lr`. Gives the outcomes under `peg`,
/// `lr` and `glr`, where that engine takes the grammar and meets no limit.
fn compare_engines(loader: &Loader, text: &str, inputs: &[String]) -> [Option<Vec<Outcome>>; 3] {
    let outcomes = |loader: Loader| {
        let parser = loader.load_text("grammar.aether", text).and_then(|it| it.compile()).ok()?;
        inputs.iter().map(|input| check_parser(&parser, input)).collect::<Option<Vec<_>>>()
    };
    let all = Engine::ALL.map(|engine| {
        let fast = outcomes(loader.clone().engine(engine))?;
        if let Some(plain) = outcomes(loader.clone().engine(engine).unoptimised()) {
            // Where a rule derives itself to get round its own levels, `glr` expects nothing, and
            // finds the error only when it comes to pick.
            let is_late = |it: &Outcome| {
                engine == Engine::Glr && it.as_ref().is_err_and(|it| it.ends_with(" []"))
            };
            for (fast, plain) in fast.iter().zip(&plain) {
                let agree = fast == plain || is_late(fast) && plain.is_err();
                assert!(agree, "{engine:?}: {fast:?} but {plain:?} on {inputs:?} with\n{text}");
            }
        }
        Some(fast)
    });
    if let [_, Some(lr), Some(glr)] = &all {
        assert_eq!(lr, glr, "on {inputs:?} with\n{text}");
    }
    all
}

/// A tree with its spans, or an error's place and expected set.
type Outcome = Result<String, String>;

const OPTIONS: Options = Options::new().with_max_work(200_000);

/// `None` if the parse met a limit, which twins may meet at different points.
fn outcome(parser: &Parser, input: &str) -> Option<Outcome> {
    let spans =
        |tree: &Tree| Vec::from_iter(tree.root().descendants().map(|node| node.span().range()));
    match parser.setup().options(OPTIONS).parse(input) {
        Ok(tree) => Some(Ok(format!("{tree} {:?}", spans(&tree)))),
        Err(error) => matches!(error.kind(), ErrorKind::Unexpected | ErrorKind::Lexical)
            .then(|| Err(format!("{:?} {:?}", error.span(), error.expected()))),
    }
}

/// Checks that all ways of running one parser agree, and gives their outcome.
fn check_parser(parser: &Parser, input: &str) -> Option<Outcome> {
    let found = outcome(parser, input)?;
    let mut setup = parser.setup().options(OPTIONS);
    assert_eq!(setup.recognize(input).is_ok(), found.is_ok(), "{input:?}");
    let recovered = setup.parse_recovering(input);
    assert_eq!(
        recovered.errors.first().map(SyntaxError::span),
        setup.parse(input).err().map(|error| error.span()),
        "{input:?}"
    );
    assert!(recovered.errors.iter().all(|error| !error.to_string().is_empty()));
    assert_eq!(recovered.tree.tokens().map(|token| token.text).collect::<String>(), input);
    Some(found)
}
