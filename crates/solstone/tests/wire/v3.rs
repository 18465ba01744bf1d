//! v3, and the link's harder moments, against the stand-in.

use std::net::{Ipv4Addr, SocketAddrV4};

use nisse_solstone::{Account, Client, Error, PairLink, Proof, Receipt};
use serde_json::json;
use tempfile::TempDir;

use crate::stand_in::{Identity, Mishap, StandIn, pair_link};
use crate::{DAY, Files, device, fails, files, is_held};

const KEY: &str = "120000_10";

fn paired() -> (StandIn, Account, Client, TempDir) {
    let server = StandIn::start(Identity::True);
    let account = Account::enrol(&server.pair_link(), &device("desk"), None).unwrap();
    (server, account.clone(), Client::new(account), TempDir::new().unwrap())
}

fn proven(segment: &str) -> Result<Receipt, Error> {
    Ok(Receipt { segment: segment.into(), proven: true })
}

#[test]
fn an_upload_is_proven_and_listed_over_one_connection() {
    let (server, account, client, folder) = paired();
    assert_eq!(account.protocol(), "v3 over a paired link");
    assert!(!format!("{account:?}").contains("PRIVATE"));
    let connections = server.journal().connections;
    server.journal().requests = 0;
    client.event(&json!({"tract": "observe", "event": "status"})).unwrap();
    assert_eq!(server.journal().requests, 0);

    let segment = files(folder.path(), 1, &[("center_DP-1_screen.webm", 3 << 20), ("audio.flac", 999)]);
    assert_eq!(client.upload(DAY, KEY, &segment), proven(KEY));
    assert_eq!(client.upload(DAY, KEY, &segment), proven(KEY));
    assert_eq!(client.list(DAY).unwrap()[0].key, "120000_10~desk");
    assert!(is_held(&client, KEY, &segment));
    assert_eq!(server.journal().connections, connections + 1);

    for (status, held) in [("processed", true), ("missing", false), ("new_to_us", false)] {
        server.journal().segments.values_mut().next().unwrap()["files"][1]["status"] = status.into();
        assert_eq!(is_held(&client, KEY, &segment), held, "{status}");
    }
}

#[test]
fn only_a_stored_file_with_our_hash_is_proof() {
    let (server, _, client, folder) = paired();
    let mut segment = files(folder.path(), 1, &[("audio.flac", 999)]);
    for disposition in ["received_not_written", "new_to_us"] {
        server.journal().disposition = Some(disposition);
        assert!(!client.upload(DAY, KEY, &segment).unwrap().proven);
    }
    server.journal().disposition = None;
    segment[0].1.sha256 = "0".repeat(64);
    assert!(!client.upload(DAY, KEY, &segment).unwrap().proven);
    segment[0].1.size += 1;
    fails!(client.upload(DAY, KEY, &segment), Passing, "changed");
}

#[test]
fn many_files_are_split_and_stay_together_after_a_collision() {
    let (_server, _, client, folder) = paired();
    client.upload(DAY, KEY, &files(folder.path(), 1, &[("0.webm", 10)])).unwrap();
    let names: Vec<_> = (0..11).map(|number| format!("{number}.webm")).collect();
    let segment = files(folder.path(), 2, &names.iter().map(|name| (name.as_str(), 10)).collect::<Vec<_>>());
    assert_eq!(client.upload(DAY, KEY, &segment), proven("120000_101"));
    assert!(is_held(&client, KEY, &segment));
}

#[test]
fn large_files_are_split_and_too_large_ones_refused() {
    let (server, _, client, folder) = paired();
    let sparse = |(name, size): (&str, u64)| {
        let path = folder.path().join(name);
        std::fs::File::create(&path).unwrap().set_len(size).unwrap();
        (path.clone(), Proof::of(&path).unwrap())
    };
    server.journal().requests = 0;
    let segment: Files = [("a.webm", 64 << 20), ("b.webm", 64 << 20), ("c.webm", (64 << 20) + 1)].map(sparse).into();
    fails!(client.upload(DAY, KEY, &segment), Refused, "c.webm is over the 64 MiB");
    assert_eq!(client.upload(DAY, KEY, &segment[..2]), proven(KEY));
    assert_eq!(server.journal().requests, 2);
}

