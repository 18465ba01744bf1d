//! One streamed request to an OpenAI-compatible chat server: Ollama, llama-server and their kind.

use std::io::{BufRead, BufReader, Read};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// A reply is cut off here, however long the model would go on.
const LONGEST_REPLY: usize = 64 << 10;
const LONGEST_STREAM: u64 = 8 << 20;
/// What a model that thinks gets beside the reply's tokens.
const THOUGHT_TOKENS: u64 = 1024;

/// A request, ready to send. It has no timeout of its own: a worker sends it, and is ended if it takes too long.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChatRequest {
    endpoint: String,
    body: Value,
    /// A bearer token for the server.
    pub key: Option<String>,
    /// The server has just been started, and answers 503 until its model is loaded.
    pub starting: bool,
}

/// How a model is kept from spending its tokens on thought. Servers refuse the options that they do not know.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Thinking {
    /// As Ollama, llama-server and vLLM take it.
    Off,
    /// The least that Google's and OpenAI's models allow.
    Low,
    /// As the server likes.
    Unsaid,
}

impl Thinking {
    /// What to try after this has met a failure that it may have caused.
    pub fn after(self, failure: &ChatError) -> Option<Self> {
        match (self, failure) {
            (Self::Off, ChatError::Refused(400 | 422, _) | ChatError::OnlyThought) => Some(Self::Low),
            (Self::Low, ChatError::Refused(400 | 422, _)) => Some(Self::Unsaid),
            _ => None,
        }
    }
}

/// A question whose answer is plain text.
#[derive(Clone, Copy, Debug)]
pub struct Prompt<'a> {
    /// What to write.
    pub instructions: &'a str,
    /// What to write it from.
    pub facts: &'a str,
    /// A picture to go with the facts.
    pub jpeg: Option<&'a [u8]>,
    /// The most tokens in the reply.
    pub tokens: u32,
    /// How freely they are chosen.
    pub temperature: f64,
}

/// What a model said.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reply {
    /// Its text.
    pub text: String,
    /// The tokens read and written, if the server says.
    pub tokens: usize,
}

/// Why there is no reply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum ChatError {
    /// No connection, or a broken one.
    #[error("its server could not be reached ({0})")]
    Unreachable(String),
    /// An HTTP status other than success, and the start of what the server said.
    #[error("its server answered HTTP {0} ({1})")]
    Refused(u16, String),
    /// An error in mid-stream.
    #[error("its server reported an error ({0})")]
    Reported(String),
    /// It said nothing.
    #[error("its reply was empty")]
    Empty,
    /// It thought until it had no tokens left to answer with.
    #[error("it spent its whole reply on thinking")]
    OnlyThought,
    /// It did not stop.
    #[error("its reply ran past {} KiB", LONGEST_REPLY >> 10)]
    Endless,
}

impl ChatRequest {
    /// Asks `model` at temperature 0 for at most `tokens` tokens of JSON that fits `schema`.
    /// `url` is the server's address, with or without its `/v1`.
    pub fn for_json(url: &str, model: &str, [system, user]: [&str; 2], schema: &Value, tokens: u32) -> Self {
        let format =
            json!({ "type": "json_schema", "json_schema": { "name": "answer", "strict": true, "schema": schema } });
        let options = json!({ "temperature": 0, "max_tokens": tokens, "response_format": format });
        Self::new(url, model, system, user.into(), options)
    }

    /// Asks `model` for plain text.
    pub fn for_text(url: &str, model: &str, prompt: &Prompt) -> Self {
        let user = prompt.jpeg.map_or_else(
            || prompt.facts.into(),
            |jpeg| {
                let image = json!({ "url": format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(jpeg)) });
                json!([{ "type": "image_url", "image_url": image }, { "type": "text", "text": prompt.facts }])
            },
        );
        let options = json!({ "temperature": prompt.temperature, "max_tokens": prompt.tokens });
        Self::new(url, model, prompt.instructions, user, options)
    }

    fn new(url: &str, model: &str, system: &str, user: Value, mut body: Value) -> Self {
        let base = url.trim_end_matches('/').trim_end_matches("/chat/completions");
        let version = if base.matches('/').count() <= 2 { "/v1" } else { "" };
        (body["model"], body["stream"]) = (model.into(), true.into());
        body["stream_options"] = json!({ "include_usage": true });
        body["messages"] = json!([{ "role": "system", "content": system }, { "role": "user", "content": user }]);
        Self { endpoint: format!("{base}{version}/chat/completions"), body, key: None, starting: false }
    }

    /// Adds the options that bound the model's thinking. Once only.
    pub fn thinking(mut self, thinking: Thinking) -> Self {
        let body = &mut self.body;
        if thinking == Thinking::Off {
            body["reasoning_effort"] = "none".into();
            body["chat_template_kwargs"] = json!({ "enable_thinking": false });
        } else {
            body["max_tokens"] = (body["max_tokens"].as_u64().unwrap_or(0) + THOUGHT_TOKENS).into();
        }
        if thinking == Thinking::Low {
            body["reasoning_effort"] = "low".into();
        }
        self
    }

    /// The bytes of its body.
    pub fn size(&self) -> u32 {
        self.body.to_string().len().try_into().unwrap_or(u32::MAX)
    }

    /// Sends it.
    pub fn send(&self) -> Result<Reply, ChatError> {
        // The text goes to the server that the owner named, and to no proxy or redirection.
        let config = ureq::Agent::config_builder().tls_config(crate::hub::tls()).proxy(None).max_redirects(0);
        let agent: ureq::Agent = config.http_status_as_error(false).build().into();
        loop {
            let request = agent.post(&self.endpoint).content_type("application/json");
            let request =
                self.key.iter().fold(request, |request, key| request.header("Authorization", format!("Bearer {key}")));
            let response =
                request.send(self.body.to_string()).map_err(|error| ChatError::Unreachable(error.to_string()))?;
            let status = response.status();
            let body = response.into_body().into_reader();
            match status.as_u16() {
                503 if self.starting => std::thread::sleep(Duration::from_millis(200)),
                200 => return read_stream(body),
                code => {
                    let said = serde_json::from_reader(body.take(4096)).ok().and_then(|body| complaint(&body));
                    return Err(ChatError::Refused(
                        code,
                        said.unwrap_or_else(|| status.canonical_reason().unwrap_or("?").to_owned()),
                    ));
                }
            }
        }
    }
}

