//! Search by words, against a real database. Search by meaning is tested through the command, with the real model.

use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use nisse_recall::{Error, Hit, Matched, Query, index, search};
use nisse_store::{Doing, Entry, LocalTime, Moment, Origin, Sight, Source, Store, Within};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const SCREENS: [(&str, &str); 8] = [
    ("Terminal", "error[E0382]: borrow of moved value in src/daemon/mod.rs:41"),
    ("Mail", "O’Brien wrote: the café's \"Crème brûlée\" isn't on the menu"),
    ("Browser", "明日の会議で請求書を確認してください。"),
    ("Browser", "请 在 周 五 之 前 提 交 发 票 和 合 同"),
    ("Editor", "value moved; NOT a borrow AND no error"),
    ("Chat", "Встреча перенесена на четверг, Straße gesperrt"),
    ("Terminal", "three invoices were rejected"),
    ("Terminal", "three invoices were rejected"),
];

fn at(number: usize) -> Timestamp {
    Timestamp::UNIX_EPOCH + (12 * 60 + number as i64).minutes()
}

fn filled() -> (tempfile::TempDir, Store) {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&folder.path().join("db")).unwrap();
    for (number, (app, text)) in SCREENS.into_iter().enumerate() {
        let moment =
            Moment::new(LocalTime::new(at(number), &TimeZone::UTC), Doing::Window.into(), Vec::new(), Sight::Read);
        let subject = Source::Moments.record(store.add_moment(&moment).unwrap());
        let entry = Entry {
            subject,
            origin: Origin::Moment,
            at: at(number),
            app: app.into(),
            title: "Title".into(),
            text: text.into(),
        };
        index(&store, &entry, &format!("org.example.{app}")).unwrap();
    }
    (folder, store)
}

fn find(store: &Store, query: &str, within: &Within) -> Result<Vec<Hit>, Error> {
    Ok(search(store, &Query::new(query)?, within, 10, None)?)
}

fn numbers(hits: &[Hit]) -> Vec<usize> {
    let mut numbers: Vec<_> =
        hits.iter().map(|hit| (0..).find(|number| at(*number) == hit.time.instant).unwrap()).collect();
    numbers.sort_unstable();
    numbers
}

#[test]
fn quotes_slashes_apostrophes_accents_and_unspaced_scripts_just_work() {
    let (_folder, store) = filled();
    for (query, expected) in [
        ("e0382", &[0][..]),
        ("daemon/mod.rs", &[0]),
        ("mod/daemon", &[]),
        ("moved value", &[0, 4]),
        ("\"moved value\"", &[0]),
        ("“value moved”", &[4]),
        ("NOT borrow", &[4]),
        ("o'brien isn’t", &[1]),
        ("CREME brulee cafe's", &[1]),
        ("\"crème", &[1]),
        ("請求書", &[2]),
        ("会", &[2]),
        ("请求", &[]),
        ("发票", &[3]),
        ("請求書はどこで見た", &[2]),
        ("where did I see 发票?", &[3]),
        ("ЧЕТВЕРГ strasse", &[5]),
        ("invoice rejection", &[7]),
        ("error giraffe", &[]),
        ("invoces rejcted", &[7]),
        ("borow vaule", &[0, 4]),
        ("gesperrten", &[5]),
        ("встречи", &[5]),
        ("daem", &[0]),
        ("\"invoces\"", &[]),
    ] {
        assert_eq!(numbers(&find(&store, query, &Within::default()).unwrap()), expected, "{query}");
    }
    let hits = find(&store, "where was that borrow error in the giraffe?", &Within::default()).unwrap();
    assert_eq!((numbers(&hits), hits[0].matched), (vec![0, 4], Matched::SomeWords));
    assert_eq!(find(&store, "請求書", &Within::default()).unwrap()[0].snippet, SCREENS[2].1);
}

#[test]
fn a_search_keeps_to_its_time_and_app() {
    let (_folder, store) = filled();
    let found = |within| numbers(&find(&store, "borrow", &within).unwrap());
    assert_eq!(found(Within { time: at(1)..at(5), ..Within::default() }), [4]);
    assert_eq!(found(Within { time: at(0)..at(4), ..Within::default() }), [0]);
    assert_eq!(found(Within { app: "TERM".into(), ..Within::default() }), [0]);
    assert_eq!(found(Within { app: "example.editor".into(), ..Within::default() }), [4]);
    assert_eq!(found(Within { app: "%".into(), ..Within::default() }), [0; 0]);
}

proptest! {
    #![proptest_config(Config { cases: 8, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_query_is_a_syntax_error(queries in prop::collection::vec("([\"'*^:(){}+\\\\/\u{0}é請の -]|NEAR|AND|borrow|\\PC){1,12}", 60)) {
        let (_folder, store) = filled();
        for query in queries {
            prop_assert!(matches!(find(&store, &query, &Within::default()), Ok(_) | Err(Error::Query(_))), "{query}");
        }
    }
}
