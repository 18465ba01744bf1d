//! Finds the process behind a local TCP port, so that a model server's CPU can count as ours while it serves us.

use procfs::net::{TcpNetEntry, TcpState, tcp, tcp6};
use procfs::process::{FDTarget, Process, all_processes};

/// Known by name where their descriptors cannot be seen, as when Ollama runs as a user of its own.
const MODEL_SERVERS: [&str; 2] = ["ollama", "llama-server"];

/// The processes that listen on a TCP port of this machine.
pub fn listeners(port: u16) -> Vec<u32> {
    let mut sockets: Vec<TcpNetEntry> = [tcp(), tcp6()].into_iter().flatten().flatten().collect();
    sockets.retain(|socket| socket.state == TcpState::Listen && socket.local_address.port() == port);
    if sockets.is_empty() {
        return Vec::new();
    }
    let processes = all_processes().into_iter().flatten().flatten();
    processes.filter(|process| holds_one(process, &sockets)).map(|process| process.pid.cast_unsigned()).collect()
}

fn holds_one(process: &Process, sockets: &[TcpNetEntry]) -> bool {
    match process.fd() {
        Ok(descriptors) => descriptors
            .flatten()
            .any(|descriptor| sockets.iter().any(|socket| descriptor.target == FDTarget::Socket(socket.inode))),
        Err(_) => {
            process.uid().is_ok_and(|user| sockets.iter().any(|socket| socket.uid == user))
                && process.stat().is_ok_and(|stat| MODEL_SERVERS.contains(&stat.comm.as_str()))
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn our_own_port_leads_to_us() {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        assert!(super::listeners(listener.local_addr().unwrap().port()).contains(&std::process::id()));
    }
}
