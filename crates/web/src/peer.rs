//! Finds out which user is at the other end of a connection on loopback.

use std::net::SocketAddr;

use procfs::ProcError;
use procfs::net::{tcp, tcp6};

/// The two ends of a connection. It goes with each request.
#[derive(Clone, Copy)]
pub(crate) struct Peer {
    pub(crate) theirs: SocketAddr,
    pub(crate) ours: SocketAddr,
}

/// A socket for IPv6 may connect to an address of IPv4, which it then lists behind a prefix.
fn is_same(one: SocketAddr, other: SocketAddr) -> bool {
    one.ip().to_canonical() == other.ip().to_canonical() && one.port() == other.port()
}

impl Peer {
    /// Whether it is this user, or root, as a forwarder of ports may be. Where the kernel lists no sockets at all, as
    /// in some sandboxes, there is nothing to go by.
    pub(crate) fn is_the_owner(self) -> bool {
        let mut sockets = Vec::new();
        for table in [tcp(), tcp6()] {
            match table {
                Ok(table) => sockets.extend(table),
                Err(ProcError::NotFound(_) | ProcError::PermissionDenied(_)) => {}
                Err(_) => return false,
            }
        }
        let me = rustix::process::geteuid().as_raw();
        let theirs =
            sockets.iter().find(|it| is_same(it.local_address, self.theirs) && is_same(it.remote_address, self.ours));
        // A socket that has been closed has no inode, and is listed as root's.
        sockets.is_empty() || theirs.is_some_and(|socket| socket.inode != 0 && [me, 0].contains(&socket.uid))
    }
}
