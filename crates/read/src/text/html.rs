//! HTML: a page's own prose, without the navigation, banners and scripts around it.

use html5gum::{StartTag, State, Token, Tokenizer};
use jiff::civil::Date;

use crate::draft::{Draft, Gap};
use crate::input::{listed, year_first_date};
use crate::{Kind, limits};

const VOID: &str = "area base br col embed hr img input link meta param source track wbr";
const UNSHOWN: &str = "script style template svg select textarea iframe noscript title rt xml";
const BLOCKS: &str = "address article aside blockquote br caption center dd details div dl dt fieldset figcaption \
    figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary ul";
const FURNITURE: &str = "nav aside footer dialog button menu";
const FURNITURE_ROLES: &str = "navigation banner contentinfo complementary dialog alertdialog search menu";
/// Words in a class or an id.
const FURNITURE_NAMES: &str = "nav navbar navigation menu sidebar breadcrumb breadcrumbs footer cookie cookies consent \
    gdpr popup modal advert ads share social skip toc";
/// A page's marked main part is believed when it has this many bytes of text.
const MAIN_BYTES: usize = 100;

/// What a page says about itself.
#[derive(Default)]
pub struct Head {
    title: Option<String>,
    author: Option<String>,
    site: Option<String>,
    date: Option<Date>,
}

#[derive(Clone, Copy, Default)]
struct Context {
    unshown: bool,
    furniture: bool,
    main: bool,
    link: bool,
    preformatted: bool,
    heading: Option<u8>,
}

/// Text up to the next break, and the break before it.
#[derive(Default)]
struct Block {
    gap: Gap,
    text: String,
    context: Context,
}

pub fn is_root(element: &str, opening: &str) -> bool {
    element == "html" || !opening.starts_with("<?xml") && listed("head body meta title table div p h1 style", element)
}

pub fn read(source: &str, draft: &mut Draft) {
    draft.facts.kind = Kind::Page;
    let head = write(source, draft);
    draft.facts.title = head.title.or(draft.facts.title.take());
    (draft.facts.author, draft.facts.date) = (head.author.or(head.site), head.date);
}

/// Adds a page's text and headings.
pub fn write(source: &str, draft: &mut Draft) -> Head {
    let (head, blocks) = parse(source, draft.reach.chars);
    let bytes =
        |wanted: fn(&Block) -> bool| blocks.iter().filter(|b| wanted(b)).map(|b| b.text.trim().len()).sum::<usize>();
    let main: fn(&Block) -> bool = |block| block.context.main && block.is_prose();
    let wanted: fn(&Block) -> bool = match () {
        () if bytes(main) >= MAIN_BYTES => |b| b.is_prose() && (b.context.main || b.context.heading == Some(1)),
        // Nearly nothing left means that a class name misled, or that the page is a list of links.
        () if bytes(Block::is_prose) * 20 > bytes(|_| true).min(limits::TEXT_CHARS) => Block::is_prose,
        () => |_| true,
    };
    draft.gap(Gap::Row);
    for block in &blocks {
        draft.gap(block.gap);
        if wanted(block) && !draft.is_full() {
            if block.context.preformatted {
                draft.push(&block.text)
            } else {
                draft.flow(&block.text)
            }
            if let Some(level) = block.context.heading {
                draft.heading(-f32::from(level), &block.text);
            }
        }
    }
    draft.gap(Gap::Row);
    head
}

