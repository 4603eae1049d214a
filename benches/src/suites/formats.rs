//! Everyday formats, each against the parser that people use for it.

use crate::support::enter_reusing;
use anyhow::Result;
use harness::{Bench, Input, Race};
use ichor_runtime::Tree;
use peers::formats::{self, httparse, roxmltree};
use std::fmt::Write;

generated!(csv, http, xml);

const REQUEST: &str = "GET /catalog/garden/tools?sort=price&page=3 HTTP/1.1\r\n\
    Host: shop.example.com\r\n\
    User-Agent: Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0\r\n\
    Accept: text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8\r\n\
    Accept-Language: en-GB,en;q=0.5\r\n\
    Accept-Encoding: gzip, deflate, br\r\n\
    Referer: https://shop.example.com/catalog/garden\r\n\
    Cookie: basket=7c1f09e2b4d8; theme=dark; consent=essential\r\n\
    Connection: keep-alive\r\n\
    Upgrade-Insecure-Requests: 1\r\n\r\n";
const CALLS: u32 = 10_000;
const RECORDS: usize = 20_000;

pub fn http(bench: &mut Bench) -> Result<()> {
    let headers = |tree: &Tree| count(tree, "header");
    for input in &inputs(bench, "a browser's request", || REQUEST.into())? {
        let mut race = Race::new("The head of an HTTP request", input);
        race.builds("ichor", |text| http::parse(text).ok(), headers);
        let mut setup = http::PARSER.setup();
        race.accepts("ichor, memory reused", move |text| {
            setup.parse(text).map(|tree| setup.recycle(tree)).is_ok()
        });
        race.accepts("ichor recognize", |text| http::recognize(text).is_ok());
        let by_httparse = |text: &str| {
            let mut room = [const { std::mem::MaybeUninit::uninit() }; 64];
            let mut request = httparse::Request::new(&mut []);
            let status = request.parse_with_uninit_headers(text.as_bytes(), &mut room).ok()?;
            status.is_complete().then_some(request.headers.len())
        };
        race.builds("httparse", by_httparse, |&headers| headers);
        race.note("httparse fills an array on the stack, and chooses AVX2 where there is that");
        race.target("ichor, memory reused", 1.5, &["httparse"]);
        race.batch(CALLS);
        bench.run(race)?;
    }
    Ok(())
}

pub fn xml(bench: &mut Bench) -> Result<()> {
    for input in &inputs(bench, "a catalog", catalog)? {
        let mut race = Race::new("XML", input);
        race.builds("ichor", |text| xml::parse(text).ok(), |tree| count(tree, "element"));
        race.builds(
            "roxmltree",
            |text| roxmltree::Document::parse(text).ok(),
            |document| document.descendants().filter(|node| node.is_element()).count(),
        );
        race.note("roxmltree also matches tags, resolves name spaces and undoes references");
        race.target("ichor", 5.0, &["roxmltree"]);
        bench.run(race)?;
    }
    Ok(())
}

pub fn csv(bench: &mut Bench) -> Result<()> {
    let fields = |tree: &Tree| count(tree, "PLAIN") + count(tree, "QUOTED");
    for input in &inputs(bench, "a table of orders", orders)? {
        let mut race = Race::new("CSV", input);
        race.builds("ichor", |text| csv::parse(text).ok(), fields);
        enter_reusing(&mut race, "ichor, memory reused", &csv::PARSER, fields);
        race.builds("csv", formats::csv, |&fields| fields);
        race.note("csv copies each row without its quotes, and keeps none");
        race.target("ichor", 3.0, &["csv"]);
        bench.run(race)?;
    }
    Ok(())
}

/// The files that were given, or else one text that is made here.
fn inputs(bench: &Bench, name: &str, make: impl Fn() -> String) -> Result<Vec<Input>> {
    match &bench.settings.files[..] {
        [] => Ok(vec![Input::new(name, make())]),
        files => files.iter().map(|path| Input::read(path)).collect(),
    }
}

fn count(tree: &Tree, name: &str) -> usize {
    tree.root().descendants().filter(|node| node.name() == name).count()
}

/// From one to `most` random words.
fn words(random: &mut fastrand::Rng, most: usize) -> String {
    let count = random.usize(1..=most);
    let mut word = || String::from_iter((0..random.usize(2..10)).map(|_| random.lowercase()));
    Vec::from_iter((0..count).map(|_| word())).join(" ")
}

fn catalog() -> String {
    let random = &mut fastrand::Rng::with_seed(1);
    let mut text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<catalog>\n".to_owned();
    for id in 0..RECORDS {
        let (shelf, title, price) = (words(random, 1), words(random, 4), random.u32(..20_000));
        _ = write!(text, "  <item id=\"{id}\" shelf=\"{shelf}\">\n    <title>{title}</title>\n");
        _ = writeln!(
            text,
            "    <price currency=\"EUR\">{}.{:02}</price>",
            price / 100,
            price % 100
        );
        for _ in 0..random.usize(..3) {
            _ = writeln!(text, "    <tag name='{}'/>", words(random, 1));
        }
        match random.u8(..8) {
            0 => _ = writeln!(text, "    <!-- {} -->", words(random, 8)),
            1 => _ = writeln!(text, "    <note>{} &amp; café</note>", words(random, 8)),
            2..5 => _ = writeln!(text, "    <note>{}</note>", words(random, 20)),
            _ => {}
        }
        text += "  </item>\n";
    }
    text + "</catalog>\n"
}

fn orders() -> String {
    let random = &mut fastrand::Rng::with_seed(1);
    let mut text = "id,day,customer,city,count,price,note\n".to_owned();
    for id in 0..RECORDS {
        let (month, day, price) = (random.u8(1..=12), random.u8(1..=28), random.u32(..20_000));
        let (customer, city, count) = (words(random, 3), words(random, 2), random.u32(1..200));
        let note = match random.u8(..8) {
            0 => format!("\"{}, \"\"{}\"\"\"", words(random, 4), words(random, 2)),
            1..3 => format!("\"{}, {}\"", words(random, 4), words(random, 4)),
            3..5 => words(random, 6),
            _ => String::new(),
        };
        _ = write!(text, "{id},2024-{month:02}-{day:02},{customer},{city},{count},");
        _ = writeln!(text, "{}.{:02},{note}", price / 100, price % 100);
    }
    text
}
