//! Which categories there are.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::PathBuf;

use nisse_settings::{CategoryName, Settings};
use nisse_store::Store;
use serde::Serialize;

use crate::classify::Category;

/// A category that a file may be given.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[schemars(rename = "Category")]
pub struct Known {
    /// Its name.
    pub name: String,
    /// What belongs in it.
    pub description: String,
    /// Its own folder, if it has one.
    pub folder: Option<String>,
    /// The pattern for its files' names, if it has one.
    pub file_name: Option<String>,
    /// Every nisse has it.
    pub built_in: bool,
    /// How many files it has been taught by.
    pub lessons: u32,
}

/// The built-in categories, under the names that they have now, then the owner's: defined, named by a rule, or taught.
pub fn known_categories(settings: &Settings, store: &Store) -> nisse_store::Result<Vec<Known>> {
    let lessons: BTreeMap<String, u32> = store.lesson_counts()?.into_iter().collect();
    let of_rules = settings.rules.iter().filter_map(|rule| rule.category.as_ref());
    let defined = settings.categories.keys().chain(of_rules).map(CategoryName::as_str);
    let mut known: Vec<Known> = Vec::new();
    for name in Category::ALL.map(Category::name).into_iter().chain(defined).chain(lessons.keys().map(String::as_str)) {
        let name = settings.category_now(name);
        if known.iter().all(|listed| listed.name != name) {
            let own = settings.category(name).cloned().unwrap_or_default();
            let built_in = Category::ALL.into_iter().filter(|category| settings.category_now(category.name()) == name);
            let built_in: Vec<&str> = built_in.map(Category::description).collect();
            let below = Some(own.folder.below().as_str()).filter(|below| !below.is_empty());
            let folder = own.folder.base().map(|base| base.iter().chain(below.map(OsStr::new)).collect::<PathBuf>());
            known.push(Known {
                name: name.to_owned(),
                folder: folder.map(|folder| folder.display().to_string()),
                file_name: Some(own.name.as_str().to_owned()).filter(|pattern| !pattern.is_empty()),
                description: if own.description.is_empty() { built_in.join("; ") } else { own.description },
                built_in: nisse_settings::BUILT_IN.contains(&name),
                lessons: lessons.get(name).copied().unwrap_or(0),
            });
        }
    }
    Ok(known)
}
