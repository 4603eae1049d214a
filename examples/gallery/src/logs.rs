//! A pipeline over log lines. Its nodes have no values: each stage changes the actions' state.

use crate::grammars::logs::{TypedActions, views};
use crate::{Error, Outcome};
use ichor_runtime::Parser;
use std::collections::BTreeMap;

/// The lines that `query` makes of `log`.
pub fn query(parser: &Parser, query: &str, log: &str) -> Result<Vec<String>, Error> {
    let mut pipeline = Pipeline { lines: log.lines().map(String::from).collect() };
    parser.run(query, &mut pipeline.typed())?;
    Ok(pipeline.lines)
}

struct Pipeline {
    lines: Vec<String>,
}

fn field<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    line.split_whitespace().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
}

fn passes(line: &str, test: views::Test) -> bool {
    match test {
        views::Test::Field(test) => field(line, test.key().text()) == Some(test.value().text()),
        views::Test::Phrase(phrase) => line.contains(phrase.text().trim_matches('"')),
    }
}

impl TypedActions<'_> for Pipeline {
    type Value = ();
    type Error = String;

    fn query(&mut self, query: views::Query) -> Outcome {
        query.stage().try_for_each(|stage| stage.eval(self))
    }

    fn keep(&mut self, stage: views::Keep) -> Outcome {
        self.lines.retain(|line| passes(line, stage.test()));
        Ok(())
    }

    fn reject(&mut self, stage: views::Reject) -> Outcome {
        self.lines.retain(|line| !passes(line, stage.test()));
        Ok(())
    }

    fn last(&mut self, stage: views::Last) -> Outcome {
        self.lines.drain(..self.lines.len().saturating_sub(stage.count().node().parse_text()?));
        Ok(())
    }

    fn tally(&mut self, stage: views::Tally) -> Outcome {
        let (key, mut counts) = (stage.key().text(), BTreeMap::<_, usize>::new());
        for value in self.lines.iter().filter_map(|line| field(line, key)) {
            *counts.entry(value).or_default() += 1;
        }
        self.lines =
            counts.iter().map(|(value, count)| format!("{key}={value} count={count}")).collect();
        Ok(())
    }
}
