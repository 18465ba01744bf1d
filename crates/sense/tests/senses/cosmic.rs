//! COSMIC's windows, against a stand-in compositor: no package of it is to be had.

use std::sync::Arc;

use nisse_sense::{WindowSource, follow_windows, look_at_windows};
use wayland_protocols::ext::foreign_toplevel_list::v1::server::ext_foreign_toplevel_handle_v1::ExtForeignToplevelHandleV1 as Names;
use wayland_protocols::ext::foreign_toplevel_list::v1::server::ext_foreign_toplevel_list_v1::ExtForeignToplevelListV1 as List;
use wayland_server::{
    Client, DataInit, Dispatch, Display, DisplayHandle, GlobalDispatch, ListeningSocket, New, Resource,
};

use self::protocol::zcosmic_toplevel_handle_v1::ZcosmicToplevelHandleV1 as States;
use self::protocol::zcosmic_toplevel_info_v1::{self as info, ZcosmicToplevelInfoV1 as Info};
use crate::rig::{alone, becomes, eventually};
use crate::screen::has_focus;

#[allow(unused_imports, clippy::all, clippy::undocumented_unsafe_blocks)]
mod protocol {
    use wayland_protocols::ext::foreign_toplevel_list::v1::server::*;
    use wayland_server;
    use wayland_server::protocol::*;

    pub mod __interfaces {
        use wayland_protocols::ext::foreign_toplevel_list::v1::server::__interfaces::*;
        use wayland_server::backend as wayland_backend;
        use wayland_server::protocol::__interfaces::*;
        wayland_scanner::generate_interfaces!("src/windows/cosmic/toplevel-info.xml");
    }
    use self::__interfaces::*;

    wayland_scanner::generate_server_code!("src/windows/cosmic/toplevel-info.xml");
}

/// Each title with its one state: activated, and minimised.
const WINDOWS: [(&str, u32); 2] = [("Barn", 2), ("Vault", 1)];

#[derive(Default)]
struct Cosmic(Vec<(Names, States)>);

impl GlobalDispatch<List, ()> for Cosmic {
    fn bind(
        _: &mut Self,
        display: &DisplayHandle,
        client: &Client,
        list: New<List>,
        _: &(),
        init: &mut DataInit<'_, Self>,
    ) {
        let list = init.init(list, ());
        for (title, state) in WINDOWS {
            let names = client.create_resource::<Names, u32, Self>(display, 1, state).unwrap();
            list.toplevel(&names);
            names.title(title.to_owned());
            names.app_id("barn".to_owned());
            names.done();
        }
    }
}

impl GlobalDispatch<Info, ()> for Cosmic {
    fn bind(_: &mut Self, _: &DisplayHandle, _: &Client, info: New<Info>, _: &(), init: &mut DataInit<'_, Self>) {
        init.init(info, ());
    }
}

impl Dispatch<Info, ()> for Cosmic {
    fn request(
        cosmic: &mut Self,
        _: &Client,
        info: &Info,
        request: info::Request,
        _: &(),
        _: &DisplayHandle,
        init: &mut DataInit<'_, Self>,
    ) {
        let info::Request::GetCosmicToplevel { id, window } = request else { panic!("{request:?}") };
        let states = init.init(id, ());
        states.state(window.data::<u32>().unwrap().to_ne_bytes().into());
        info.done();
        cosmic.0.push((window, states));
    }
}

macro_rules! ignores_requests {
    ($($interface:ty: $data:ty),*) => {$(
        impl Dispatch<$interface, $data> for Cosmic {
            fn request(_: &mut Self, _: &Client, _: &$interface, _: <$interface as Resource>::Request, _: &$data, _: &DisplayHandle, _: &mut DataInit<'_, Self>) {}
        }
    )*};
}
ignores_requests!(List: (), Names: u32, States: ());

#[test]
fn its_two_protocols_together_tell_the_windows() {
    alone(async || {
        let (socket, mut display) = (ListeningSocket::bind("wayland-0").unwrap(), Display::new().unwrap());
        display.handle().create_global::<Cosmic, List, ()>(1, ());
        display.handle().create_global::<Cosmic, Info, ()>(2, ());
        let cosmic = std::cell::RefCell::new(Cosmic::default());
        let serve = eventually("the test is done", async || {
            while let Some(client) = socket.accept().unwrap() {
                display.handle().insert_client(client, Arc::new(())).unwrap();
            }
            display.dispatch_clients(&mut *cosmic.borrow_mut()).unwrap();
            display.flush_clients().unwrap();
            false
        });
        let test = async {
            let mut desk = follow_windows();
            let first = has_focus(&mut desk, "Barn").await;
            let seen: Vec<_> = first.windows.iter().map(|it| (it.title.as_str(), it.visible)).collect();
            assert_eq!((first.source, seen), (Some(WindowSource::Cosmic), vec![("Barn", true), ("Vault", false)]));
            let [(barn, _), (vault, states)] = <[_; 2]>::try_from(cosmic.borrow().0.clone()).unwrap();
            assert_eq!(look_at_windows().await, first);

            barn.closed();
            vault.title("Loft".to_owned());
            states.state([2u32, 3].map(u32::to_ne_bytes).concat());
            let filled = becomes(&mut desk, "filled", |desk| desk.windows.iter().any(|it| it.fullscreen)).await;
            assert!(matches!(&*filled.windows, [only] if only.title == "Loft" && only.focused), "{filled:?}");
        };
        tokio::select! {
            () = test => {}
            () = serve => unreachable!(),
        }
    });
}
