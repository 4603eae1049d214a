//! Holds random ANTLR grammars to the plain twin.

use crate::antlr::twins;
use ichor::Grammar;
use ichor_runtime::internal::with_segment_bytes;
use ichor_runtime::{Options, Parser};

/// A forecast then compares a turn that is whole with one that is open.
#[test]
fn random_non_greedy_loops_give_the_trees_of_the_plain_twin() {
    let mut accepted = 0;
    for seed in 0..80 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let [outer, inner] = [(); 2].map(|()| ["*", "+", "*?", "+?"][random.usize(..4)]);
        let mut sequence = |atoms: &[&str]| random_sequence(random, atoms, 1);
        let (first, last) = (sequence(&["t", "A", "'('"]), sequence(&["t", "B", "."]));
        let mut pick = |texts: &[&'static str]| texts[random.usize(..texts.len())];
        let (lead, body) = (pick(&["", "", ".*?", "A*?"]), pick(&[".", "y", "(A | .)", "(t | .)"]));
        let (turn, end) =
            (pick(&["x", "t", "(t .*?)", "(x | A)"]), pick(&["", "", "t?", "x", ".*"]));
        let item = [format!("{first} | t"), format!("t | {last}"), format!("t B | t | {last}")];
        let text = format!(
            "grammar G; s : {lead} {turn}{outer} {end} EOF ; x : {} ;
            t : '(' {body}{inner} ')' | B A*? ; y : A | '(' | ')' | A B ; A : 'a' ; B : 'b' ;",
            item[random.usize(..3)]
        );
        let load = |loader: ichor::Loader| loader.load_text("G.g4", &text)?.compile();
        let Ok(usual) = load(Grammar::loader()) else { continue };
        let plain = load(Grammar::loader().unoptimised()).unwrap();
        for _ in 0..12 {
            let pieces = ["(a)", "(a)", "()", "(", ")", "a", "b"];
            let input: String = (0..random.usize(..7)).map(|_| pieces[random.usize(..7)]).collect();
            let [usual, plain] =
                [&usual, &plain].map(|it| it.parse(&input).map(|tree| format!("{tree:#}")).ok());
            assert_eq!(usual, plain, "{input:?} under {text}");
            accepted += usize::from(usual.is_some());
        }
    }
    assert!(accepted > 300, "{accepted}");
}

/// A random sequence of `atoms`, groups and repetitions.
fn random_sequence(random: &mut fastrand::Rng, atoms: &[&str], depth: u32) -> String {
    let elements = (0..random.usize(1..4)).map(|_| {
        let atom = match depth > 0 && random.u8(..4) == 0 {
            true => format!(
                "({})",
                [(); 2].map(|()| random_sequence(random, atoms, depth - 1)).join("|")
            ),
            false => atoms[random.usize(..atoms.len())].to_owned(),
        };
        atom + ["", "", "", "", "", "?", "*", "+", "??", "*?", "+?"][random.usize(..11)]
    });
    elements.collect::<Vec<_>>().join(" ")
}

/// The plain twin runs every token as threads, and picks from the whole forest.
#[test]
fn random_grammars_give_the_trees_of_the_plain_twin() {
    let mut accepted = 0;
    for seed in 0..80 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut body =
            |atoms: &[&str]| [(); 2].map(|()| random_sequence(random, atoms, 1)).join(" | ");
        let (top, inner) = (body(&["e", "l=x", "x", "."]), body(&["A", "B", "'c'", "y"]));
        let token = body(&["'a'", "'b'", "[bc]", "."]);
        let text = format!(
            "grammar G; s : ({top}) EOF ; x : l=y ('c' y)* | {inner} ; y : A | B | T ;
            e : e B | 'c' e | e A e | <assoc=right> e 'c' e | e e | y | z ; z : 'c' 'c' e? e* ;
            A : 'a' ; B : 'b' ; T : 'b' 'b' ({token}) ;"
        );
        let load = |loader: ichor::Loader| loader.load_text("G.g4", &text)?.compile();
        // A token may repeat what can be empty, which is refused.
        let Ok(usual) = load(Grammar::loader()) else { continue };
        let plain = load(Grammar::loader().unoptimised()).unwrap();
        for _ in 0..20 {
            let input: String = (0..random.usize(..9)).map(|_| random.char('a'..='c')).collect();
            let [usual, plain] =
                [&usual, &plain].map(|it| it.parse(&input).map(|tree| tree.to_string()).ok());
            assert_eq!(usual, plain, "{input:?} under {text}");
            accepted += usize::from(usual.is_some());
        }
    }
    assert!(accepted > 250, "{accepted}");
}

