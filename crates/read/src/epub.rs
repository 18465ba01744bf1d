//! EPUB: the package's metadata, then its first chapters.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;

use crate::draft::Draft;
use crate::package::{Package, resolve};
use crate::text::html;
use crate::xml::{Firsts, Node};
use crate::{Kind, Trouble};

pub fn read(package: &mut Package<'_>, draft: &mut Draft) -> Result<(), Trouble> {
    draft.facts.kind = Kind::Book;
    let mut root = None;
    package.walk("META-INF/container.xml", &mut |node| {
        if let Node::Open("rootfile", with) = node {
            root = with.get("full-path");
        }
        root.is_none()
    })?;
    let root = root.ok_or_else(|| Trouble::damaged("it names no package document"))?;

    let mut metadata = Firsts::new(["title", "creator"]);
    let (mut items, mut spine) = (HashMap::new(), Vec::new());
    package.walk(&root, &mut |node| {
        metadata.see(node);
        match node {
            Node::Open("item", with) => items.extend(with.get("id").zip(with.get("href"))),
            Node::Open("itemref", with) => spine.extend(with.get("idref")),
            _ => {}
        }
        spine.len() < draft.reach.parts
    })?;
    [draft.facts.title, draft.facts.author] = metadata.values;

    // Books without a lock also list their obfuscated fonts here, so only a listed chapter counts.
    let mut locked = Vec::new();
    package.skim("META-INF/encryption.xml", &mut |node| {
        if let Node::Open("CipherReference", with) = node {
            locked.extend(with.get("URI").map(|link| part("", &link)));
        }
    });
    for chapter in spine.iter().filter_map(|id| items.get(id)).map(|link| part(&root, link)) {
        if locked.contains(&chapter) {
            return Err(Trouble::Encrypted);
        }
        if draft.is_full() {
            break;
        }
        html::write(&package.text(&chapter)?, draft);
    }
    Ok(())
}

fn part(from: &str, link: &str) -> String {
    resolve(from, &percent_decode_str(link).decode_utf8_lossy())
}
