//! The optional chat model.

use std::net::IpAddr;

use http::Uri;
use serde::{Deserialize, Serialize};

/// The optional chat model. With no name, no connection is made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Model {
    /// The model's name on its server; for a managed llama-server, its GGUF file.
    pub name: String,
    /// The shared server's address.
    pub url: String,
    /// Whose server it is.
    pub server: Server,
    /// Which files it is asked about.
    pub files: Files,
    /// How long one answer may take.
    pub timeout_seconds: u32,
    /// Let a managed server use the GPU.
    pub gpu: bool,
    /// Let text leave this machine.
    pub allow_remote: bool,
}

/// Whose server it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Server {
    /// The owner's, already running at `url`.
    Shared,
    /// `ollama serve`, started by nisse.
    Ollama,
    /// `llama-server`, started by nisse.
    LlamaServer,
}

/// Which files the chat model is asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Files {
    /// Every one that has text.
    All,
    /// Those of which the built-in classifier is unsure.
    Doubtful,
}

impl Default for Model {
    fn default() -> Self {
        Self {
            name: String::new(),
            url: "http://127.0.0.1:11434".to_owned(),
            server: Server::Shared,
            files: Files::All,
            timeout_seconds: 120,
            gpu: false,
            allow_remote: false,
        }
    }
}

impl Model {
    pub(crate) fn address(&self) -> Option<Uri> {
        self.url
            .parse()
            .ok()
            .filter(|url: &Uri| matches!(url.scheme_str(), Some("http" | "https")) && url.query().is_none())
    }

    /// The port of a shared server on this machine.
    pub fn local_port(&self) -> Option<u16> {
        let url = self.address()?;
        let host = url.host()?.trim_matches(['[', ']']);
        let local = host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|host: IpAddr| host.is_loopback());
        local.then(|| url.port_u16().unwrap_or(if url.scheme_str() == Some("https") { 443 } else { 80 }))
    }

    /// Whether text sent to it leaves this machine. A local Ollama passes its "cloud" models' requests on.
    pub fn is_remote(&self) -> bool {
        self.server == Server::Shared && self.local_port().is_none()
            || self.name.ends_with(":cloud")
            || self.name.ends_with("-cloud")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_is_local() {
        let remote = |url: &str, name: &str| {
            Model { url: url.to_owned(), name: name.to_owned(), ..Model::default() }.is_remote()
        };
        assert!(
            !["http://127.0.0.1:11434", "http://LOCALHOST/v1", "http://[::1]:8080/"].iter().any(|url| remote(url, "m"))
        );
        assert!(
            ["https://models.example", "http://localhost.example", "http://127.0.0.1@models.example", "x"]
                .iter()
                .all(|url| remote(url, "m"))
        );
        assert!(remote("http://127.0.0.1:11434", "big:120b-cloud"));
    }
}
