//! pptx.

use super::paragraphs::{Look, Paragraphs};
use crate::draft::{Draft, Gap};
use crate::package::Package;
use crate::xml::Node;
use crate::{Kind, Trouble};

pub fn read(package: &mut Package<'_>, main: &str, draft: &mut Draft) -> Result<(), Trouble> {
    draft.facts.kind = Kind::Slides;
    let mut order = Vec::new();
    package.walk(main, &mut |node| {
        if let Node::Open("sldId", with) = node {
            order.extend(with.relation());
        }
        !matches!(node, Node::Close("sldIdLst"))
    })?;
    draft.facts.pages = order.len().try_into().ok();
    let relations = package.relations(main);
    for slide in order.iter().take(draft.reach.parts).filter_map(|id| relations.iter().find(|r| r.id == *id)) {
        if !draft.is_full() {
            read_slide(package, &slide.target, draft)?;
        }
    }
    Ok(())
}

fn read_slide(package: &mut Package<'_>, part: &str, draft: &mut Draft) -> Result<(), Trouble> {
    let is_first = draft.is_empty();
    let (mut paragraphs, mut titled) = (Paragraphs::default(), false);
    let (mut look, mut placeholder, mut mark, mut in_text) = (Look::default(), String::new(), 0, false);
    package.walk(part, &mut |node| {
        match node {
            Node::Open("sp", _) => mark = draft.mark(),
            Node::Open("ph", with) => placeholder = with.get("type").unwrap_or_default(),
            Node::Close("sp" | "pic" | "graphicFrame") => match std::mem::take(&mut placeholder).as_str() {
                "title" | "ctrTitle" if !draft.since(mark).is_empty() => {
                    draft.heading_since(if is_first { f32::MAX } else { 0.0 }, mark);
                    titled = true;
                }
                "subTitle" if is_first => draft.heading_since(1.0, mark),
                _ => {}
            },
            Node::Open("r", _) => look = Look::default(),
            Node::Open("rPr", with) => look.points = with.parse::<f32>("sz").map(|hundredths| hundredths / 100.0),
            Node::Open("t", _) => in_text = !matches!(placeholder.as_str(), "sldNum" | "dt"),
            Node::Close("t") => in_text = false,

            Node::Text(text) if in_text => paragraphs.push(text, look, draft),
            Node::Open("br", _) => paragraphs.break_line(draft),
            Node::Close("p") => paragraphs.end(draft),
            Node::Close("tc") => draft.gap(Gap::Cell),
            Node::Open("tr", _) | Node::Close("tr") => draft.gap(Gap::Row),
            _ => {}
        }
        !draft.is_full()
    })?;
    // Many first slides have plain text boxes and no title placeholder.
    if is_first && !titled {
        paragraphs.note_headings(draft);
    }
    Ok(())
}
