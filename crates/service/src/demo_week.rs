//! A made-up week for the demo's journal. The demo never looks at the real screen.

use std::time::Duration;

use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use nisse_journal::{Clocks, HEARTBEAT, Journal, Recorder, add_mission, add_project};
use nisse_store::{Activity, Doing, LocalTime, Moment, ProjectRules, Sight};

/// Minutes, app, title, and the text on the screen. With no app, the owner is away.
const STAYS: [(i64, &str, &str, &str); 14] = [
    (
        18,
        "Thunderbird",
        "Library committee: agenda for Thursday",
        "Please read the minutes before we meet. The roof is first.",
    ),
    (52, "Code", "rotate_backups.sh", "keep the last seven daily backups and delete the rest"),
    (9, "Terminal", "backups", "rsync: connection refused (111)\nerror in socket IO (code 10)"),
    (14, "Firefox", "Why rsync cannot reach its daemon", "Check that the service is listening on port 873."),
    (27, "Code", "rotate_backups.sh", "retry three times, a minute apart, before giving up"),
    (16, "", "", ""),
    (41, "LibreOffice", "Warehouse move plan", "The move must finish before the autumn season begins."),
    (6, "Files", "Downloads", "sorted money work personal"),
    (12, "Thunderbird", "Your Fernhill Energy bill is ready", "Your bill is due on 28 March."),
    (43, "", "", ""),
    (44, "mpv", "How hedgehogs spend the winter", ""),
    (23, "LibreOffice", "Tax return", "Income from employment. Interest. Gifts to charity."),
    (11, "Firefox", "Trains to Seacombe Harbour", "Exampleton Central 08:12, platform 3, one change"),
    (24, "Code", "rotate_backups.sh", "log each run, so that a missed night is noticed"),
];

/// A word of a page's title, and its address.
const ADDRESSES: [(&str, &str); 2] =
    [("rsync", "https://manuals.example/rsync/daemon"), ("Trains", "https://trains.example/to/seacombe")];

/// Fills an empty journal, up to this minute.
pub fn write(journal: &Journal) -> anyhow::Result<()> {
    add_mission(journal.store, "the tax return", 1)?;
    add_mission(journal.store, "mend the backups", 2)?;
    let list = |texts: &[&str]| texts.iter().map(|text| (*text).to_owned()).collect();
    let backups =
        ProjectRules { titles: list(&["backups"]), sites: list(&["manuals.example"]), ..ProjectRules::default() };
    add_project(journal.store, "Backups", backups)?;
    add_project(
        journal.store,
        "Warehouse move",
        ProjectRules { titles: list(&["Warehouse"]), ..ProjectRules::default() },
    )?;
    let (now, zone) = (Timestamp::now(), TimeZone::system());
    let length: i64 = STAYS.iter().map(|(minutes, ..)| minutes).sum();
    for back in [6, 5, 3, 2, 1, 0] {
        let morning = zone.to_timestamp((LocalTime::now().day() - back.days()).at(8, 0, 0, 0))? + (back * 23).minutes();
        let start = if back == 0 { now - length.minutes() } else { morning };
        let stays = STAYS.iter().cycle().skip(back as usize * 3 % 5).take(STAYS.len() - back as usize % 4);
        let (mut recorder, mut clocks) =
            (Recorder::default(), Clocks { wall: start, awake: Duration::ZERO, up: Duration::ZERO });
        for (number, &(minutes, app, title, text)) in stays.enumerate() {
            let window = Activity {
                doing: Doing::Window,
                app: app.to_owned(),
                app_id: app.to_lowercase(),
                title: title.to_owned(),
                url: ADDRESSES.iter().find(|(word, _)| title.contains(word)).map_or("", |(_, url)| url).to_owned(),
                folder: String::new(),
            };
            let activity = if app.is_empty() { Doing::Away.into() } else { window };
            for minute in 0..minutes {
                recorder.observe(journal.store, Some(activity.clone()), clocks, Duration::ZERO, &zone)?;
                let at = LocalTime::new(clocks.wall, &zone);
                if minute == 1 {
                    journal.add_text(at, &activity, text)?;
                }
                if minute % 9 == 5 && !app.is_empty() {
                    journal.add_moment(Moment::new(at, activity.clone(), Vec::new(), Sight::Read), "")?;
                }
                clocks = Clocks {
                    wall: clocks.wall + HEARTBEAT,
                    awake: clocks.awake + HEARTBEAT,
                    up: clocks.up + HEARTBEAT,
                };
            }
            if number % 6 == 5 {
                journal.write_digest(LocalTime::new(clocks.wall - HEARTBEAT, &zone))?;
            }
        }
        recorder.observe(journal.store, None, clocks, Duration::ZERO, &zone)?;
    }
    Ok(())
}
