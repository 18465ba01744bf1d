//! Finds the process behind a local TCP port, so that a model server's CPU can count as ours while it serves us.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// Known by name where their descriptors cannot be seen, as when Ollama runs as a user of its own.
const MODEL_SERVERS: [&str; 2] = ["ollama", "llama-server"];
const LISTENING: &str = "0A";

/// The processes that listen on a TCP port of this machine.
pub fn listeners(port: u16) -> Vec<u32> {
    let tables = ["/proc/net/tcp", "/proc/net/tcp6"].map(|table| fs::read_to_string(table).unwrap_or_default());
    let socket = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [_, local, _, LISTENING, _, _, _, user, _, inode, ..] if local.ends_with(&format!(":{port:04X}")) => {
            Some((user.parse::<u32>().ok()?, format!("socket:[{inode}]")))
        }
        _ => None,
    };
    let sockets: Vec<(u32, String)> = tables.iter().flat_map(|table| table.lines()).filter_map(socket).collect();
    let listens = |process: &Path| match fs::read_dir(process.join("fd")) {
        Ok(descriptors) => {
            let mut targets = descriptors.flatten().filter_map(|descriptor| fs::read_link(descriptor.path()).ok());
            targets.any(|target| sockets.iter().any(|(_, socket)| target.as_os_str() == socket.as_str()))
        }
        Err(_) => {
            process.metadata().is_ok_and(|found| sockets.iter().any(|(user, _)| *user == found.uid()))
                && fs::read_to_string(process.join("comm")).is_ok_and(|name| MODEL_SERVERS.contains(&name.trim()))
        }
    };
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten().filter(|_| !sockets.is_empty());
    processes.filter_map(|entry| entry.file_name().to_str()?.parse().ok().filter(|_| listens(&entry.path()))).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn our_own_port_leads_to_us() {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        assert!(super::listeners(listener.local_addr().unwrap().port()).contains(&std::process::id()));
    }
}
