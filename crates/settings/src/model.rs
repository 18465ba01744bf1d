//! The optional chat model.

use std::net::IpAddr;

use http::Uri;
use serde::{Deserialize, Serialize};

use crate::values::Folder;

const GEMINI_HOST: &str = "generativelanguage.googleapis.com";

/// The optional chat model. With no name, no connection is made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Model {
    /// The model's name on its server; for a managed llama-server, its GGUF file.
    pub name: String,
    /// A model on the same server that can see, for the journal.
    pub vision_name: String,
    /// That model's projector file, for a managed llama-server.
    pub vision_projector: Folder,
    /// The shared server's address.
    pub url: String,
    /// A file that holds that server's API key.
    pub key_file: Folder,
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

/// Another model for the herald and the digests. With no name, they use the chat model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Prose {
    /// The model's name on its server.
    pub name: String,
    /// Its server. Empty is Google's for a name that starts with `gemini`, and otherwise the chat model's.
    pub url: String,
    /// A file that holds the API key of a server of its own.
    pub key_file: Folder,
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
            vision_name: String::new(),
            vision_projector: Folder::default(),
            url: "http://127.0.0.1:11434".to_owned(),
            key_file: Folder::default(),
            server: Server::Shared,
            files: Files::All,
            timeout_seconds: 120,
            gpu: false,
            allow_remote: false,
        }
    }
}

impl Model {
    /// The model that describes screenshots, if there is one.
    pub fn for_vision(&self) -> Option<Self> {
        (!self.vision_name.is_empty()).then(|| Self { name: self.vision_name.clone(), ..self.clone() })
    }

    /// The model that writes the herald's lines and the digests, if there is one.
    pub fn for_prose(&self, prose: &Prose) -> Option<Self> {
        let name = if prose.name.is_empty() { &self.name } else { &prose.name }.clone();
        let gemini = prose.name.starts_with("gemini").then(|| format!("https://{GEMINI_HOST}/v1beta/openai"));
        let model = match Some(prose.url.clone()).filter(|url| !url.is_empty()).or(gemini) {
            Some(url) => Self { name, url, key_file: prose.key_file.clone(), server: Server::Shared, ..self.clone() },
            None => Self { name, ..self.clone() },
        };
        Some(model).filter(|model| !model.name.is_empty())
    }

    /// Whether its server is Google's, which alone may be sent `GEMINI_API_KEY`.
    pub fn is_gemini(&self) -> bool {
        let google = |url: Uri| url.scheme_str() == Some("https") && url.host() == Some(GEMINI_HOST);
        self.server == Server::Shared && self.address().is_some_and(google)
    }

    /// Who gets what is sent to it, such as `gemma3:4b at models.example`.
    pub fn receiver(&self) -> String {
        let host = self.address().and_then(|url| url.host().map(str::to_owned));
        format!("{} at {}", self.name, host.unwrap_or_default())
    }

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
    fn only_googles_server_is_gemini() {
        let prose = |name: &str, url: &str| {
            Model::default().for_prose(&Prose { name: name.into(), url: url.into(), ..Prose::default() })
        };
        let gemini = prose("gemini-flash-latest", "").unwrap();
        assert!(gemini.is_gemini() && gemini.is_remote());
        for url in [
            "http://127.0.0.1:1",
            "http://generativelanguage.googleapis.com",
            "https://generativelanguage.googleapis.com.example",
        ] {
            assert!(!prose("gemini-flash-latest", url).unwrap().is_gemini(), "{url}");
        }
        assert_eq!(prose("gemma3:1b", "").unwrap().url, Model::default().url);
        assert_eq!(prose("", ""), None);
    }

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
