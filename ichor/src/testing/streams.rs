//! Holds a stream to a parse of its whole input, however that is cut into chunks.

use super::short_cuts::long_cases;
use super::{Features, RandomGrammar, compile, random_peg, seeds};
use crate::tables::Optimise;
use fastrand::Rng;
use ichor_runtime::internal::{held_by, with_segment_bytes};
use ichor_runtime::{Node, Options, Parser, Stream, StreamError, Visit};
use std::collections::BTreeSet;

fn language(grammar: &str) -> Parser {
    compile(&format!("@grammar \"g\" @root s {grammar}"), Optimise::Yes).unwrap().parser()
}

fn drain(stream: &mut Stream, all: &mut Vec<String>) {
    while let Some(item) = stream.next_item() {
        all.push(match item {
            Ok(item) => {
                let node = item.node();
                format!("{:?} {} {node}", item.range_of(node), item.position_of(node))
            }
            Err(StreamError::Syntax { offset, error }) => format!("{offset} {error:#}"),
            Err(other) => panic!("{other}"),
        });
    }
}

/// All that `stream` gives for chunks of at most `size` bytes, and the most that it has held.
fn streamed(mut stream: Stream, mut input: &[u8], size: usize) -> (Vec<String>, usize) {
    let (mut all, mut held, mut random) = (Vec::new(), 0, Rng::with_seed(size as u64));
    while let Some(chunk) = input.split_off(..random.usize(1..=size).min(input.len())) {
        stream.feed(chunk);
        drain(&mut stream, &mut all);
        held = held.max(held_by(&stream));
        if input.is_empty() {
            break;
        }
    }
    stream.finish();
    drain(&mut stream, &mut all);
    (all, held)
}

/// What a stream of the nodes that are `wanted` should give.
fn parsed(parser: &Parser, input: &[u8], wanted: impl Fn(Node) -> bool) -> Vec<String> {
    let (tree, mut all) = (parser.parse_bytes(input).unwrap(), Vec::new());
    let mut walk = tree.root().walk();
    while let Some(visit) = walk.next() {
        if let Visit::Enter(node) = visit
            && wanted(node)
        {
            all.push(format!("{:?} {} {node}", node.span().range(), node.position()));
            walk.skip_children();
        }
    }
    all
}

#[test]
fn a_stream_gives_the_nodes_of_a_whole_parse() {
    let (mut compared, mut shrunk) = (0, 0);
    for seed in seeds(48) {
        let (grammar, inputs) = long_cases(seed);
        let Ok(compiled) = compile(&grammar, Optimise::Yes) else { continue };
        let (parser, mut random) = (compiled.parser(), Rng::with_seed(seed));
        let Some(input) = inputs.iter().find(|input| parser.parse(input).is_ok()) else { continue };
        let input = if grammar.contains("@root all") { input.repeat(4) } else { input.clone() };
        let Ok(tree) = parser.parse(&input) else { continue };
        let nodes = Vec::from_iter(tree.root().descendants().filter(|it| it.name() != "_"));
        let name = nodes[random.usize(..nodes.len())].name();
        let is_wanted = |node: Node| node.name() == name || is_of_rule(node, name);
        let wanted = parsed(&parser, input.as_bytes(), is_wanted);
        let setup = parser.setup().options(with_segment_bytes(Options::new(), random.u32(1..60)));
        for size in [input.len() / 9 + 1, 1 << 20] {
            let (found, held) = streamed(setup.stream(name).unwrap(), input.as_bytes(), size);
            assert_eq!(found, wanted, "each {name}, by {size}, in {input:?} with\n{grammar}");
            (compared, shrunk) = (compared + 1, shrunk + usize::from(held < input.len() * 2 / 3));
        }
    }
    assert!(
        compared > 30 && shrunk > 3,
        "{shrunk} of {compared} streams held less than their input"
    );
}