/// Many stacks then have the same states, and a forecast drops those that cannot win.
#[test]
fn random_lists_of_lists_give_the_trees_of_the_plain_twin() {
    let mut accepted = 0;
    for seed in 0..40 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let [outer, inner] = [(); 2].map(|()| ["*", "+", "*?", "+?"][random.usize(..4)]);
        let mut sequence = |atoms: &[&str]| random_sequence(random, atoms, 1);
        let [first, second] = [(); 2].map(|()| sequence(&["y", "e", "A", "B"]));
        let (end, item) = (sequence(&["A", "B", "y"]), sequence(&["A", "B"]));
        let text = format!(
            "grammar G; s : x{outer} ({end})? EOF ; x : {first} | y{inner} B? | {second} ;
            y : A | {item} ; e : e A | e B e | y ; A : 'a' ; B : 'b' ;"
        );
        let load = |loader: ichor::Loader| loader.load_text("G.g4", &text)?.compile();
        let Ok(usual) = load(Grammar::loader()) else { continue };
        let plain = load(Grammar::loader().unoptimised()).unwrap();
        for _ in 0..10 {
            let input = String::from_iter(
                (0..random.usize(..14)).map(|_| ['a', 'a', 'b'][random.usize(..3)]),
            );
            let [usual, plain] =
                [&usual, &plain].map(|it| it.parse(&input).map(|tree| tree.to_string()).ok());
            assert_eq!(usual, plain, "{input:?} under {text}");
            accepted += usize::from(usual.is_some());
        }
    }
    assert!(accepted > 200, "{accepted}");
}

/// Some turns are settled only by the turns after them, or by what stands around their list.
#[test]
fn segments_change_no_tree_and_no_error_of_a_random_grammar() {
    let (mut valid, mut broken) = (0, 0);
    for seed in 0..30 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut body =
            |atoms: &[&str]| [(); 2].map(|()| random_sequence(random, atoms, 0)).join(" | ");
        let (inner, end) = (body(&["A", "B", "y"]), ["';'", "';'?"][seed as usize % 2]);
        let text = format!(
            "grammar G; s : d* (A B)? EOF ; d : x {end} | '(' d* B? ')' | '(' d+ A ']' ; x : 'c' ({inner}) | A 'c' ;
            y : A | B | y A B ; A : 'a' ; B : 'b' ; W : ' ' -> skip ;"
        );
        let load = |loader: ichor::Loader| loader.load_text("G.g4", &text)?.compile();
        let [usual, plain] =
            [Grammar::loader(), Grammar::loader().unoptimised()].map(|it| load(it).unwrap());
        let options = with_segment_bytes(Options::new().with_max_errors(2), random.u32(1..40));
        let mut input = String::new();
        for _ in 0..150 {
            let mut turn =
                String::from_iter((0..random.usize(..4)).map(|_| random.char('a'..='b')));
            turn = format!("c{turn};");
            turn = match random.u8(..8) {
                0 => format!("({})", turn.repeat(4)),
                1 => format!("({}a]", turn.repeat(4)),
                _ => turn,
            };
            if input.len() < 400 && usual.recognize(&turn).is_ok() {
                input.extend(turn.chars().flat_map(|token| [token, ' ', ' ']));
            }
        }
        let mut document = usual.setup().options(options.clone()).document(input.clone());
        for _ in 0..3 {
            let at = random.usize(..=input.len());
            let new = random.choice(["a", "b", "c", ";", "(", "ac;"]).unwrap();
            document.edit(at..at, new).unwrap();
            let recover = |parser: &Parser| {
                let found =
                    parser.setup().options(options.clone()).parse_recovering(document.text());
                format!("{:#} {:?}", found.tree, found.errors)
            };
            let (wanted, context) =
                (recover(&plain), format!("{:?} under {text}", document.text()));
            assert_eq!(recover(&usual), wanted, "{context}");
            assert_eq!(
                format!("{:#} {:?}", document.tree(), document.errors()),
                wanted,
                "{context}"
            );
            *(if document.errors().is_empty() { &mut valid } else { &mut broken }) += 1;
            document.edit(at..at + new.len(), "").unwrap();
        }
    }
    assert!(valid > 10 && broken > 20, "{valid} valid and {broken} broken");
}

#[test]
fn random_tails_give_the_trees_and_errors_of_the_plain_twin() {
    let mut accepted = 0;
    for seed in 0..80 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let spines = ["", "", "x ',' |", "x z |", "x y |", "x ':' x |", "<assoc=right> x ':' x |"];
        let [one, two, three, four] = [(); 4].map(|()| {
            let turn = random.choice(["','", "','", "(':' x)", "z", "y", "(',' ':'?)"]);
            turn.unwrap().to_owned() + ["?", "?", "*", "*", "+", "??", "*?"][random.usize(..7)]
        });
        let rules = format!(
            "s : x {one} EOF ; x : {} '?' x {two} | N t | {} '?' '?' ; t : {three} ; y : ':' | ',' {four} ; z : ':' x ;",
            spines[random.usize(..spines.len())],
            spines[random.usize(..spines.len())],
        );
        let [usual, plain] = twins(&rules);
        for _ in 0..20 {
            let mut input = "? ".repeat(random.usize(..4)) + "a";
            let tails = [" ,", " ,", " : a", " :", " : ? a"];
            input.extend((0..random.usize(..5)).filter_map(|_| random.choice(tails)));
            let [usual, plain] = [&usual, &plain].map(|parser| {
                let outcome = parser.parse(&input).map(|tree| tree.to_string());
                outcome.map_err(|error| (error.span(), error.expected().to_vec()))
            });
            assert_eq!(usual, plain, "{input:?} under {rules}");
            accepted += usize::from(usual.is_ok());
        }
    }
    assert!(accepted > 250, "{accepted}");
}
