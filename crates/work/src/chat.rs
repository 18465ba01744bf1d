//! Asks the chat model without getting in the owner's way.
//!
//! A worker sends each request, so its timeout stops while the crew is frozen. A managed server is our child and is
//! frozen with it. A shared one is not ours to signal, so there the worker is ended, which drops the request.

use std::io;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::time::Duration;

use nisse_models::{ChatError, ChatRequest, Reply, Thinking, Usage};
use nisse_settings::{Folder, Model, Server};

use crate::child::Child;
use crate::crew::{Crew, Interrupted, OnYield};
use crate::pool::{Failure, Pool};

/// Why the chat model gave no reply.
#[derive(Debug, thiserror::Error)]
pub enum NoReply {
    /// The owner has not allowed it.
    #[error("it is not on this machine, and model.allow_remote is off")]
    Remote,
    /// Google's server needs a key.
    #[error("GEMINI_API_KEY is not set, and neither is prose.key_file")]
    NoKey,
    /// The key's file cannot be used.
    #[error("its key cannot be read from {}: {}", .0.display(), .1)]
    BadKey(std::path::PathBuf, io::Error),
    /// The managed server, or the worker, did not start.
    #[error("it could not be started: {0}")]
    NotStarted(#[from] io::Error),
    /// It took longer than `model.timeout_seconds`.
    #[error("it gave no answer in {} s", .0.as_secs())]
    TimedOut(Duration),
    /// The exchange failed.
    #[error(transparent)]
    Failed(#[from] ChatError),
}

/// The way to one chat model.
pub struct Chat {
    model: Model,
    crew: Crew,
    messenger: Pool,
    server: Option<Managed>,
    usage: Usage,
    /// What last worked.
    thinking: Thinking,
}

struct Managed {
    child: Child,
    port: u16,
    key: String,
}

/// Sends the requests on standard input. This is the whole life of a chat worker.
pub fn serve_chat() -> io::Result<()> {
    crate::worker::serve(|request: ChatRequest| request.send())
}

impl Chat {
    /// Nothing is started or connected to until the first question. `worker` ends up in [`serve_chat`].
    pub fn new(model: Model, crew: Crew, worker: impl Fn() -> Command + Send + 'static) -> Self {
        let timeout = Duration::from_secs(model.timeout_seconds.into());
        let messenger = Pool::new(crew.clone(), 1, timeout, worker).yielding(on_yield(&model));
        let thinking = if model.is_gemini() { Thinking::Low } else { Thinking::Off };
        Self { model, crew, messenger, server: None, usage: Usage::default(), thinking }
    }

    /// The settings that it was made with.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Asks once. `request` is given the server's address and the thinking to ask for, and runs just before each
    /// sending: a request is sent again after a yield has dropped it, or the server has refused its options.
    pub fn ask<E: From<Interrupted>>(
        &mut self,
        mut request: impl FnMut(&str, Thinking) -> Result<ChatRequest, E>,
    ) -> Result<Result<String, NoReply>, E> {
        if self.model.is_remote() && !self.model.allow_remote {
            return Ok(Err(NoReply::Remote));
        }
        let key = match crate::key::find(&self.model) {
            Ok(key) => key,
            Err(why) => return Ok(Err(why)),
        };
        let mut thinking = self.thinking;
        loop {
            self.crew.pace().inspect_err(|_| self.rest())?;
            let freezes = self.crew.freezes();
            let reply = match self.start_server().inspect_err(|_| self.rest())? {
                Err(error) => Err(error.into()),
                Ok(()) => {
                    let url = self
                        .server
                        .as_ref()
                        .map_or(self.model.url.clone(), |server| format!("http://127.0.0.1:{}", server.port));
                    let mut request = request(&url, thinking)?;
                    request.key = self.server.as_ref().map(|server| server.key.clone()).or_else(|| key.clone());
                    request.starting = self.server.is_some();
                    self.send(&request).inspect_err(|_| self.rest())?
                }
            };
            let dropped = on_yield(&self.model) == OnYield::End && self.crew.freezes() != freezes;
            if matches!(reply, Err(NoReply::TimedOut(_) | NoReply::NotStarted(_))) || dropped && reply.is_err() {
                // A server that is stuck would hold up the next question too.
                self.rest();
            }
            if let Err(NoReply::Failed(failure)) = &reply
                && let Some(other) = thinking.after(failure)
            {
                thinking = other;
            } else if reply.is_ok() {
                self.thinking = thinking;
                return Ok(reply);
            } else if !dropped {
                return Ok(reply);
            }
        }
    }

    /// The work that the model has done on its replies since this was last asked.
    pub fn take_usage(&mut self) -> Usage {
        std::mem::take(&mut self.usage)
    }

    /// Ends the worker and the managed server, so that their memory returns.
    pub fn rest(&mut self) {
        self.messenger.clear();
        self.server = None;
    }

    fn send(&mut self, request: &ChatRequest) -> Result<Result<String, NoReply>, Interrupted> {
        let (began, answer) = (self.crew.clock(), self.messenger.ask::<Result<Reply, ChatError>>(request)?);
        if let Ok(Ok(reply)) = &answer {
            self.usage += Usage::new(self.crew.clock() - began, reply.tokens);
        }
        Ok(match answer {
            Err(Failure::NotStarted(error)) => Err(error.into()),
            Ok(reply) => reply.map(|reply| reply.text).map_err(NoReply::from),
            Err(Failure::TimedOut(limit)) => Err(NoReply::TimedOut(limit)),
            Err(failure) => Err(ChatError::Unreachable(failure.to_string()).into()),
        })
    }

    /// Starts the managed server, if there is to be one, and waits until it listens.
    fn start_server(&mut self) -> Result<io::Result<()>, Interrupted> {
        self.server.take_if(|server| server.child.has_exited());
        if self.model.server == Server::Shared || self.server.is_some() {
            return Ok(Ok(()));
        }
        let (mut server, spelled) = match launch(&self.model, &self.crew) {
            Ok(launched) => launched,
            Err(error) => return Ok(Err(error)),
        };
        let deadline = self.crew.clock() + Duration::from_secs(self.model.timeout_seconds.into());
        while TcpStream::connect((Ipv4Addr::LOCALHOST, server.port)).is_err() {
            if server.child.has_exited() || self.crew.clock() > deadline {
                let end = server.child.end().map_or_else(|error| error.to_string(), |end| end.to_string());
                return Ok(Err(io::Error::other(format!(
                    "it ended without listening ({end}); run `{spelled}` to see why"
                ))));
            }
            std::thread::sleep(Duration::from_millis(50));
            self.crew.pace()?;
        }
        self.server = Some(server);
        Ok(Ok(()))
    }
}

/// A frozen process keeps its video memory, which a game would miss.
fn on_yield(model: &Model) -> OnYield {
    if model.server == Server::Shared || model.gpu { OnYield::End } else { OnYield::Freeze }
}

/// The server, and its command as the owner could type it.
fn launch(model: &Model, crew: &Crew) -> io::Result<(Managed, String)> {
    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
    let mut random = [0; 16];
    getrandom::fill(&mut random).map_err(|error| io::Error::other(error.to_string()))?;
    let key = format!("{:032x}", u128::from_le_bytes(random));
    let mut command = Command::new(if model.server == Server::Ollama { "ollama" } else { "llama-server" });
    if model.server == Server::Ollama {
        // It shares its models with the owner's own Ollama, and must not tidy away a download of theirs.
        command.arg("serve").env("OLLAMA_HOST", format!("127.0.0.1:{port}")).env("OLLAMA_NOPRUNE", "1");
        command.envs((!model.allow_remote).then_some(("OLLAMA_NO_CLOUD", "1")));
        let devices =
            ["CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "GGML_VK_VISIBLE_DEVICES"];
        command.envs(devices.into_iter().filter(|_| !model.gpu).map(|name| (name, "-1")));
    } else {
        let file = Folder::try_from(model.name.clone()).ok().and_then(|file| file.path()).filter(|file| file.is_file());
        let file =
            file.ok_or_else(|| io::Error::other("for llama-server, model.name must be the whole path of a GGUF file"))?;
        command
            .arg("--model")
            .arg(file)
            .args(["--host", "127.0.0.1", "--port", &port.to_string()])
            .env("LLAMA_API_KEY", &key);
        if let Some(projector) = model.vision_projector.path().filter(|_| model.name == model.vision_name) {
            command.arg("--mmproj").arg(projector).args((!model.gpu).then_some("--no-mmproj-offload"));
        }
        command.args(["--ctx-size", "4096", "--parallel", "1", "--cache-ram", "0"]);
        command.args(["--device", "none"].into_iter().filter(|_| !model.gpu));
    }
    let words = [command.get_program()].into_iter().chain(command.get_args().take(2));
    let spelled = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let child = crew
        .spawn(command, on_yield(model))
        .map_err(|error| io::Error::new(error.kind(), format!("`{spelled}`: {error}")))?;
    Ok((Managed { child, port, key }, spelled))
}
