//! Answers GNOME's overview and KRunner. The session bus starts this process when someone types there, and it ends
//! soon after, so it costs nothing at rest.

mod finder;
mod gnome;
mod krunner;

use std::sync::Arc;
use std::time::Duration;

use nisse_settings::Paths;

use self::finder::Finder;

/// As in the files of `packaging/search`.
const NAME: &str = "local.nisse.Search";
const PATH: &str = "/local/nisse/Search";
const LINGER: Duration = Duration::from_secs(90);

/// Serves until nothing has been asked for a while.
pub async fn serve_desktop_search(paths: Paths) -> std::io::Result<()> {
    let finder = Arc::new(Finder::new(paths));
    let connect = async {
        let builder = zbus::connection::Builder::session()?.serve_at(PATH, gnome::Provider(finder.clone()))?;
        builder.serve_at(PATH, krunner::Runner(finder.clone()))?.name(NAME)?.build().await
    };
    let _bus = connect.await.map_err(std::io::Error::other)?;
    while tokio::time::timeout(LINGER, finder.asked.notified()).await.is_ok() {}
    Ok(())
}
