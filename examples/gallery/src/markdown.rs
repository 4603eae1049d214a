//! Markdown to HTML. Text reaches the page in one place, where it is escaped.

use crate::grammars::markdown::{TypedActions, views};
use crate::{Error, Outcome};
use ichor_runtime::{Node, Parser};

/// The HTML of `source`.
pub fn to_html(parser: &Parser, source: &str) -> Result<String, Error> {
    parser.run(source, &mut Html.typed())
}

struct Html;

fn escape(text: &str) -> String {
    let text =
        text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    text.replace("\r\n", "\n")
        .replace(|c: char| c.is_control() && !c.is_ascii_whitespace(), "\u{fffd}")
}

impl TypedActions<'_> for Html {
    type Value = String;
    type Error = String;

    /// The tokens that have no handler are text.
    fn text_value(&mut self, node: Node) -> Outcome<String> {
        Ok(escape(node.text()))
    }

    /// The rules that have no handler are their parts, joined.
    fn generic_value(&mut self, node: Node) -> Outcome<String> {
        Ok(node.eval_children(&mut self.typed())?.concat())
    }

    fn heading(&mut self, heading: views::Heading) -> Outcome<String> {
        let level = heading.hashes().text().len();
        Ok(format!("<h{level}>{}</h{level}>\n", heading.line().eval(self)?))
    }

    fn code_block(&mut self, block: views::CodeBlock) -> Outcome<String> {
        Ok(format!("<pre><code>{}</code></pre>\n", block.code_lines().eval(self)?))
    }

    fn list(&mut self, list: views::List) -> Outcome<String> {
        let items = list.node().eval_children(&mut self.typed())?;
        Ok(format!("<ul>\n<li>{}</li>\n</ul>\n", items.join("</li>\n<li>")))
    }

    fn paragraph(&mut self, paragraph: views::Paragraph) -> Outcome<String> {
        Ok(format!("<p>{}</p>\n", paragraph.node().eval_children(&mut self.typed())?.join("\n")))
    }

    fn line(&mut self, line: views::Line) -> Outcome<String> {
        Ok(self.generic_value(line.node())?.trim_end().into())
    }

    fn strong(&mut self, strong: views::Strong) -> Outcome<String> {
        Ok(format!("<strong>{}</strong>", self.generic_value(strong.node())?))
    }

    fn emphasis(&mut self, emphasis: views::Emphasis) -> Outcome<String> {
        Ok(format!("<em>{}</em>", self.generic_value(emphasis.node())?))
    }

    fn code_token(&mut self, code: views::CodeToken) -> Outcome<String> {
        Ok(format!("<code>{}</code>", escape(code.text())))
    }

    /// A link to a scheme that could run a script is left as its text.
    fn link(&mut self, link: views::Link) -> Outcome<String> {
        let mut parts = link.node().eval_children(&mut self.typed())?;
        let (url, text) = (parts.pop().unwrap_or_default(), parts.concat());
        let scheme = url.split_once(':').map(|(scheme, _)| scheme.to_lowercase());
        Ok(match scheme.as_deref().filter(|scheme| !scheme.contains(['/', '?', '#'])) {
            None | Some("http" | "https" | "mailto") => format!("<a href=\"{url}\">{text}</a>"),
            Some(_) => text,
        })
    }
}
