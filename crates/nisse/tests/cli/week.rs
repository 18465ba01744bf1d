//! Twenty questions about a scripted week in the journal. libfaketime makes it Friday, 1 January 2027.

use jiff::ToSpan;
use jiff::civil::{Date, date};
use jiff::tz::TimeZone;
use nisse_store::{Activity, Doing, Entry, LocalTime, Origin, Source, Store};
use serde_json::Value;

use crate::support::{Scratch, text};

/// The day of December, the hour and minute, the minutes that it lasts, the app, the title and the address.
const WEEK: [(i8, i8, i8, i64, &str, &str, &str); 13] = [
    (28, 8, 10, 110, "Code", "ledger.rs - orchard", ""),
    (28, 10, 0, 30, "Thunderbird", "Invoice reminder", ""),
    (28, 13, 30, 90, "Firefox", "Pull request 12: orchard", "https://github.com/farm/orchard/pull/12"),
    (29, 9, 0, 180, "LibreOffice", "Harbour tender draft", ""),
    (29, 14, 0, 45, "Firefox", "How hedgehogs spend the winter", "https://www.youtube.com/watch?v=h"),
    (29, 15, 0, 120, "Code", "main.rs - orchard", ""),
    (30, 7, 45, 240, "LibreOffice", "Harbour budget", ""),
    (30, 13, 15, 200, "Code", "ledger.rs - orchard", ""),
    (30, 16, 35, 20, "Firefox", "Sourdough starter basics", "https://bread.example/starter"),
    (31, 9, 30, 60, "Thunderbird", "Harbour tender: questions", ""),
    (31, 14, 0, 75, "Firefox", "Issue 40: orchard", "https://github.com/farm/orchard/issues/40"),
    (31, 20, 0, 95, "mpv", "The Winter Film", ""),
    (32, 8, 30, 50, "Inkscape", "new year card.svg", ""),
];

fn write_week(scratch: &Scratch) {
    scratch.run(&["project", "add", "Orchard", "--title", "orchard"]);
    scratch.run(&["project", "add", "Harbour", "--title", "harbour"]);
    let store = Store::open(&scratch.path("home/data/nisse.db")).unwrap();
    for (day, hour, minute, minutes, app, title, url) in WEEK {
        let day: Date = date(2026, 12, 1) + (day - 1).days();
        let at = LocalTime::new(TimeZone::UTC.to_timestamp(day.at(hour, minute, 0, 0)).unwrap(), &TimeZone::UTC);
        let window = Activity {
            app: app.into(),
            app_id: app.into(),
            title: title.into(),
            url: url.into(),
            ..Doing::Window.into()
        };
        let span = store.begin_span(at, &window).unwrap();
        store.extend_span(span, at.instant + minutes.minutes(), false).unwrap();
        let (subject, origin) = (Source::Spans.record(span), Origin::Window);
        let entry =
            Entry { subject, origin, at: at.instant, app: app.into(), title: title.into(), text: String::new() };
        nisse_recall::index(&store, &entry, app).unwrap();
    }
}

#[test]
fn twenty_questions_get_right_answers() {
    let scratch = Scratch::new();
    write_week(&scratch);
    let mut wrong = Vec::new();
    for (question, expected) in [
        ("what did I do last night", "mpv (1 h 35 min), yesterday from 18:00"),
        ("What did I work on on Tuesday?", "Harbour (3 h 00 min), Orchard (2 h 00 min), youtube.com (45 min)"),
        ("What was I doing before lunch on Monday?", "Orchard (1 h 50 min), Thunderbird (30 min), on Monday"),
        ("and after lunch on Monday?", "Orchard (1 h 30 min), on Monday"),
        ("What was I doing at 14:20 on 29 December?", "How hedgehogs spend the winter"),
        ("What have I done this morning?", "Inkscape (50 min)"),
        ("How long did I work on Orchard this week?", "9 h 55 min on Orchard"),
        ("What about Harbour?", "8 h 00 min on Harbour"),
        ("And yesterday?", "1 h 00 min on Harbour yesterday"),
        ("How much time did I spend on YouTube this week?", "45 min on youtube.com"),
        ("How long was I in Thunderbird on 28 December?", "30 min on Thunderbird"),
        ("How many hours did I work on Wednesday?", "7 h 40 min at the machine"),
        ("Wie lange habe ich vorgestern an Harbour gearbeitet?", "4 h 00 min on Harbour"),
        ("Did I work on Harbour on Monday?", "no time on Harbour on Monday"),
        ("When did I last work on Harbour?", "10:30 yesterday"),
        ("When did I start on Wednesday?", "At 07:45 on Wednesday"),
        ("What time did I stop working on Tuesday?", "At 17:00 on Tuesday"),
        ("Which website did I use most this week?", "github.com, for 2 h 45 min"),
        ("Which day was my busiest this week?", "Wednesday 30 December"),
        ("Where did I read about sourdough?", "Wednesday 30 December 2026 at 16:35 you were in Firefox"),
    ] {
        let output =
            scratch.with_clock("@2027-01-01 10:30:00", &["ask", "--json", question]).env("TZ", "UTC").output().unwrap();
        let answer: Value =
            serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", text(&output.stderr)));
        let is_right = answer["answered"] == true && answer["text"].as_str().unwrap().contains(expected);
        wrong.extend((!is_right).then(|| format!("{question}: {}", answer["text"])));
    }
    assert_eq!(wrong, [""; 0]);

    scratch.run(&["forget", "--site", "youtube.com"]);
    assert_eq!(scratch.traces("hedgehogs"), [""; 0], "an answer goes with what it drew on");
}
