//! The chart of the docs: a panel of bars for each race, two panels to a row.

use crate::report::Figures;

const PANEL_WIDTH: usize = 440;
const LABEL_WIDTH: usize = 140;
const LONGEST_BAR: f64 = 230.0;
const LINE: usize = 20;

pub(crate) struct Panel {
    pub title: String,
    pub figures: Vec<Figures>,
}

pub(crate) fn draw(panels: &[Panel]) -> String {
    let (mut body, mut top) = (String::new(), 0);
    for row in panels.chunks(2) {
        for (column, panel) in row.iter().enumerate() {
            let (left, bars) = (column * PANEL_WIDTH, bars(panel));
            body += &format!("<g transform=\"translate({left} {top})\">\n{bars}</g>\n");
        }
        top += (row.iter().map(|panel| panel.figures.len()).max().unwrap_or(0) + 3) * LINE;
    }
    let width = panels.len().min(2) * PANEL_WIDTH;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{top}\" \
         font-family=\"sans-serif\" font-size=\"12\" role=\"img\">\n\
         <title>Parsing speed in MB/s. Longer is faster.</title>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{body}</svg>\n"
    )
}

fn bars(panel: &Panel) -> String {
    let mut figures: Vec<_> = panel.figures.iter().collect();
    figures.sort_by(|a, b| b.speed().total_cmp(&a.speed()));
    let title = escape(&panel.title);
    let mut svg = format!("<text x=\"12\" y=\"26\" font-weight=\"bold\">{title} (MB/s)</text>\n");
    for (index, bar) in figures.iter().enumerate() {
        let (name, speed, y) = (escape(&bar.name), bar.speed(), (index + 2) * LINE);
        let length = speed / figures[0].speed() * LONGEST_BAR;
        let colour = if name.starts_with("ichor") { "#b8541a" } else { "#9aa5b1" };
        let (before, after, base) = (LABEL_WIDTH - 6, LABEL_WIDTH as f64 + length + 6.0, y + 11);
        svg += &format!(
            "<text x=\"{before}\" y=\"{base}\" text-anchor=\"end\">{name}</text>\
             <rect x=\"{LABEL_WIDTH}\" y=\"{y}\" width=\"{length:.1}\" height=\"14\" fill=\"{colour}\"/>\
             <text x=\"{after:.1}\" y=\"{base}\">{speed:.0}</text>\n"
        );
    }
    svg
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace(char::is_control, " ")
}
