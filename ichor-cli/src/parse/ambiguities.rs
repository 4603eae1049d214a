//! `ichor parse --ambiguities`: a report for each text that has several readings.

use ichor_runtime::{Ambiguity, Excerpt, Forest, LineIndex, Quoted, Reading, Report, Span};

/// The most ambiguities to show for one input.
const MAX_AMBIGUITIES: usize = 100;

/// The most readings to show for one of those.
const MAX_READINGS: usize = 10;

/// How many characters to show from each end of a long part.
const PART_ENDS: usize = 16;

/// The reports on `forest`, and then one that counts its trees.
pub fn reports(forest: &Forest, source: &str, path: &str) -> Vec<Report> {
    let lines = LineIndex::new(source);
    let mut ambiguities = forest.ambiguities();
    let mut reports: Vec<_> = (ambiguities.by_ref().take(MAX_AMBIGUITIES))
        .map(|ambiguity| {
            let span = ambiguity.span();
            let excerpt = Excerpt::at(source, span, lines.position(source, span.start));
            report(&ambiguity, source).label(excerpt, "").path(path)
        })
        .collect();
    let summary = Report::remark(match forest.count() {
        Some(1) => format!("{path} has one tree"),
        Some(count) => format!("{path} has {count} trees"),
        None => format!("{path} has more than 10^38 trees"),
    });
    reports.push(match ambiguities.count() {
        0 => summary,
        more => summary.note(format!("{more} more of its ambiguous spans are not shown")),
    });
    reports
}

fn report(ambiguity: &Ambiguity, source: &str) -> Report {
    let (rule, readings) = (ambiguity.rule(), ambiguity.readings());
    let count = readings.len();
    let shown = readings.take(MAX_READINGS).map(|reading| line(&reading, rule, source));
    let more = (count > MAX_READINGS).then(|| format!("and {} more", count - MAX_READINGS));
    let part = if ambiguity.is_whole() { "" } else { "a part of " };
    let report = Report::warning(format!("{part}`{rule}` can read this in {count} ways"));
    shown.chain(more).fold(report, Report::note)
}

/// A reading as `name: rule("text") "text"`.
fn line(reading: &Reading, rule: &str, source: &str) -> String {
    let parts = reading.parts.iter().map(|part| match part.rule {
        Some(rule) => format!("{rule}({})", shortened(source, part.span)),
        None => shortened(source, part.span),
    });
    let parts =
        if reading.parts.is_empty() { "()".into() } else { Vec::from_iter(parts).join(" ") };
    match reading.name {
        Some(name) if name != rule => format!("{parts} -> {name}"),
        _ => parts,
    }
}

fn shortened(source: &str, span: Span) -> String {
    let text = &*ichor_runtime::internal::bytes::escaped(&source.as_bytes()[span.range()]);
    let mut offsets = text.char_indices().map(|(offset, _)| offset);
    match (offsets.nth(PART_ENDS), offsets.nth_back(PART_ENDS - 1)) {
        (Some(head), Some(tail)) => format!("{}…{}", Quoted(&text[..head]), Quoted(&text[tail..])),
        _ => Quoted(text).to_string(),
    }
}
