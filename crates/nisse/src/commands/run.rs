//! `nisse run`.

use clap::Args;
use nisse_service::{Home, daemon};
use std::net::SocketAddr;
use std::path::PathBuf;

#[derive(Args)]
pub struct Run {
    /// A folder to file; may be repeated [default: filing.inboxes, or your downloads folder]
    #[arg(long, value_name = "DIR")]
    pub inbox: Vec<PathBuf>,
    /// The API's loopback address; port 0 picks one [default: web.listen, 127.0.0.1:8010]
    #[arg(long, value_name = "ADDR")]
    pub listen: Option<SocketAddr>,
    /// A chat model to ask, such as gemma3:4b [default: model.name]
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    /// This is the demo's daemon, which stops by itself
    #[arg(long, hide = true)]
    pub demo: bool,
}

pub fn run(home: Home, Run { inbox, listen, model, demo }: Run) -> anyhow::Result<()> {
    daemon::run(home, daemon::Options { inbox, listen, model, demo }, nisse_web::serve, nisse_web::serve_watchers)
}
