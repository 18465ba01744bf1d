//! `nisse token`.

use anyhow::Context;
use nisse_service::Token;

use crate::terminal::{note, say};
use nisse_service::Home;

pub fn run(home: &Home, bridge: bool, rotate: bool) -> anyhow::Result<()> {
    if rotate {
        let file = home.paths.bridge_token();
        Token::rotate(&file).with_context(|| format!("cannot replace {}", file.display()))?;
        note("The old key no longer works. A Windows 98 guest needs this one: `nisse guest iso`, and install again.");
    }
    say(if bridge { home.bridge_token()? } else { home.token()? }.reveal());
    Ok(())
}