fn parse(source: &str, chars: usize) -> (Head, Vec<Block>) {
    let mut tokens = Tokenizer::new(source);
    let (mut head, mut blocks, mut block) = (Head::default(), Vec::new(), Block::default());
    let mut open: Vec<(String, Context)> = Vec::new();
    let (mut main_bytes, mut all_bytes) = (0, 0);
    while let Some(Ok(token)) = tokens.next() {
        let context = open.last().map(|(_, context)| *context).unwrap_or_default();
        let (name, closing) = match &token {
            Token::StartTag(tag) => (String::from_utf8_lossy(&tag.name), false),
            Token::EndTag(tag) => (String::from_utf8_lossy(&tag.name), true),
            Token::String(text) => {
                let text = String::from_utf8_lossy(text);
                if open.last().is_some_and(|(name, _)| name == "title") && !open.iter().any(|(name, _)| name == "svg") {
                    head.title.get_or_insert(text.into_owned());
                } else if !context.unshown {
                    block.add(&text, context);
                }
                continue;
            }
            _ => continue,
        };
        if let Some(gap) = gap(&name, context) {
            if gap == Gap::Space {
                block.text.push(' ');
            } else if block.text.trim().is_empty() {
                block.widen(gap);
            } else {
                all_bytes += block.text.trim().len();
                main_bytes += if block.context.main && block.is_prose() { block.text.trim().len() } else { 0 };
                blocks.push(std::mem::replace(&mut block, Block { gap, ..Block::default() }));
            }
        }
        // These end at the next of their kind, without an end tag.
        let implied = listed("p li td th tr dd dt", &name) && open.last().is_some_and(|(last, _)| *last == name);
        if let Some(at) = open.iter().rposition(|(other, _)| *other == name).filter(|_| closing || implied) {
            open.truncate(at);
        }
        if let Token::StartTag(tag) = &token {
            head.see(&name, tag);
            // These hold no markup. In XHTML they may close themselves, and then must not swallow the page.
            match &*name {
                _ if tag.self_closing => {}
                "script" => tokens.set_state(State::ScriptData),
                "style" => tokens.set_state(State::RawText),
                "title" | "textarea" => tokens.set_state(State::RcData),
                _ => {}
            }
            if !tag.self_closing && !listed(VOID, &name) && open.len() < limits::DEPTH {
                let outer = open.last().map(|(_, context)| *context).unwrap_or_default();
                open.push((name.to_string(), outer.inside(&name, tag)));
            }
        }
        if main_bytes > 4 * chars || all_bytes > 25 * chars {
            break;
        }
    }
    blocks.push(block);
    (head, blocks)
}

fn gap(element: &str, context: Context) -> Option<Gap> {
    match element {
        _ if context.unshown => None,
        "br" if context.heading.is_some() => Some(Gap::Space),
        "td" | "th" => Some(Gap::Cell),
        "tr" | "table" => Some(Gap::Row),
        _ => listed(BLOCKS, element).then_some(Gap::Paragraph),
    }
}

fn attribute(tag: &StartTag<()>, name: &str) -> Option<String> {
    tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value).into_owned())
}

impl Block {
    /// A line that is nothing but links is a menu, whatever its markup.
    fn is_prose(&self) -> bool {
        !self.context.furniture && (!self.context.link || self.context.heading.is_some() || self.context.main)
    }

    /// The paragraphs that open and close at a cell's edge stay on its row.
    fn widen(&mut self, gap: Gap) {
        self.gap = match (self.gap, gap) {
            (Gap::Cell, Gap::Paragraph) | (Gap::Paragraph, Gap::Cell) => Gap::Cell,
            (old, new) => old.max(new),
        };
    }

    fn add(&mut self, text: &str, context: Context) {
        if self.text.trim().is_empty() {
            self.context = context;
        } else if context.furniture && !self.context.furniture {
            return;
        } else if text.contains(char::is_alphanumeric) {
            self.context.link &= context.link;
            self.context.furniture &= context.furniture;
        }
        self.text.push_str(text);
    }
}

impl Context {
    fn inside(self, element: &str, tag: &StartTag<()>) -> Self {
        let get = |name| attribute(tag, name).unwrap_or_default().to_lowercase();
        let (role, names) = (get("role"), get("class") + " " + &get("id"));
        let is_main = element == "main" || role == "main" || element == "article" && !self.furniture;
        // A wrapper's `has-sidebar` describes the page, and a heading's id only repeats its words.
        let named = !listed("html body section h1 h2 h3", element)
            && names.split_whitespace().filter(|name| !name.starts_with("has-") && !name.starts_with("with-")).any(
                |name| name.split(['-', '_']).any(|word| listed(FURNITURE_NAMES, word) || word.starts_with("cookie")),
            );
        let hidden = attribute(tag, "hidden").is_some() || get("style").replace(' ', "").contains("display:none");
        Self {
            unshown: self.unshown || listed(UNSHOWN, element),
            furniture: !is_main
                && (self.furniture || hidden || named || listed(FURNITURE, element) || listed(FURNITURE_ROLES, &role)),
            main: self.main || is_main,
            link: self.link || element == "a" && attribute(tag, "href").is_some(),
            preformatted: self.preformatted || element == "pre",
            heading: element.strip_prefix('h').and_then(|level| level.parse().ok()).or(self.heading),
        }
    }
}

impl Head {
    fn see(&mut self, element: &str, tag: &StartTag<()>) {
        if element != "meta" {
            return;
        }
        let name = attribute(tag, "name").or_else(|| attribute(tag, "property")).unwrap_or_default().to_lowercase();
        let content = attribute(tag, "content");
        match name.as_str() {
            "author" => self.author = content,
            "og:site_name" => self.site = content,
            "article:published_time" => self.date = content.as_deref().and_then(year_first_date),
            _ => {}
        }
    }
}