#[test]
fn refusals_are_sorted() {
    let (server, _, client, folder) = paired();
    let segment = files(folder.path(), 1, &[("audio.flac", 9)]);
    let answer = |status, reason: &str| {
        server.journal().next_reply = Some((status, json!({"reason_code": reason}).to_string()));
    };
    let upload = |status, reason| {
        answer(status, reason);
        client.upload(DAY, KEY, &segment)
    };
    assert_eq!(upload(500, "segment_removed"), Err(Error::Removed));
    fails!(upload(500, "new_to_us"), Choked, "new_to_us");
    fails!(upload(400, "new_to_us"), Refused, "new_to_us");
    fails!(upload(400, "protocol_version_malformed"), Passing, "400");
    fails!(upload(426, "protocol_version_legacy"), Passing, "update");
    fails!(upload(409, "content_conflict"), Refused, "content_conflict");
    fails!(upload(413, ""), Refused, "larger");
    fails!(upload(403, "linked_device_required"), Credentials, "403");
    answer(409, "new_to_us");
    fails!(client.list(DAY), Passing, "409");
}

#[test]
fn a_long_reply_is_granted_credit_up_to_a_bound() {
    let (server, _, client, _) = paired();
    let listing = |padding| format!(r#"{{"items":[{{"key":"{KEY}","files":[]}},7]}}{}"#, " ".repeat(padding));
    server.journal().next_reply = Some((200, listing(3 << 20)));
    assert_eq!(client.list(DAY).unwrap().len(), 1);
    server.journal().next_reply = Some((200, listing(9 << 20)));
    fails!(client.list(DAY), Passing, "ran past 8 MiB");
    assert_eq!(client.list(DAY), Ok(vec![]));
}

#[test]
fn a_broken_upload_passes() {
    let (server, _, client, folder) = paired();
    let segment = files(folder.path(), 1, &[("audio.flac", 2 << 20)]);
    for (mishap, words) in [(Mishap::Reset, "reset the request"), (Mishap::DropMidway, "no answer")] {
        server.journal().mishaps.push(mishap);
        fails!(client.upload(DAY, KEY, &segment), Passing, words);
    }
    server.journal().mishaps.extend([Mishap::DropAtPing, Mishap::DropAtPing]);
    assert_eq!(client.upload(DAY, KEY, &segment), proven(KEY));
}

#[test]
fn alert_46_passes_and_alert_49_does_not() {
    let (server, _, client, _) = paired();
    server.journal().unsure = true;
    fails!(client.list(DAY), Passing, "CertificateUnknown");
    server.journal().unsure = false;
    server.journal().paired = None;
    server.journal().connections = 0;
    fails!(client.list(DAY), Credentials, "unpaired");
    assert_eq!(server.journal().connections, 1);
}

#[test]
fn an_account_outlives_an_upgrade() {
    let (server, folder) = (StandIn::start(Identity::True), TempDir::new().unwrap());
    server.journal().before_upgrade = true;
    let account = Account::enrol(&server.pair_link(), &device("desk"), None).unwrap();
    assert_eq!(account.protocol(), "v2 over a paired link");
    let client = Client::new(account.clone());
    assert_eq!(client.list(DAY), Ok(vec![]));

    server.journal().before_upgrade = false;
    let segment = files(folder.path(), 1, &[("audio.flac", 9)]);
    assert_eq!(client.upload(DAY, KEY, &segment), proven(KEY));
    assert!(is_held(&Client::new(account.clone()), KEY, &segment));
    assert_eq!(Client::new(account).event(&json!({})), Ok(()));
}

#[test]
fn showing_the_pinned_certificate_earns_no_nonce() {
    for identity in [Identity::ForeignLeaf, Identity::BorrowedLeaf] {
        let server = StandIn::start(identity);
        fails!(Account::enrol(&server.pair_link(), &device("desk"), None), Setup, "is not the one");
        assert_eq!(server.journal().requests, 0);
    }
}

#[test]
fn a_wrong_fingerprint_is_refused() {
    let server = StandIn::start(Identity::True);
    server.journal().wrong_fingerprint = true;
    fails!(Account::enrol(&server.pair_link(), &device("desk"), None), Setup, "do not match");
}

#[test]
fn the_address_that_answers_is_put_first() {
    let server = StandIn::start(Identity::True);
    let PairLink { nonce, pin, .. } = server.pair_link().parse().unwrap();
    // Ours too, but it hangs up.
    let deaf = SocketAddrV4::new(Ipv4Addr::new(127, 0, 0, 2), server.address.port());
    let listener = std::net::TcpListener::bind(deaf).unwrap();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let account = Account::enrol(&pair_link(&[deaf, server.address], nonce, pin), &device("desk"), None).unwrap();
    assert_eq!(account.address(), format!("{} or {deaf}", server.address));
}
