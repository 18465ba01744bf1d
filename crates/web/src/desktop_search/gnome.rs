//! GNOME Shell's search provider.

use std::collections::HashMap;
use std::sync::Arc;

use nisse_service::Target;
use zbus::zvariant::Value;

use super::finder::{Finder, Found};

pub(super) struct Provider(pub Arc<Finder>);

#[zbus::interface(name = "org.gnome.Shell.SearchProvider2")]
impl Provider {
    async fn get_initial_result_set(&self, terms: Vec<String>) -> Vec<String> {
        self.0.find(terms.join(" ")).await.into_iter().map(|found| found.id).collect()
    }

    /// More words may find other things by their meaning, so the earlier results are no help.
    async fn get_subsearch_result_set(&self, _earlier: Vec<String>, terms: Vec<String>) -> Vec<String> {
        self.get_initial_result_set(terms).await
    }

    fn get_result_metas(&self, ids: Vec<String>) -> Vec<HashMap<&'static str, Value<'static>>> {
        let meta = |Found { id, name, description, icon }| {
            let fields = [("id", id), ("name", name), ("description", description), ("gicon", icon.to_owned())];
            fields.into_iter().map(|(field, text)| (field, Value::from(text))).collect()
        };
        let last = self.0.last();
        ids.iter().filter_map(|id| last.iter().find(|found| found.id == *id)).cloned().map(meta).collect()
    }

    async fn activate_result(&self, id: String, _terms: Vec<String>, _time: u32) {
        self.0.open(&id).await;
    }

    async fn launch_search(&self, _terms: Vec<String>, _time: u32) {
        self.0.go_to(Target::View("files".to_owned())).await;
    }
}
