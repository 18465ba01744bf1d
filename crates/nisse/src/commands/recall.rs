//! `nisse recall`, `nisse mcp`, and the desktop's search.

use clap::{Args, ValueEnum};
use nisse_recall::{Hit, Matched};
use nisse_service::operations::RecallRequest;
use nisse_service::{Home, Service, Target, block_on, embedding};
use nisse_settings::{Paths, When};
use nisse_web::Offered;

use crate::commands::Format;
use crate::terminal::{local_time, note, say, say_json};

#[derive(Args)]
pub struct Bounds {
    /// A length of time (3d), a day (tuesday, 2026-03-14) or a time (14:00, 2026-03-14T09:00)
    #[arg(long, value_name = "WHEN")]
    pub since: Option<When>,
    /// The same; a day is included to its end
    #[arg(long, value_name = "WHEN")]
    pub until: Option<When>,
    /// A part of an app's name
    #[arg(long, value_name = "NAME")]
    pub app: Option<String>,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  nisse recall connection refused --since tuesday
  nisse recall '\"use of moved value\"' --app terminal
  nisse recall the letter about my rent")]
pub struct Recall {
    /// Words, or a description. Words in double quotes must stand exactly so
    #[arg(required = true)]
    pub query: Vec<String>,
    #[command(flatten)]
    pub bounds: Bounds,
    /// How many hits [default: 10]
    #[arg(long, short = 'n', value_name = "N")]
    pub limit: Option<u32>,
    /// Only filed documents
    #[arg(long, conflicts_with = "app")]
    pub documents: bool,
    /// Only the journal, with what was said
    #[arg(long, conflicts_with = "documents")]
    pub journal: bool,
    /// Search by words alone, not by meaning
    #[arg(long)]
    pub words: bool,
    /// Open the best hit, at its page or its address
    #[arg(long)]
    pub open: bool,
    #[command(flatten)]
    pub format: Format,
}

pub fn run(home: &Home, options: Recall) -> anyhow::Result<()> {
    let Recall { query, bounds: Bounds { since, until, app }, limit, documents, journal, words, open, format } =
        options;
    let request = RecallRequest {
        query: query.join(" "),
        since,
        until,
        app,
        limit,
        documents_only: documents,
        journal_only: journal,
        words_only: words,
    };
    let limit = request.limit()? as usize;
    let hits = Service::new(home).run(request)?;
    hits.iter().for_each(|hit| if format.json { say_json(hit) } else { show(hit) });
    if hits.is_empty() {
        note("Nothing was found.");
    }
    hits.first().filter(|_| open).map(|best| Target::of_hit(best).open(home)).transpose()?;
    if hits.len() < limit && !words {
        let store = home.store()?;
        match embedding::find(&home.settings()?.embedding) {
            Ok(Some(_)) if nisse_recall::has_work(&store, true)? => {
                note(
                    "Some things are not fully indexed yet. That happens while you are away, or now with `nisse jobs run index`.",
                );
            }
            Ok(Some(_)) => {}
            Ok(None) => note("This was by words alone; `nisse download` fetches the model that searches by meaning."),
            Err(why) => note(format_args!("This was by words alone, as {why:#}")),
        }
    }
    Ok(())
}

fn show(hit: &Hit) {
    let place = hit.path.clone().unwrap_or_else(|| hit.name());
    let when = hit.date.map_or_else(|| local_time(hit.time.instant), |date| date.to_string());
    let page = hit.page.map(|page| format!(", page {page}")).unwrap_or_default();
    let how = match hit.matched {
        Matched::Words => "",
        Matched::SomeWords => "  (some of the words)",
        Matched::Meaning => "  (by meaning)",
    };
    say(format_args!("{when:<16}  {:<10}  {place}{page}{how}", hit.source.word()));
    if hit.snippet != hit.title {
        say(format_args!("    {}", hit.snippet));
    }
    hit.url.iter().for_each(|url| say(format_args!("    {url}")));
    if hit.unread_pages > 0 {
        say(format_args!("    ({} not read)", nisse_filing::count(hit.unread_pages, "page")));
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Only {
    Documents,
    Journal,
}

pub fn mcp(home: Home, only: Option<Only>) -> anyhow::Result<()> {
    let offered = match only {
        None => Offered::Everything,
        Some(Only::Documents) => Offered::Documents,
        Some(Only::Journal) => Offered::Journal,
    };
    Ok(block_on(nisse_web::serve_mcp(home, offered))??)
}

pub fn search_provider() -> anyhow::Result<()> {
    Ok(block_on(nisse_web::serve_desktop_search(Paths::discover()?))??)
}
