//! Lists under `glr` whose separator may also follow them, as a last comma or a blank line does.

use ichor::Grammar;
use ichor_runtime::internal::{held_by, with_segment_bytes};
use ichor_runtime::{Options, Parser, Setup};

/// The usual parser of some rules, and its plain twin.
fn twins(rules: &str) -> [Parser; 2] {
    let text = format!("grammar G; {rules} W : ' ' -> skip ;");
    [Grammar::loader(), Grammar::loader().unoptimised()]
        .map(|loader| loader.load_text("G.g4", &text).unwrap().compile().unwrap())
}

/// The items `x` of `input` as it streams, and the most text that was held.
fn streamed(setup: &Setup, input: &str) -> (Vec<String>, usize) {
    let (mut stream, mut items, mut most) = (setup.stream("x").unwrap(), Vec::new(), 0);
    for chunk in input.as_bytes().chunks(211).map(Some).chain([None]) {
        match chunk {
            Some(chunk) => stream.feed(chunk),
            None => stream.finish(),
        }
        while let Some(item) = stream.next_item() {
            items.push(item.unwrap().node().to_string());
        }
        most = most.max(held_by(&stream));
    }
    (items, most)
}

#[test]
fn a_stream_keeps_little_of_such_a_list() {
    for (rules, turn) in [
        ("s : '{' l ','? '}' EOF ; l : x (',' x)* ; x : 'a' ;", ", a "),
        ("s : '{' l ','* '}' EOF ; l : x (','+ x)* ','* ; x : 'a' (','* '.' 'a')? ;", ",, a ,. a "),
    ] {
        let [usual, _] = twins(rules);
        let setup = usual.setup().options(with_segment_bytes(Options::new(), 100));
        let (items, most) = streamed(&setup, &format!("{{ a {} , }}", turn.repeat(2000)));
        assert!(items.len() == 2001 && most < 2000, "{most} bytes under {rules}");
    }
}

#[test]
fn segments_of_random_ones_change_no_tree_and_no_error() {
    let mut length = 0;
    for seed in 0..25 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
        let afters = ["", "','?", "','*", "(',' 'a')?", "(',' 'a' ';')?", "(',' x ',' x)?"];
        let rules = format!(
            "s : '{{' l {} '}}' EOF ; l : x ({} x){} {} ; x : 'a' {} | '{{' l {} '}}' ; gap : (',' | ';')+ ;",
            pick(&afters),
            pick(&["','", "','", "','+", "','?", "gap"]),
            pick(&["*", "*", "*", "*?"]),
            pick(&["", "", "','?", "','*", "gap?"]),
            pick(&["", "", "(','* '.' 'a')?", "','?", "','*?", "(','+ ';')?"]),
            pick(&afters),
        );
        let [usual, plain] = twins(&rules);
        let pieces = [", a ", ", a ", ", a , a ", ", ", "; ", ". a ", ", { a , a } ", "a ", "} "];
        let mut input = String::from("{ a } ");
        for _ in 0..120 {
            let mut longer = input.clone();
            longer.insert_str(2 * random.usize(..input.len() / 2), random.choice(pieces).unwrap());
            input = if usual.recognize(&longer).is_ok() { longer } else { input };
        }
        length += input.len();
        let options = with_segment_bytes(Options::new().with_max_errors(2), random.u32(1..40));
        let setup = usual.setup().options(options.clone());
        let tree = plain.parse(&input).unwrap();
        let items = tree
            .root()
            .descendants()
            .filter(|node| node.name() == "x" && node.ancestors().all(|outer| outer.name() != "x"));
        let items = Vec::from_iter(items.map(|item| item.to_string()));
        assert_eq!(streamed(&setup, &input).0, items, "{input:?} under {rules}");
        let mut document = setup.document(input.clone());
        for _ in 0..4 {
            let (at, new) = (random.usize(..input.len()), random.choice(pieces).unwrap());
            let removed = at..input.len().min(at + random.usize(..3));
            document.edit(removed.clone(), new).unwrap();
            let wanted = plain.setup().options(options.clone()).parse_recovering(document.text());
            let fresh = setup.clone().parse_recovering(document.text());
            for (tree, errors) in
                [(&fresh.tree, &*fresh.errors), (document.tree(), document.errors())]
            {
                assert!(
                    (tree.to_string(), errors) == (wanted.tree.to_string(), &*wanted.errors),
                    "{:?} under {rules}",
                    document.text()
                );
            }
            document.edit(at..at + new.len(), &input[removed]).unwrap();
        }
    }
    assert!(length > 2500, "{length}");
}
