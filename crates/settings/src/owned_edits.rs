//! Changes the owner's rules and categories in the settings file.

use std::path::Path;

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};

use crate::file::{Error, edit, edit_checked, put, section};
use crate::owned::CategoryName;
use crate::rule::Rule;

/// Sets one of a category's fields, making the category if it is new.
pub fn set_category(path: &Path, category: &CategoryName, field: &str, text: &str) -> Result<(), Error> {
    put(path, &["categories", category.as_str()], field, text.into())
}

/// Gives a category's settings and rules to another, which keeps what it has of its own.
pub fn rename_category(path: &Path, old: &CategoryName, new: &CategoryName) -> Result<(), Error> {
    edit(path, "categories", None, |document| {
        if document.contains_key("rules") {
            for rule in rules(document)?.iter_mut().filter(|rule| names(*rule, "category", old)) {
                rule["category"] = new.as_str().into();
            }
        }
        let categories = section(document, &["categories"])?;
        for (_, category) in categories.iter_mut() {
            if let Some(category) = category.as_table_like_mut().filter(|it| names(*it, "renamed", old)) {
                category.insert("renamed", new.as_str().into());
            }
        }
        let (moved, kept) = (take_category(categories, old), take_category(categories, new));
        let mut merged = Table::new();
        for fields in [&moved, &kept].into_iter().flatten().filter_map(Item::as_table_like) {
            merged.extend(fields.iter().filter(|(key, _)| *key != "renamed").map(|(key, item)| (key, item.clone())));
        }
        categories.insert(new.as_str(), Item::Table(merged));
        if old.is_built_in() {
            categories.insert(old.as_str(), Item::Table(Table::from_iter([("renamed", new.as_str())])));
        }
        Ok(())
    })
}

/// Removes a category's settings and its rules. A built-in one that was renamed to it has its own name again.
pub fn remove_category(path: &Path, name: &CategoryName) -> Result<(), Error> {
    edit(path, "categories", None, |document| {
        if document.contains_key("rules") {
            rules(document)?.retain(|rule| !names(rule, "category", name));
        }
        let categories = section(document, &["categories"])?;
        take_category(categories, name);
        for category in categories.iter_mut().filter_map(|(_, category)| category.as_table_like_mut()) {
            if names(category, "renamed", name) {
                category.remove("renamed");
            }
        }
        Ok(())
    })
}

/// A built-in name may be written in any letter case.
fn is_spelling(written: &str, category: &CategoryName) -> bool {
    written.parse().is_ok_and(|name: CategoryName| name == *category)
}

fn names(table: &dyn TableLike, key: &str, category: &CategoryName) -> bool {
    table.get(key).and_then(Item::as_str).is_some_and(|written| is_spelling(written, category))
}

fn take_category(categories: &mut dyn TableLike, name: &CategoryName) -> Option<Item> {
    let key = categories.iter().map(|(key, _)| key.to_owned()).find(|key| is_spelling(key, name))?;
    categories.remove(&key)
}

/// Adds a rule after the others.
pub fn add_rule(path: &Path, rule: &Rule) -> Result<(), Error> {
    let list = |items: &[String]| (!items.is_empty()).then(|| Value::from_iter(items));
    let text = |text: &str| (!text.is_empty()).then(|| Value::from(text));
    let fields = [
        ("name", list(&Vec::from(rule.name.clone()))),
        ("text", text(&rule.text)),
        ("kind", list(rule.kind.words())),
        ("party", text(&rule.party)),
        ("min_total", rule.min_total.map(Value::from)),
        ("max_total", rule.max_total.map(Value::from)),
        ("url", text(&rule.url)),
        ("category", rule.category.as_ref().map(|category| category.as_str().into())),
        ("folder", text(rule.folder.as_str())),
        ("rename", text(rule.rename.as_str())),
    ];
    let table = Table::from_iter(fields.into_iter().filter_map(|(key, value)| Some((key, value?))));
    edit_checked(path, "rules", |document| rules(document).map(|rules| rules.push(table.clone())))
}

/// Removes a rule, counted from 1.
pub fn remove_rule(path: &Path, number: usize) -> Result<(), Error> {
    edit(path, "rules", None, |document| match rules(document)? {
        rules if (1..=rules.len()).contains(&number) => {
            rules.remove(number - 1);
            Ok(())
        }
        _ => Err(Error::Refused("rules".to_owned(), format!("there is no rule {number}; `nisse rules` lists them"))),
    })
}

fn rules(document: &mut DocumentMut) -> Result<&mut ArrayOfTables, Error> {
    let rules = document.entry("rules").or_insert_with(toml_edit::array).as_array_of_tables_mut();
    rules.ok_or_else(|| Error::Refused("rules".to_owned(), "must be written as [[rules]] sections".to_owned()))
}
