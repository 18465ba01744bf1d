//! Markdown, and the notebooks that hold it.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde::Deserialize;

use super::html;
use crate::draft::{Draft, Gap, without_colours};
use crate::input::{Input, year_first_date};
use crate::{Kind, Trouble, limits};

/// For text that is not named as Markdown. A lone `#` line could as well be a comment.
pub fn is_markdown(text: &str) -> bool {
    let text = text.trim_start();
    (text.starts_with("# ") || text.starts_with("---\n"))
        && ["\n## ", "](", "\n```", "**"].iter().any(|m| text.contains(m))
}

pub fn read(text: &str, draft: &mut Draft) {
    draft.facts.kind = Kind::Text;
    // Either would keep a `#` from starting a heading.
    let text: String = without_colours(text).map(|letter| if letter == '\u{a0}' { ' ' } else { letter }).collect();
    let (fields, body) = read_front_matter(&text, draft);
    write(body, draft);
    // Some sites keep all of a page, a recipe for one, in its front matter.
    if fields.len() > 5 && body.len() < fields.concat().len() {
        write(&fields.iter().map(|field| format!("{}\n", field.trim())).collect::<String>(), draft);
    }
}

/// Takes the title, author and date from front matter, and returns its lines and what follows it.
fn read_front_matter<'a>(text: &'a str, draft: &mut Draft) -> (Vec<&'a str>, &'a str) {
    let mut lines = text.trim_start().split_inclusive('\n');
    let Some(first) = lines.next().filter(|line| matches!(line.trim(), "---" | "+++")) else {
        return (Vec::new(), text);
    };
    let fields: Vec<&str> = lines.take_while(|line| line.trim() != first.trim()).collect();
    let length = first.len() + fields.iter().map(|line| line.len()).sum::<usize>();
    let body = text.trim_start()[length..].trim_start().strip_prefix(first.trim());
    let Some(body) = body.filter(|_| fields.first().is_some_and(|line| line.contains([':', '=', '#']))) else {
        return (Vec::new(), text);
    };
    let field = |key: &str| {
        let mut pairs = fields.iter().filter_map(|line| line.split_once([':', '=']));
        let (_, value) = pairs.find(|(name, _)| name.trim_end().eq_ignore_ascii_case(key))?;
        Some(value.trim().trim_matches(['"', '\'']).to_owned())
    };
    draft.facts.title = field("title");
    draft.facts.author = field("author");
    draft.facts.date = field("date").as_deref().and_then(year_first_date);
    (fields, body)
}

fn write(text: &str, draft: &mut Draft) {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_HEADING_ATTRIBUTES;
    let (mut mark, mut images, mut markup) = (0, 0_usize, String::new());
    for event in Parser::new_ext(text, options) {
        match event {
            _ if draft.is_full() => break,
            Event::Start(Tag::Image { .. }) => images += 1,
            Event::End(TagEnd::Image) => images -= 1,
            _ if images > 0 => {}
            Event::Text(text) | Event::Code(text) => draft.push(&text),
            Event::Html(text) => markup.push_str(&text),
            Event::End(TagEnd::HtmlBlock) => drop(html::write(&std::mem::take(&mut markup), draft)),
            Event::InlineHtml(tag) if tag.starts_with("<br") => draft.gap(Gap::Space),
            // People write addresses and lists of facts a line each, without Markdown's two spaces.
            Event::SoftBreak | Event::HardBreak => draft.gap(Gap::Paragraph),
            Event::Start(Tag::Heading { .. }) => {
                draft.gap(Gap::Row);
                mark = draft.mark();
            }
            Event::End(TagEnd::Heading(level)) => {
                draft.heading_since(-f32::from(level as u8), mark);
                draft.gap(Gap::Row);
            }
            Event::End(TagEnd::TableCell) => draft.gap(Gap::Cell),
            Event::Start(Tag::Item | Tag::CodeBlock(_))
            | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::CodeBlock | TagEnd::TableRow | TagEnd::TableHead) =>
            {
                draft.gap(Gap::Row);
            }
            _ => {}
        }
    }
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    #[serde(default, alias = "input")]
    source: serde_json::Value,
}

/// Takes one cell at a time, since the pictures in later cells' output may run to any size.
pub fn read_notebook(input: &Input, draft: &mut Draft) -> Result<(), Trouble> {
    draft.facts.kind = Kind::Source;
    let text = input.text(limits::MARKUP_BYTES)?;
    let cells = text.split_once("\"cells\"").and_then(|(_, rest)| rest.split_once('['));
    let (_, mut rest) = cells.ok_or_else(|| Trouble::damaged("it has no cells"))?;
    while !draft.is_full() && !rest.trim_start().starts_with(']') {
        let mut cells = serde_json::Deserializer::from_str(rest).into_iter::<Cell>();
        let cell = match cells.next() {
            Some(Ok(cell)) => cell,
            _ if input.len > limits::MARKUP_BYTES => break,
            _ => return Err(Trouble::damaged("one of its cells is broken")),
        };
        let lines = cell.source.as_array().map_or(std::slice::from_ref(&cell.source), Vec::as_slice);
        let source: String = lines.iter().filter_map(serde_json::Value::as_str).collect();
        if cell.cell_type == "markdown" {
            write(&source, draft)
        } else {
            draft.line(&source)
        }
        rest = rest[cells.byte_offset()..].trim_start().trim_start_matches(',');
    }
    Ok(())
}
