//! `nisse solstone setup`.

use std::io::{self, BufRead, IsTerminal, Read};

use anyhow::{anyhow, ensure};
use nisse_capture::Shelf;
use nisse_capture::sync::{self, Standing};
use nisse_settings::Settings;
use nisse_solstone::{Account, Client};
use nisse_store::LocalTime;

use super::amount;
use crate::terminal::{note, say};
use nisse_service::Home;

const LONGEST_LINE: u64 = 4096;

pub fn run(home: &Home, server: String, key: Option<String>) -> anyhow::Result<()> {
    let (settings, store) = (home.settings()?, home.store()?);
    let server = typed(server, "address or pair link")?;
    let key = key.map(|key| typed(key, "key")).transpose()?;
    let account = match working_account(home, &server).filter(|_| key.is_none()) {
        Some(account) => account,
        None => Account::enrol(&server, &sync::device(&settings.capture), key.as_deref()).map_err(explain)?,
    };
    Shelf::new(&home.paths).take_stock(&store)?;
    sync::save_account(&home.paths, &account)?;
    say(format_args!("Connected to {} ({}).", account.address(), account.protocol()));
    disclose(&account, &settings);
    say(format_args!("Waiting to be sent: {}.", amount(Standing::read(&home.paths, &store)?.backlog)));
    if !settings.capture.enabled {
        say("Capture is off. `nisse enable capture` turns it on.");
    }
    Ok(())
}

/// v2 ties a stream to the first pairing, and trying again does not mend that.
fn explain(error: nisse_solstone::Error) -> anyhow::Error {
    match error.to_string().contains("bound to a different device") {
        true => anyhow!(
            "the server has an earlier pairing under this machine's name; revoke that observer in its journal, and \
             set up with a new link"
        ),
        false => error.into(),
    }
}

/// The account that there is, if it is for this address and has not been revoked. A v1 server would give a new key,
/// under which it would store every segment a second time.
fn working_account(home: &Home, server: &str) -> Option<Account> {
    let bare = |address: &str| address.trim_start_matches("http://").trim_end_matches('/').to_lowercase();
    let account = sync::load_account(&home.paths).ok().filter(|account| bare(&account.address()) == bare(server))?;
    let today = LocalTime::now().civil().strftime("%Y%m%d").to_string();
    Client::new(account.clone()).list(&today).is_ok().then_some(account)
}

/// The argument, or for `-` a line of standard input, which keeps a secret out of the shell's history.
fn typed(argument: String, what: &str) -> anyhow::Result<String> {
    if argument != "-" {
        return Ok(argument);
    }
    if io::stdin().is_terminal() {
        note(format_args!("Paste the {what}, and press Enter:"));
    }
    let mut line = String::new();
    io::stdin().lock().take(LONGEST_LINE).read_line(&mut line)?;
    ensure!(!line.trim().is_empty(), "standard input held no {what}");
    Ok(line.trim().to_owned())
}

/// Says what goes where.
pub fn disclose(account: &Account, settings: &Settings) {
    let address = account.address();
    say(format_args!(
        "All captured video and sound, past and future, goes to {address} as it is: nothing in it is redacted."
    ));
    say("So do this machine's name and, while capture is on, its monitors and whether it is locked, muted or asleep.");
    say("`nisse forget` cannot reach the server's copies. `nisse solstone disconnect` stops the sending.");
    match settings.solstone.retention {
        retention if retention.0.is_zero() => say("Media is also kept here for ever (solstone.retention)."),
        retention => say(format_args!(
            "Media older than {retention} is removed here once the server has confirmed it (solstone.retention)."
        )),
    }
    if address.starts_with("http://") && !account.is_loopback() {
        note("nisse: this is plain HTTP, so anyone on the network can read the recordings and the key.");
        note("nisse: a pair link, or an SSH tunnel to 127.0.0.1, keeps them private.");
    }
}
