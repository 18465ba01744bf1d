//! All that the owner has taught, put to a file: rules first, then lessons, then described categories.

use std::path::Path;

use nisse_sense::Downloads;
use nisse_settings::{Rule, Settings};
use nisse_store::{DecidedBy, Facts, Stamp, Store};

use super::{Memory, Ruling};
use crate::facts::name_key;
use crate::inspect::{Inspection, Questions};

/// A file, as the rules see it.
pub(crate) struct Candidate<'a> {
    pub(crate) path: &'a Path,
    /// Where it was downloaded to.
    pub(crate) origin: &'a Path,
    pub(crate) stamp: Stamp,
    pub(crate) facts: &'a Facts,
    /// For each rule, whether the file has its text.
    pub(crate) phrases: &'a [bool],
}

pub(crate) struct Teaching<'a> {
    settings: &'a Settings,
    memory: Memory,
    /// The categories that have a description of the owner's.
    described: Vec<(&'a str, &'a str)>,
    downloads: Downloads,
}

impl<'a> Teaching<'a> {
    pub(crate) fn load(settings: &'a Settings, store: &Store) -> nisse_store::Result<Self> {
        let described = settings.categories.iter().map(|(name, category)| (name.as_str(), category.description.trim()));
        let described = described.filter(|(_, description)| !description.is_empty()).collect();
        Ok(Self {
            settings,
            memory: Memory::new(store.lessons()?, settings),
            described,
            downloads: Downloads::default(),
        })
    }

    /// What the workers must find out.
    pub(crate) fn questions(&self) -> Questions {
        Questions {
            likeness: !self.memory.is_empty(),
            descriptions: self.described.iter().map(|(_, description)| (*description).to_owned()).collect(),
            phrases: self.settings.rules.iter().map(|rule| rule.text.clone()).collect(),
            excerpt: false,
        }
    }

    /// Whether any of it goes by a file's text.
    pub(crate) fn needs_text(&self) -> bool {
        !self.memory.is_empty()
            || !self.described.is_empty()
            || self.settings.rules.iter().any(|rule| !rule.text.is_empty())
    }

    /// The first rule whose tests the file passes.
    pub(crate) fn rule_for(&self, file: &Candidate) -> Option<&'a Rule> {
        let (facts, name) = (file.facts, file.origin.file_name().unwrap_or_default());
        let total = facts.total.as_ref().and_then(|total| total.value.parse::<f64>().ok());
        let addresses = || self.downloads.addresses(file.path, file.origin, file.stamp.modified / 1_000_000_000);
        let passes = |(index, rule): &(usize, &Rule)| {
            let (kinds, party) = (rule.kind.words(), name_key(&rule.party));
            (rule.text.is_empty() || file.phrases.get(*index) == Some(&true))
                && (rule.name.is_empty() || rule.name.matching(name).is_some())
                && (kinds.is_empty() || facts.kind.as_ref().is_some_and(|kind| kinds.contains(&kind.value)))
                && (rule.party.is_empty()
                    || facts.party.as_ref().is_some_and(|it| name_key(&it.value).contains(&party)))
                && rule.min_total.is_none_or(|least| total.is_some_and(|total| total >= least))
                && rule.max_total.is_none_or(|most| total.is_some_and(|total| total <= most))
                && (rule.url.is_empty() || addresses().iter().any(|address| is_within(address, &rule.url)))
        };
        self.settings.rules.iter().enumerate().find(passes).map(|(_, rule)| rule)
    }

    /// The category that the rule names; or else the one that a lesson or a description gives the file, if it was read.
    pub(crate) fn ruling(&self, rule: Option<&Rule>, found: Option<&Inspection>) -> Option<Ruling> {
        let by_rule = || {
            let category = rule?.category.as_ref()?.to_string();
            Some(Ruling { category, confidence: 1.0, source: DecidedBy::Rule, ground: rule_ground(rule?) })
        };
        let by_description = || {
            let (index, margin) = found?.description?;
            let (category, description) = self.described.get(index)?;
            // A narrow win wants a look.
            let confidence = (0.4 + f64::from(margin) * 5.0).min(0.9);
            let ground = format!("It fits your description of {category}: “{description}”.");
            Some(Ruling { category: (*category).to_owned(), confidence, source: DecidedBy::Learned, ground })
        };
        let ruling = by_rule().or_else(|| self.memory.recall(found?.likeness.as_ref()?)).or_else(by_description)?;
        Some(Ruling { category: self.settings.category_now(&ruling.category).to_owned(), ..ruling })
    }
}

pub(crate) fn rule_ground(rule: &Rule) -> String {
    format!("It matches your rule: {rule}.")
}

/// An address's host in lower case, and what follows it.
fn host_and_path(address: &str) -> (String, &str) {
    let rest = address.trim().split_once("://").map_or(address.trim(), |(_, rest)| rest);
    let (authority, path) = rest.split_at(rest.find(['/', '?', '#', '\\']).unwrap_or(rest.len()));
    let host = authority.rsplit('@').next().unwrap_or_default();
    (host.rsplit_once(':').map_or(host, |(host, _)| host).to_lowercase(), path)
}

/// Whether an address is on a site or a subdomain of it, and under its path if it has one.
fn is_within(address: &str, site: &str) -> bool {
    let ((host, path), (wanted, start)) = (host_and_path(address), host_and_path(site));
    let wanted = wanted.trim_start_matches("*.").trim_start_matches("www.");
    let is_on_it = host.strip_suffix(wanted).is_some_and(|before| before.is_empty() || before.ends_with('.'));
    is_on_it && path.starts_with(start.trim_end_matches(['/', '*']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_is_matched_by_its_host_and_not_by_its_letters() {
        for (address, site, fits) in [
            ("https://kunden.Werke.example:8443/r/1.pdf?x=1", "werke.example", true),
            ("blob:https://werke.example/5f1c", "https://www.werke.example/", true),
            ("https://werke.example/bills/1", "werke.example/bills", true),
            ("https://werke.example/ads/1", "werke.example/bills", false),
            ("https://notwerke.example/", "werke.example", false),
            ("https://werke.example.other.example/", "werke.example", false),
            ("https://werke.example@other.example/?werke.example", "werke.example", false),
        ] {
            assert_eq!(is_within(address, site), fits, "{address}");
        }
    }
}
