//! Picks values out of XML by how the paths of their elements end, such as `Seller/Name`.

use crate::xml::{self, Node};
use crate::{Trouble, limits};

/// Values kept for each ending.
const VALUES: usize = 500;

pub struct Picked(Vec<(&'static str, Vec<String>)>);

impl Picked {
    /// Each of `lists` holds endings, separated by spaces or `+`.
    pub fn from(text: &str, lists: &[&'static str]) -> Result<Self, Trouble> {
        let endings = lists.iter().flat_map(|list| list.split([' ', '+'])).filter(|ending| !ending.is_empty());
        let mut picked: Vec<(&str, Vec<String>)> = endings.map(|ending| (ending, Vec::new())).collect();
        let (mut path, mut value) = (String::new(), String::new());
        xml::walk_opening(text, &mut |node| {
            match node {
                Node::Open(name, _) => {
                    path.extend(["/", name]);
                    value.clear();
                }
                Node::Text(text) => value.push_str(text),
                Node::Close(_) => {
                    let wanting =
                        picked.iter_mut().filter(|(ending, values)| path.ends_with(ending) && values.len() < VALUES);
                    for (_, values) in wanting.filter(|_| !value.trim().is_empty()) {
                        values.push(value.trim().chars().take(limits::FIELD_CHARS).collect());
                    }
                    path.truncate(path.rfind('/').unwrap_or(0));
                    value.clear();
                }
            }
            true
        })?;
        Ok(Self(picked))
    }

    /// The values of all these endings, in the list's order.
    pub fn all<'a>(&'a self, list: &'a str) -> impl Iterator<Item = &'a str> {
        let values = |wanted| self.0.iter().find(|(ending, _)| *ending == wanted).map(|(_, values)| values);
        list.split(' ').filter_map(values).flatten().map(String::as_str)
    }

    /// The first value of the first ending that has one. Endings joined by `+` give one value together.
    pub fn first(&self, list: &str) -> Option<String> {
        let joined = |endings: &str| {
            let parts: Option<Vec<&str>> = endings.split('+').map(|ending| self.all(ending).next()).collect();
            parts.map(|parts| parts.join(" "))
        };
        list.split(' ').find_map(joined)
    }
}