#[test]
fn a_short_input_gives_the_same_nodes_a_byte_at_a_time() {
    let mut compared = 0;
    for seed in seeds(150) {
        let mut random = RandomGrammar::new(seed, Features::mixed(seed));
        let (grammar, inputs) = match seed % 4 {
            0 | 1 => random_peg(seed, 8),
            2 => (random.text("peg"), random.inputs(8)),
            _ => (random.text(["lr", "glr"][(seed / 4 % 2) as usize]), random.inputs(8)),
        };
        let grammar = grammar.replace("@root r0", "@root all") + "all := (r0 | \";\")*";
        let Ok(compiled) = compile(&grammar, Optimise::Yes) else { continue };
        let parser = compiled.parser();
        for input in inputs.chunks(2).map(|pair| pair.join(";")).filter(|it| it.len() < 60) {
            let Ok(tree) = parser.parse(&input) else { continue };
            let names = tree.root().descendants().skip(1).map(|node| node.name());
            for name in
                BTreeSet::from_iter(names.filter(|name| name.starts_with(char::is_alphabetic)))
            {
                let is_wanted = |node: Node| node.name() == name || is_of_rule(node, name);
                let found = streamed(parser.stream(name).unwrap(), input.as_bytes(), 1).0;
                let wanted = parsed(&parser, input.as_bytes(), is_wanted);
                let is_refused = found.last().is_some_and(|last| last.contains("showed itself"));
                assert!(
                    found == wanted || is_refused && seed % 4 == 3,
                    "each {name} in {input:?} with\n{grammar}"
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 200, "{compared}");
}

const JSON: &str = r#"N := [a-zé]+  s := "[" (v ("," v)*)? "]" | "{" v "}"  v := "(" (N | v)* ")" -> item | s -> nest"#;
const ROWS: &str = r#"@scannerless  s := item*  item := f:([a-zé]*) ("," f:([a-zé]*))* "\r"? "\n""#;

/// A grammar as standards write them, where runs of blanks meet.
const AMBIGUOUS: &str = r#"@engine glr @scannerless  s := " "* "[" (" "* (item " " | s))* " "* "]" " "*  item := [a-z]+ | "a" [a-z]*"#;

#[test]
fn readings_in_lockstep_give_the_nodes_of_a_whole_parse() {
    let (mut compared, mut shrunk) = (0, 0);
    for seed in seeds(100) {
        let mut random =
            RandomGrammar::new(seed, Features { scannerless: true, ..Features::mixed(seed) });
        let grammar =
            random.text("glr").replace("@root r0", "@root all") + "all := (r0 \";\" | \";\"+)*";
        let Ok(compiled) = compile(&grammar, Optimise::Yes) else { continue };
        let parser = compiled.parser();
        let turns = random.inputs(12).into_iter().map(|it| it + ";");
        let input = String::from_iter(turns.filter(|it| parser.recognize(it).is_ok())).repeat(12);
        let wanted =
            parsed(&parser, input.as_bytes(), |it| it.name() == "r0" || is_of_rule(it, "r0"));
        let Ok(stream) = parser.stream("r0") else { continue };
        let (found, held) = streamed(stream, input.as_bytes(), 40);
        assert_eq!(found, wanted, "in {input:?} with\n{grammar}");
        (compared, shrunk) = (compared + 1, shrunk + usize::from(held < input.len() / 2));
    }
    assert!(shrunk > 15, "{shrunk} of {compared} streams held less than their input");
}

#[test]
fn many_errors_in_free_text_lose_no_sound_item() {
    let grammar = r#"@engine glr @scannerless  s := item+
        item := ([a-z]+ | "x" [a-z]*) (";" [a-z]+ "=" [^;:\r\n]*)* ":" [^\r\n]* "\r" "\n""#;
    let input = "name:a (value)\r\noops\r\n".repeat(20);
    let (found, _) = streamed(language(grammar).stream("item").unwrap(), input.as_bytes(), 1 << 10);
    let items = found.iter().filter(|it| it.contains("(item")).count();
    assert_eq!((items, found.len()), (20, 40), "{found:#?}");
}

#[test]
fn an_item_that_is_cut_short_after_a_line_break_is_not_given() {
    for engine in ["peg", "lr", "glr"] {
        let rules = r#"@scannerless  s := item*  item := "{" ([a-z\n] | item)* "}" "\n""#;
        let parser = language(&format!("@engine {engine} {rules}"));
        let (found, _) = streamed(parser.stream("item").unwrap(), b"{a}\n{b\n", 1 << 10);
        assert!(found.len() == 2 && found[1].contains("found end of input"), "{found:#?}");
    }
}

#[test]
fn memory_follows_the_item_and_not_the_input() {
    let nested = format!("{{[[{}()]{}]}}", "(a (é)),\n".repeat(500), ",[(b),(c)]".repeat(500));
    let modes = r#"N := [a-z]+  OPEN := "<" @push(inner)  @mode inner { TEXT := [^>]+  CLOSE := ">" @pop }  s := item*  item := N OPEN TEXT? CLOSE"#;
    let blocks =
        r#"N := [a-z]+  s := @indent(@samecol(item | block)+)  block := N ":" s  item := N "=" N"#;
    let bytes = r#"@bytes @scannerless  s := item*  item := [^\n]* "\n""#;
    for (grammar, input) in [
        (JSON, nested.clone().into_bytes()),
        (&format!("@engine lr {JSON}"), nested.into()),
        (ROWS, "one,twé,three\r\n".repeat(600).into()),
        (AMBIGUOUS, format!("[[[{}]]]", "ab [c [d ] ] e ".repeat(600)).into()),
        (modes, "key <one two>\n".repeat(600).into()),
        (blocks, format!("a:\n{}b = c\n", "  key = one\n  more:\n    x = y\n".repeat(300)).into()),
        (bytes, b"caf\xe9 ouvert\n".repeat(600)),
    ] {
        let parser = language(grammar);
        let setup = parser.setup().options(with_segment_bytes(Options::new(), 100));
        let (found, held) = streamed(setup.stream("item").unwrap(), &input, 300);
        assert_eq!(found, parsed(&parser, &input, |node| node.name() == "item"), "{grammar}");
        assert!(held < 2500, "{held} bytes were held with {grammar}");
    }
}

#[test]
fn an_item_comes_when_no_later_input_can_change_it() {
    let after = |grammar, input: &str| {
        let (mut stream, mut all) = (language(grammar).stream("item").unwrap(), Vec::new());
        stream.feed(input.as_bytes());
        drain(&mut stream, &mut all);
        all.len()
    };
    assert_eq!(["a,b", "a,b\r", "a,b\r\n", "a\nb"].map(|input| after(ROWS, input)), [0, 0, 1, 1]);
    assert_eq!(["[(a (b)", "[(a (b))", "[(a),(b"].map(|input| after(JSON, input)), [0, 1, 1]);
    let undecided = r#"N := [a-z]+  s := item* "!" N* | other* "?"  item := N  other := N"#;
    assert_eq!(["a b c d", "a b c ! d"].map(|input| after(undecided, input)), [0, 3]);
}

/// Cut short, each of these inputs is valid too, and has other items.
#[test]
fn a_match_that_needs_the_end_of_a_chunk_settles_nothing() {
    for (grammar, input) in [
        (r#"@scannerless  s := (item | " ."+)*  item := [a-z]+ (" "+ @eof)?"#, "ab .cd"),
        (r#"@scannerless  s := (item | " .")*  item := [a-z]+ (" " !".")?"#, "ab .cd"),
        (r#"N := [a-z]+  s := (item | "if" | "-")*  item := N ("-" N)?"#, "a-if b"),
        (
            r#"N := [a-z]+  s := (group | N | "," | "!")*  group := item "," item "," !"!"  item := N"#,
            "a,b,! c,d,",
        ),
    ] {
        let parser = language(grammar);
        let wanted = parsed(&parser, input.as_bytes(), |node| node.name() == "item");
        assert_eq!(
            streamed(parser.stream("item").unwrap(), input.as_bytes(), 1).0,
            wanted,
            "{grammar}"
        );
    }
}

#[test]
fn errors_have_their_true_places_and_spoil_one_item() {
    let rows = format!("\u{feff}{}a,B,c\nlast\n", "one,two\n".repeat(400));
    let list = format!("[{}(a ?? b),\n(x) (y),\n(z)]", "(one two),\n".repeat(400));
    for (grammar, input, tail) in [
        (ROWS, rows, &["3205 401:3: expected", "3209..3214 402:1 (item"][..]),
        (JSON, list, &["4404 401:4: ", "4411..4414 402:1", "4415 402:5: ", "4415..", "4420.."]),
    ] {
        let parser = language(grammar);
        let setup = parser.setup().options(with_segment_bytes(Options::new(), 100));
        let by = |size| streamed(setup.stream("item").unwrap(), input.as_bytes(), size).0;
        let found = by(1 << 20);
        assert_eq!(found.len(), 400 + tail.len(), "{:#?}", &found[398..]);
        let is_right = found[400..].iter().zip(tail).all(|(found, start)| found.starts_with(start));
        assert!(is_right, "{:#?}", &found[400..]);
        assert!([23, 700].into_iter().all(|size| by(size) == found), "{grammar}");
    }
}

#[test]
fn wrong_indentation_is_called_so() {
    let grammar = r#"@grammar "g" @root file  NAME := [a-z]+  file := items?
        items := @indent(@samecol(item)+)  item := NAME ":" items | NAME ";""#;
    let parser = crate::Grammar::from_text(grammar).unwrap().compile().unwrap();
    let (all, _) = streamed(parser.stream("item").unwrap(), b"a:\n   b;\n  c;\n", 4);
    assert!(all.iter().any(|it| it.contains("wrong indentation before `c`")), "{all:?}");
}

#[test]
fn a_long_item_or_a_bad_byte_ends_a_stream() {
    let parser = language(ROWS);
    let setup = parser.setup().options(Options::new().with_max_item_bytes(8));
    for (input, last) in
        [(&b"a\nlongerthanthat\nb\n"[..], "longer than 8"), (b"a\nb\xff\n", "UTF-8")]
    {
        for size in [1, 100] {
            let (found, _) = streamed(setup.stream("item").unwrap(), input, size);
            assert!(found.len() == 2 && found[1].contains(last), "{found:?}");
        }
    }
    let (mut stream, mut endless) = (setup.stream("item").unwrap(), std::io::repeat(b'a'));
    assert!(stream.read_item(&mut endless).unwrap().is_err());
    assert!(stream.read_item(&mut endless).is_none());
}

#[test]
fn a_token_may_span_many_chunks() {
    let grammar = r#"@noskip Q := "'" [^']* "'"  T := [a-z]+  s := (item "\n")*  item := (Q | T) ("," (Q | T))*"#;
    let input = format!("a,b\nc,'{}',d\n", "x,y\n".repeat(5000)).repeat(2) + "e\n";
    for engine in ["peg", "lr"] {
        let parser = language(&format!("@engine {engine} {grammar}"));
        let wanted = parsed(&parser, input.as_bytes(), |node| node.name() == "item");
        assert_eq!(streamed(parser.stream("item").unwrap(), input.as_bytes(), 3000).0, wanted);
    }
}

fn is_of_rule(node: Node, name: &str) -> bool {
    let schema = ichor_runtime::internal::tree::schema_of(node);
    !node.is_token() && schema.names[schema.kind(node.kind()).capture.index()] == name
}

#[test]
fn no_part_of_a_spoilt_item_is_given_and_none_after_it_is_lost() {
    let csv = r#"@noskip Q := "'" [a-z]* "'"  T := [a-z]+  s := (item "\n")*  item := (Q | T) ("," (Q | T))*"#;
    let tags = r#"N := [a-z]+  s := item*  item := "<" t:N ">" item* "</" $t ">""#;
    let passing = r#"N := [a-z]+  s := item*  item := word -> _ | "!"  word := N"#;
    for (grammar, input, wanted) in [
        (csv, "a,b\n'c'x,d\ng,h\ni\n".to_owned(), 3),
        (tags, format!("<a></a><a><b></a>{}", "<c></c>".repeat(6000)), 6001),
        (passing, "a ! b".to_owned(), 3),
    ] {
        let (found, _) =
            streamed(language(grammar).stream("item").unwrap(), input.as_bytes(), 9000);
        let items = found.iter().filter(|line| line.split(' ').next().unwrap().contains(".."));
        assert_eq!(items.count(), wanted, "{:#?}", &found[..found.len().min(6)]);
    }
}

#[test]
fn an_error_in_an_item_of_several_lines_costs_that_item_and_no_other() {
    let mail = r#"@scannerless  s := item*  item := "From " [a-z]+ "\n" ([a-z]+ ": x\n")+ "\n" (!"From " [^\n]* "\n")*"#;
    let blocks =
        r#"N := [a-z]+  s := @indent(@samecol(item)+)  item := N ":" @indent(@samecol(N "=" N)+)"#;
    let script = r#"N := [a-z]+  s := (item ";")*  item := ("insert" N)? "values" N"#;
    let cues = r#"@noskip  N := [0-9]+  TIME := N ":" N  TEXT := [^\n]+ @contextual
        s := (item "\n"+)*  item := N "\n" TIME ("\n" TEXT)+"#;
    for (grammar, sound, spoilt) in [
        (mail, "From a\nto: x\n\nhi\n", "From b\n\n"),
        (mail, "From a\nto: x\n\nhi\n", "From b\nto: x\nhello\n\n"),
        (blocks, "a:\n  b = c\n", "d:\n  e = f\n   g = h\n"),
        (script, "insert a\nvalues b;\n", "insrt c\nvalues d;\n"),
        (cues, "1\n0:01\nhi\n\n", "x2\n0:02\nho\n\n"),
    ] {
        for parts in [[sound, spoilt, sound, sound], [sound, sound, sound, spoilt]] {
            let stream = language(grammar).stream("item").unwrap();
            let (found, _) = streamed(stream, parts.concat().as_bytes(), 9000);
            let items = found.iter().filter(|line| line.split(' ').next().unwrap().contains(".."));
            assert_eq!((items.count(), found.len()), (3, 4), "{found:#?}");
        }
    }
}

#[test]
fn a_spoilt_first_item_costs_no_other_on_its_line() {
    let parser = language(
        r#"T := "'" [^']* "'"  s := "[" value ("," value)* "]"  value := item | T | DIGIT
        item := "{" T ":" value ("," T ":" value)* "}""#,
    );
    let sound = ",{'id':1,'at':{'x':2}}";
    for spoilt in ["{'x':2}}", "d':1,'at':{'x':2}}", "':1,'at':{'x':2}}", "{'"] {
        for count in [3, 300] {
            let input = format!("[{spoilt}{}]", sound.repeat(count));
            let (found, _) = streamed(parser.stream("item").unwrap(), input.as_bytes(), 9000);
            let whole = found.iter().filter(|line| line.contains("..") && line.contains("'id'"));
            let errors =
                found.iter().filter(|line| !line.split(' ').next().unwrap().contains(".."));
            assert_eq!(
                (whole.count(), errors.count()),
                (count, 1),
                "{spoilt}: {:#?}",
                found.first_chunk::<3>()
            );
        }
    }
}

#[test]
fn an_error_after_the_last_item_is_not_hidden_by_one_before_it() {
    let parser = language(
        r#"@skip BLANK  BLANK := " "  N := [a-z]+  COMMAND := "\n\t" [^\n]*
        s := ("\n" | item "\n")*  item := N ":" COMMAND*"#,
    );
    for input in ["a:\n \tx\nb:\n \ty\n", " \tx\nb:\n \ty\n", "a:\n \tx\nb:\nc:\n \ty\n"] {
        let (found, _) = streamed(parser.stream("item").unwrap(), input.as_bytes(), 9000);
        let errors = found.iter().filter_map(|line| line.split(' ').next()?.parse().ok());
        let tabs = input.match_indices('\t').map(|(offset, _)| offset);
        assert_eq!(Vec::<usize>::from_iter(errors), Vec::from_iter(tabs), "{found:#?}");
        assert_eq!(found.len(), 2 + input.matches(':').count(), "{found:#?}");
    }
}

#[test]
fn many_errors_do_not_keep_the_text_between_them() {
    let parser = language(JSON);
    let setup = parser.setup().options(with_segment_bytes(Options::new(), 100));
    let input = format!("[{}()]", format!("{}(a ? b),\n", "(one two),\n".repeat(8)).repeat(60));
    let mut stream = setup.stream("item").unwrap();
    let mut found = Vec::new();
    for chunk in input.as_bytes().chunks(500) {
        stream.feed(chunk);
        drain(&mut stream, &mut found);
        assert!(held_by(&stream) < 3000, "{} bytes are held", held_by(&stream));
    }
    assert!(found.len() > 400, "{}", found.len());
}
