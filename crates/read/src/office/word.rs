//! docx.

use super::paragraphs::{Look, Paragraphs, Role, Styles};
use crate::draft::{Draft, Gap};
use crate::package::Package;
use crate::xml::{Attributes, Firsts, Node};
use crate::{Kind, Trouble};

pub fn read(package: &mut Package<'_>, main: &str, draft: &mut Draft) -> Result<(), Trouble> {
    draft.facts.kind = Kind::Document;
    let mut counts = Firsts::new(["Pages"]);
    package.skim("docProps/app.xml", &mut |node| counts.see(node));
    draft.facts.pages = counts.values[0].as_deref().and_then(|pages| pages.parse().ok()).filter(|&pages| pages > 0);

    let relations = package.relations(main);
    let parts = |role: &'static str| relations.iter().filter(move |r| r.role == role).map(|r| r.target.as_str());
    let (styles, usual) = parts("styles").next().map(|part| styles(package, part)).unwrap_or_default();
    let mut body = Body::new(&styles, usual);
    let outcome = package.walk(main, &mut |node| body.see(node, draft));
    body.paragraphs.note_headings(draft);

    // A letterhead names the sender. It comes last, so that the text opens with the document's own words.
    for part in parts("header").take(3) {
        let (mut header, mut text) = (Body::new(&styles, usual), Draft::default());
        if package.walk(part, &mut |node| header.see(node, &mut text)).is_ok()
            && !draft.since(0).contains(text.since(0))
        {
            draft.line(text.since(0));
        }
    }
    outcome
}

/// The named styles, and the look of a paragraph that names none.
fn styles(package: &mut Package<'_>, part: &str) -> (Styles, Look) {
    let (mut styles, mut defaults, mut normal) = (Styles::default(), Look::default(), None);
    let (mut id, mut look, mut parent) = (None, Look::default(), None);
    package.skim(part, &mut |node| match node {
        Node::Close("docDefaults") => defaults = look,
        Node::Open("style", with) => {
            (id, look, parent) = (with.get("styleId"), Look::default(), None);
            if normal.is_none() && with.get("default").is_some() && with.get("type").as_deref() == Some("paragraph") {
                normal.clone_from(&id);
            }
        }
        Node::Open("name", with) => look.role = with.get("val").as_deref().and_then(Role::of_style),
        Node::Open("basedOn", with) => parent = with.get("val"),
        Node::Open(name, with) => set(&mut look, name, with),
        Node::Close("style") => styles.0.extend(id.take().map(|id| (id, (look, parent.take())))),
        _ => {}
    });
    let usual = normal.map(|id| styles.look(&id)).unwrap_or_default().over(defaults);
    (styles, usual)
}

fn set(look: &mut Look, property: &str, with: Attributes<'_>) {
    match property {
        "sz" => look.points = with.parse::<f32>("val").map(|halves| halves / 2.0),
        "b" => look.bold = Some(!matches!(with.get("val").as_deref(), Some("0" | "false" | "off"))),
        "outlineLvl" if look.role.is_none() => {
            look.role = with.parse::<u8>("val").filter(|&level| level < 9).map(|level| Role::Heading(level + 1));
        }
        _ => {}
    }
}

struct Body<'a> {
    styles: &'a Styles,
    usual: Look,
    paragraph: Look,
    /// Set inside a run.
    run: Option<Look>,
    in_text: bool,
    /// Depth inside what is not shown: the second copy of a text box, or text that was moved away.
    hidden: usize,
    paragraphs: Paragraphs,
}

impl<'a> Body<'a> {
    fn new(styles: &'a Styles, usual: Look) -> Self {
        Self {
            styles,
            usual,
            paragraph: usual,
            run: None,
            in_text: false,
            hidden: 0,
            paragraphs: Paragraphs::default(),
        }
    }

    fn see(&mut self, node: Node<'_>, draft: &mut Draft) -> bool {
        let named = |with: Attributes<'_>| self.styles.look(&with.get("val").unwrap_or_default());
        match node {
            Node::Open("Fallback" | "moveFrom" | "pPrChange" | "rPrChange", _) => self.hidden += 1,
            Node::Close("Fallback" | "moveFrom" | "pPrChange" | "rPrChange") => self.hidden -= 1,
            _ if self.hidden > 0 => {}
            Node::Open("p", _) | Node::Close("p") => {
                // A paragraph opens inside a run when it is in a text box.
                if matches!(node, Node::Close(_)) || self.run.is_some() {
                    self.paragraphs.end(draft);
                }
                (self.paragraph, self.run) = (self.usual, None);
            }
            Node::Open("pStyle", with) => self.paragraph = named(with).over(self.usual),
            Node::Open("outlineLvl", with) => set(&mut self.paragraph, "outlineLvl", with),
            Node::Open("r", _) => self.run = Some(self.paragraph),
            Node::Close("r") => self.run = None,
            Node::Open("rStyle", with) => self.run = self.run.map(|run| named(with).over(run)),
            Node::Open("t", _) => self.in_text = true,
            Node::Close("t") => self.in_text = false,
            Node::Text(text) if self.in_text => self.paragraphs.push(text, self.run.unwrap_or(self.paragraph), draft),
            Node::Open("tab", _) if self.run.is_some() => self.paragraphs.push("\t", self.paragraph, draft),
            Node::Open("noBreakHyphen", _) => self.paragraphs.push("-", self.run.unwrap_or(self.paragraph), draft),
            Node::Open("br" | "cr", _) => self.paragraphs.break_line(draft),
            Node::Close("tc") => draft.gap(Gap::Cell),
            Node::Open("tr", _) | Node::Close("tr") => draft.gap(Gap::Row),
            Node::Open(name, with) => self.run.iter_mut().for_each(|run| set(run, name, with)),
            _ => {}
        }
        !draft.is_full()
    }
}
