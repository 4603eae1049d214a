//! A stream of items, beside one parse of all the input.

use super::json::{self, json_lr, json_peg};
use crate::support::{json_inputs, with_vms};
use anyhow::Result;
use harness::{Bench, Input, Race};
use ichor_runtime::Parser;

const BYTES: usize = 30_000_000;

pub fn run(bench: &mut Bench) -> Result<()> {
    let parsers = with_vms(json::GRAMMAR, &[&json_peg::PARSER, &json_lr::PARSER])?;
    for input in json_inputs(bench)? {
        let (tree, mut array) = (json_peg::parse(&input.texts[0])?, String::from("["));
        let values = tree.root().descendants().filter(|it| it.name() == "object");
        let small = Vec::from_iter(values.map(|it| it.text()).filter(|it| it.len() < 10_000));
        for object in small.iter().cycle() {
            array.extend([object, ",\n"]);
            if array.len() > BYTES {
                break;
            }
        }
        let input = Input::new(format!("the objects of {}", input.name), array + "{}]");
        let mut race = Race::new("A stream", &input);
        for (name, parser) in parsers.iter().take(3) {
            let streamed = format!("{name}, streamed");
            race.builds(name, |text| parser.parse(text).ok(), |it| it.root().children().count());
            race.builds(&streamed, |text| count_objects(parser, text.as_bytes()), |&count| count);
            race.target(&streamed, 0.7, &[name]);
        }
        race.note("a stream also copies its input, checks that it is UTF-8, and counts its lines");
        bench.run(race)?;
    }
    Ok(())
}

fn count_objects(parser: &Parser, mut bytes: &[u8]) -> Option<usize> {
    let (mut stream, mut count) = (parser.stream("object").ok()?, 0);
    while let Some(item) = stream.read_item(&mut bytes) {
        count += usize::from(item.ok()?.node().text().starts_with('{'));
    }
    Some(count)
}
