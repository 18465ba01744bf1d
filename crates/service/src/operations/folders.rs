//! The owner's own folders, which are searched where they are.

use std::path::{Path, PathBuf};

use nisse_filing::real_folder;
use nisse_settings::{Folder, Settings};
use nisse_store::PaperFilter;
use nisse_work::{Crew, Priority};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Setting;
use crate::{Error, Operation, Registry, Request, Route, Service};

pub(super) fn register(registry: &mut impl Registry) {
    registry.add::<ListFolders>();
    registry.add::<AddFolder>();
    registry.add::<RemoveFolder>();
}

/// Asks for the folders.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListFolders {}

/// One of the owner's folders.
#[derive(Serialize, JsonSchema)]
pub struct KnownFolder {
    /// Its top.
    pub path: String,
    /// How many files are known in it.
    pub files: u32,
    /// It is not there now, as when its disk is away. Its files stay known.
    pub absent: bool,
}

/// The owner's folders.
#[derive(Serialize, JsonSchema)]
pub struct Folders {
    /// Each of them.
    pub folders: Vec<KnownFolder>,
    /// How many of their files have yet to be read.
    pub unread: u32,
    /// The desktop's downloads folder, which is the inbox unless others are named.
    pub downloads: Option<String>,
}

impl Request for ListFolders {
    type Answer = Folders;
    const ROUTE: Route = Route::get("/api/folders", "The folders that are searched where they are");
}

impl Operation for ListFolders {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let store = service.store()?;
        let unplugged = nisse_filing::unplugged_disks(&store)?;
        let describe = |path: PathBuf| {
            let files = store.count_papers(&PaperFilter { folder: Some(path.clone()), ..PaperFilter::default() })?;
            let absent = !path.is_dir() || unplugged.iter().any(|disk| path.starts_with(disk));
            Ok(KnownFolder { path: path.display().to_string(), files, absent })
        };
        let folders = service
            .settings()
            .folders
            .paths
            .iter()
            .filter_map(real_folder)
            .map(describe)
            .collect::<Result<_, Error>>()?;
        let downloads = nisse_settings::downloads_folder().map(|folder| folder.display().to_string());
        Ok(Folders { folders, unread: store.count_stale()?, downloads })
    }
}

/// Has a tree searched where it is.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddFolder {
    /// Its top: an absolute path, or one that starts with `~`.
    pub path: String,
}

impl Request for AddFolder {
    type Answer = Folders;
    const ROUTE: Route = Route::post("/api/folders/add", "Have a tree read and searched where it is");
}

impl Operation for AddFolder {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let (path, settings) = (named(&self.path)?, service.home.settings()?);
        path.read_dir().map_err(|why| Error::BadRequest(format!("cannot list {}: {why}", path.display())))?;
        if ["/proc", "/sys", "/dev", "/etc", "/usr"].iter().any(|system| path.starts_with(system))
            || path == Path::new("/")
        {
            return Err(Error::BadRequest(format!("{} is the system's; name a folder of your own", path.display())));
        }
        let text = path
            .to_str()
            .ok_or_else(|| Error::BadRequest("the settings cannot hold a path that is not UTF-8".to_owned()))?;
        let mut paths = others(&settings, &path);
        paths.push(text);
        save(service, &paths).inspect_err(|_| {
            // A tree that is past the limit would fail every later look.
            let before: Vec<&str> = settings.folders.paths.iter().map(Folder::as_str).collect();
            if let Err(error) = save(service, &before) {
                tracing::warn!(status = error.status(), "cannot take a folder out of the settings again");
            }
        })
    }
}

/// Stops searching a tree.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RemoveFolder {
    /// Its top.
    pub path: String,
}

impl Request for RemoveFolder {
    type Answer = Folders;
    const ROUTE: Route = Route::post("/api/folders/remove", "Stop searching a tree, and drop what was read from it");
}

impl Operation for RemoveFolder {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let (path, settings) = (named(&self.path)?, service.home.settings()?);
        let paths = others(&settings, &path);
        if paths.len() == settings.folders.paths.len() {
            return Err(Error::NotFound(format!(
                "{} is not among the folders; `nisse folders` lists them",
                path.display()
            )));
        }
        save(service, &paths)
    }
}

fn named(typed: &str) -> Result<PathBuf, Error> {
    let folder = Folder::try_from(typed.to_owned()).map_err(|why| Error::BadRequest(why.to_string()))?;
    real_folder(&folder).ok_or_else(|| Error::BadRequest("name a folder".to_owned()))
}

fn others<'a>(settings: &'a Settings, path: &Path) -> Vec<&'a str> {
    settings
        .folders
        .paths
        .iter()
        .filter(|folder| real_folder(folder).as_deref() != Some(path))
        .map(Folder::as_str)
        .collect()
}

fn save(service: &Service, paths: &[&str]) -> Result<Folders, Error> {
    service.run(Setting { key: "folders.paths".to_owned(), value: paths.into(), must_exist: false })?;
    service.ledger()?.scan_folders(&Crew::new(Priority::Normal), &mut |_| {})?;
    service.wake_schedule();
    service.run(ListFolders {})
}
