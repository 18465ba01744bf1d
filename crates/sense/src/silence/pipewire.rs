//! What records from a microphone, by `pw-dump`.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use super::recording::Recording;
use crate::program;

/// A node, a link, a client or something else. Each has only some of these fields.
#[derive(Deserialize)]
struct Object {
    id: u64,
    info: Option<Info>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Info {
    state: Option<String>,
    output_node_id: Option<u64>,
    input_node_id: Option<u64>,
    props: Option<HashMap<String, Value>>,
}

impl Info {
    fn class(&self) -> &str {
        self.get("media.class").and_then(Value::as_str).unwrap_or_default()
    }

    fn get(&self, property: &str) -> Option<&Value> {
        self.props.as_ref()?.get(property)
    }

    /// A monitor is no node of its own: its listeners are linked to the sink.
    fn is_microphone(&self) -> bool {
        self.class().starts_with("Audio/Source") || self.class() == "Audio/Duplex"
    }
}

/// `None` unless PipeWire answers, and has a microphone.
pub(super) async fn recordings() -> Option<Vec<Recording>> {
    parse(&program::output("pw-dump", &[]).await.ok()?)
}

fn parse(dump: &str) -> Option<Vec<Recording>> {
    // What changes during the dump is printed in further lists.
    let lists = serde_json::Deserializer::from_str(dump).into_iter::<Vec<Object>>().map_while(Result::ok);
    let objects: HashMap<u64, Option<Info>> = lists.flatten().map(|object| (object.id, object.info)).collect();
    let find = |id: Option<u64>| objects.get(&id?)?.as_ref();
    objects.values().flatten().find(|node| node.is_microphone())?;

    let recordings = objects.values().flatten().filter_map(|link| {
        let (from, to) = (find(link.output_node_id)?, find(link.input_node_id)?);
        if !from.is_microphone() || to.class() != "Stream/Input/Audio" || to.state.as_deref() != Some("running") {
            return None;
        }
        // A native stream leaves it to its client to say which program it is.
        let client = find(to.get("client.id").and_then(Value::as_u64));
        let properties = client.into_iter().chain([to]).flat_map(|info| info.props.iter().flatten());
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        Some(Recording(properties.map(|(name, value)| (name.clone(), text(value))).collect()))
    });
    Some(recordings.collect())
}
