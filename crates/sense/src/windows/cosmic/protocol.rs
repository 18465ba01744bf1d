//! Generated from `toplevel-info.xml`. COSMIC's own crate is under the GPL.

#![allow(unused_imports, clippy::all, clippy::undocumented_unsafe_blocks)]

use wayland_client;
use wayland_client::protocol::*;
use wayland_protocols::ext::foreign_toplevel_list::v1::client::*;

pub mod __interfaces {
    use wayland_client::backend as wayland_backend;
    use wayland_client::protocol::__interfaces::*;
    use wayland_protocols::ext::foreign_toplevel_list::v1::client::__interfaces::*;
    wayland_scanner::generate_interfaces!("src/windows/cosmic/toplevel-info.xml");
}
use self::__interfaces::*;

wayland_scanner::generate_client_code!("src/windows/cosmic/toplevel-info.xml");
