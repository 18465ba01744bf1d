//! Finds out which user is at the other end of a connection on loopback.

use std::net::{IpAddr, SocketAddr};

/// The two ends of a connection. It goes with each request.
#[derive(Clone, Copy)]
pub(crate) struct Peer {
    pub(crate) theirs: SocketAddr,
    pub(crate) ours: SocketAddr,
}

/// An address as the kernel's tables spell it.
fn spelled(address: SocketAddr) -> String {
    let bytes = match address.ip() {
        IpAddr::V4(ip) => ip.octets().to_vec(),
        IpAddr::V6(ip) => ip.octets().to_vec(),
    };
    let words: String = bytes.as_chunks().0.iter().map(|word| format!("{:08X}", u32::from_ne_bytes(*word))).collect();
    format!("{words}:{:04X}", address.port())
}

impl Peer {
    /// Whether it is this user, or root, as a forwarder of ports may be. Where the kernel lists no sockets at all, as
    /// in some sandboxes, there is nothing to go by.
    pub(crate) fn is_the_owner(self) -> bool {
        let tables =
            ["/proc/net/tcp", "/proc/net/tcp6"].map(|table| std::fs::read_to_string(table).unwrap_or_default());
        let rows: Vec<Vec<&str>> =
            tables.iter().flat_map(|table| table.lines().skip(1)).map(|row| row.split_whitespace().collect()).collect();
        let ends = [self.theirs, self.ours].map(spelled);
        // A socket for IPv6 may connect to an address of IPv4, which it then lists behind a prefix.
        let is_theirs = |row: &&Vec<&str>| row.len() > 9 && row[1].ends_with(&ends[0]) && row[2].ends_with(&ends[1]);
        let me = rustix::process::geteuid().as_raw();
        // A socket that has been closed has no inode, and is listed as root's.
        let is_allowed =
            |row: &Vec<&str>| row[9] != "0" && row[7].parse().is_ok_and(|user: u32| user == me || user == 0);
        rows.is_empty() || rows.iter().find(is_theirs).is_some_and(is_allowed)
    }
}
