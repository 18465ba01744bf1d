//! What 3D models call themselves: STL, OBJ, glTF, STEP and 3MF.

use serde_json::Value;

use crate::draft::Draft;
use crate::input::{Input, listed, u32_at};
use crate::package::Package;
use crate::xml::Node;
use crate::{Kind, Trouble, decode, limits};

/// The main part of a 3MF file.
pub const PART: &str = "3D/3dmodel.model";
/// Words of the names that programs give when the maker gave none.
const UNNAMED: &str = "ascii binary blender body by component created cube cylinder default exported from group mesh model \
    node obj object openscad part plane root scene shape sketchfab solid sphere stl unnamed untitled vcg";

pub fn is_model(input: &Input) -> bool {
    let has_line = |start: &[u8]| input.head.split(|&byte| byte == b'\n').any(|line| line.starts_with(start));
    input.head.starts_with(b"glTF\x02\0\0\0")
        || input.is_named("stl gltf step stp") && !input.head.starts_with(b"<")
        // A compiler's output is also called `.obj`.
        || input.is_named("obj") && has_line(b"v ") && !input.head.contains(&0)
}

pub fn read(input: &Input, draft: &mut Draft) -> Result<(), Trouble> {
    draft.facts.kind = Kind::Model;
    if input.head.starts_with(b"glTF") {
        let length = u64::from(u32_at(&input.head, 12).unwrap_or(0));
        read_gltf(&input.bytes(20, length.min(limits::MARKUP_BYTES))?, draft);
    } else if input.is_named("gltf") {
        read_gltf(&input.bytes(0, limits::MARKUP_BYTES)?, draft);
    } else if !input.head.contains(&0) {
        // The header of a binary STL names the program that wrote it, so only text is looked at.
        let text = decode::text(&input.head);
        let named = |line| ["solid ", "o "].into_iter().find_map(|keyword| str::strip_prefix(line, keyword));
        let saved_as =
            || text.split_once("FILE_NAME")?.1.split('\'').nth(1)?.rsplit(['/', '\\']).next()?.split('.').next();
        draft.facts.title = text.lines().find_map(named).or_else(saved_as).and_then(chosen);
    }
    Ok(())
}

fn read_gltf(json: &[u8], draft: &mut Draft) {
    let Ok(model) = serde_json::from_slice::<Value>(json) else { return };
    let only_mesh = if model["meshes"][1].is_null() { &model["meshes"][0] } else { &Value::Null };
    let names = [&model["asset"]["extras"]["title"], &model["scenes"][0]["name"], &only_mesh["name"]];
    draft.facts.title = names.into_iter().find_map(|name| chosen(name.as_str()?));
    draft.facts.author = model["asset"]["extras"]["author"].as_str().map(String::from);
}

pub fn read_3mf(package: &mut Package<'_>, draft: &mut Draft) -> Result<(), Trouble> {
    draft.facts.kind = Kind::Model;
    let (mut field, mut value) = (None, String::new());
    package.walk(PART, &mut |node| {
        match node {
            Node::Open("metadata", with) => (field, value) = (with.get("name"), String::new()),
            Node::Text(text) => value.push_str(text),
            Node::Close("metadata") => match field.as_deref() {
                Some("Title") => draft.facts.title = chosen(&value),
                Some("Designer") => draft.facts.author = Some(value.clone()),
                Some("Description") => draft.line(&value),
                _ => {}
            },
            Node::Open("object", with) => {
                draft.facts.title = draft.facts.title.take().or_else(|| chosen(&with.get("name")?));
                return false;
            }
            _ => {}
        }
        true
    })
}

/// The name, if someone chose it.
fn chosen(name: &str) -> Option<String> {
    let lower = name.to_lowercase();
    let mut words = lower.split(|c: char| !c.is_alphabetic());
    words.any(|word| word.len() > 2 && !listed(UNNAMED, word)).then(|| name.replace('_', " "))
}