/// Google wraps its errors in a list.
fn complaint(body: &Value) -> Option<String> {
    let body = body.get(0).unwrap_or(body);
    Some(body["error"]["message"].as_str().or(body["error"].as_str())?.chars().take(200).collect())
}

/// Reads server-sent events. A server that ignores `stream` sends one whole message instead, which reads the same.
fn read_stream(body: impl Read) -> Result<Reply, ChatError> {
    let mut stream = BufReader::new(body.take(LONGEST_STREAM));
    let (mut reply, mut thought) = (Reply::default(), false);
    for line in stream.by_ref().lines() {
        let line = line.map_err(|error| ChatError::Unreachable(error.to_string()))?;
        let data = line.strip_prefix("data:").unwrap_or(&line).trim();
        if data == "[DONE]" {
            break;
        }
        let event: Value = serde_json::from_str(data).unwrap_or_default();
        if let Some(complaint) = complaint(&event) {
            return Err(ChatError::Reported(complaint));
        }
        let choice = &event["choices"][0];
        reply.tokens = event["usage"]["total_tokens"].as_u64().map_or(reply.tokens, |tokens| tokens as usize);
        let message = choice.get("delta").unwrap_or(&choice["message"]);
        reply.text.extend(message["content"].as_str());
        // Ollama's name for it, and llama-server's.
        thought |= ["reasoning", "reasoning_content"]
            .iter()
            .any(|name| message[name].as_str().is_some_and(|it| !it.is_empty()));
        if reply.text.len() > LONGEST_REPLY {
            return Err(ChatError::Endless);
        }
    }
    match said_in(&reply.text).trim() {
        _ if stream.get_ref().limit() == 0 => Err(ChatError::Endless),
        "" if thought || !reply.text.trim().is_empty() => Err(ChatError::OnlyThought),
        "" => Err(ChatError::Empty),
        _ => Ok(reply),
    }
}

/// A reply without its `<think>` text.
pub fn said_in(reply: &str) -> &str {
    reply.rsplit("</think>").next().and_then(|said| said.split("<think>").next()).unwrap_or_default()
}

/// The first JSON object in a reply, after any `<think>` text and whatever prose or fences surround it.
pub fn json_in(reply: &str) -> Option<Value> {
    let said = said_in(reply);
    said.match_indices('{')
        .take(32)
        .find_map(|(start, _)| serde_json::Deserializer::from_str(&said[start..]).into_iter().next()?.ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_address_may_have_its_version_or_not() {
        let endpoint = |url| ChatRequest::for_json(url, "m", ["", ""], &Value::Null, 1).endpoint;
        for url in ["http://h:1", "http://h:1/", "http://h:1/v1/", "http://h:1/v1/chat/completions"] {
            assert_eq!(endpoint(url), "http://h:1/v1/chat/completions");
        }
        assert_eq!(endpoint("https://h/v1beta/openai"), "https://h/v1beta/openai/chat/completions");
    }

    #[test]
    fn a_reply_of_thought_alone_is_a_failure() {
        let read =
            |delta: Value| read_stream(format!("data: {}\n", json!({ "choices": [{ "delta": delta }] })).as_bytes());
        for delta in
            [json!({ "reasoning": "Hm" }), json!({ "reasoning_content": "Hm" }), json!({ "content": "<think>Hm" })]
        {
            assert_eq!(read(delta).unwrap_err(), ChatError::OnlyThought);
        }
        assert_eq!(read(json!({ "content": " " })).unwrap_err(), ChatError::Empty);
        assert_eq!(read(json!({ "reasoning": "Hm", "content": "Yes" })).unwrap().text, "Yes");
    }

    #[test]
    fn json_is_found_in_what_models_wrap_it_in() {
        for reply in
            [r#"{"a":1}"#, "Sure {really}!\n```json\n{\"a\":1}\n```", r#"<think>{"a":2}</think> {"a":1} Done."#]
        {
            assert_eq!(json_in(reply), Some(json!({"a": 1})), "{reply}");
        }
        for reply in ["", "It is an invoice.", r#"<think>{"a":2}"#, r#"{"a":"#] {
            assert_eq!(json_in(reply), None, "{reply}");
        }
    }
}
