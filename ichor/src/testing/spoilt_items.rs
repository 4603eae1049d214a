//! In a stream, an item that is cut short or lacks its start costs no other, however they are laid out.

use super::{compile, seeds};
use crate::tables::Optimise;
use fastrand::Rng;
use ichor_runtime::{Item, Parser};

const JSON: &str = r#"TEXT := "'" [^'\n]* "'"  N := [0-9]+  list := "[" (value ("," value)*)? "]"
    item := "{" TEXT ":" value ("," TEXT ":" value)* "}"  value := TEXT | N | item | list"#;
const CSV: &str =
    r#"@scannerless  s := item*  item := F ("," F)* "\n"  F := "'" [^']* "'" | [^',\n]+"#;
const ITEMS: usize = 9;

fn language(engine: &str, rules: &str) -> Parser {
    let grammar = format!("@grammar \"g\" @root s @engine {engine} {rules}");
    compile(&grammar, Optimise::Yes).unwrap().parser()
}

/// The texts of a stream's items, and the number of its errors.
fn streamed(parser: &Parser, text: &str, size: usize) -> (Vec<String>, usize) {
    streamed_as(parser, text, size, |item| item.node().text().to_owned())
}

/// What `describe` makes of each item of a stream that is fed by `size`, and the number of its errors.
pub(super) fn streamed_as<T>(
    parser: &Parser,
    text: &str,
    size: usize,
    describe: fn(Item) -> T,
) -> (Vec<T>, usize) {
    let (mut stream, mut items, mut errors) = (parser.stream("item").unwrap(), Vec::new(), 0);
    for chunk in text.as_bytes().chunks(size).map(Some).chain([None]) {
        match chunk {
            Some(chunk) => stream.feed(chunk),
            None => stream.finish(),
        }
        while let Some(item) = stream.next_item() {
            match item {
                Ok(item) => items.push(describe(item)),
                Err(_) => errors += 1,
            }
        }
    }
    (items, errors)
}

#[test]
fn a_part_of_an_item_costs_no_other() {
    let flat = "{'id':#,'tags':['a','b'],'at':{'x':1}}";
    let indented =
        "{\n    'id': #,\n    'tags': [\n      'a'\n    ],\n    'at': {\n      'x': 1\n    }\n  }";
    let layouts = [
        ("s := list", ["[", ",", "]"], flat),
        ("s := list", ["[\n  ", ",\n  ", "\n]\n"], indented),
        ("s := list", ["[\r\n  ", ",\r\n  ", "\r\n]"], &indented.replace('\n', "\r\n")),
        ("s := item*", ["", "\n", "\n"], flat),
    ];
    for ((root, [head, separator, tail], item), engine) in
        layouts.into_iter().flat_map(|layout| ["peg", "lr"].map(|engine| (layout, engine)))
    {
        let parser = language(engine, &format!("{JSON} {root}"));
        for mut random in seeds(12).map(Rng::with_seed) {
            let mut items = Vec::from_iter((0..ITEMS).map(|id| item.replace('#', &id.to_string())));
            let spoilt = random.usize(1..ITEMS);
            let mut sound = items.clone();
            let whole = sound.remove(spoilt);
            let (start, end) = whole.split_at(random.usize(1..whole.len()));
            items[spoilt] = if random.bool() { start } else { end }.into();
            let text = [head, &items.join(separator), tail].concat();
            let found = streamed(&parser, &text, text.len());
            // What is left of the spoilt item may hold a whole one.
            let others = Vec::from_iter(found.0.iter().filter(|it| !whole.contains(*it)).cloned());
            assert_eq!(others, sound, "{text:?} under {engine}");
            assert_eq!(streamed(&parser, &text, 23), found, "{text:?} under {engine}");
        }
    }
}

#[test]
fn a_last_line_that_lacks_its_start_does_not_take_the_one_before_it() {
    let parser = language("lr", &format!("{JSON} s := item*"));
    let items = ["{'id':1}", "{'id':2}"].map(String::from);
    assert_eq!(streamed(&parser, "{'id':1}\n{'id':2}\n'at':{'x':1}}\n", 9), (items.into(), 1));
}

#[test]
fn a_spoilt_last_item_of_a_list_is_one_error() {
    let parser = language("peg", &format!("{JSON} s := list"));
    let text = "[\n{'id':1},\n{'id':2 'of':[], 'at':{'x':1}}\n]\n";
    assert_eq!(streamed(&parser, text, 9), (vec!["{'id':1}".into()], 1));
}

#[test]
fn a_lost_quote_costs_only_its_row() {
    let text = "1,'a'\n2,'b\n3,c\n4,d\n5,'e'\n6,f\n";
    let rows = ["1,'a'\n", "3,c\n", "4,d\n", "5,'e'\n", "6,f\n"].map(String::from);
    assert_eq!(streamed(&language("peg", CSV), text, 5), (rows.into(), 1));
}

#[test]
fn the_children_of_a_spoilt_item_are_no_items_though_they_look_alike() {
    let children = "[{'id':7},\n{'id':8},\n{'id':9}]";
    let spoilt = [
        format!("{{'id':?,'of':{children}}}"),
        format!("{{'id':2,'of':{}}}", children.replace('9', "?")),
        format!("{{'id':2,'of':{children},?}}"),
    ];
    for (item, engine) in spoilt.iter().flat_map(|it| ["peg", "lr"].map(|engine| (it, engine))) {
        let parser = language(engine, &format!("{JSON} s := list"));
        let lines = format!("[\n{{'id':1}},\n{item},\n{{'id':3}},\n{{'id':4}}]");
        for text in [lines.replace('\n', ""), lines] {
            let items = ["{'id':1}", "{'id':3}", "{'id':4}"].map(String::from);
            assert_eq!(streamed(&parser, &text, 9), (items.into(), 1), "{text:?} under {engine}");
        }
    }
}
