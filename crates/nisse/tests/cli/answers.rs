//! Questions about papers, answered by the real models with no chat model.

use jiff::ToSpan;
use nisse_store::LocalTime;
use serde_json::Value;

use crate::support::{ANSWER_MODELS, Scratch, sample};

fn invoice(party: &str, date: &str, item: &str, total: &str) -> String {
    let number = date.replace('-', "");
    format!(
        "{party} Ltd\n4 Mill Road\n\nInvoice\nInvoice number: {number}\nInvoice date: {date}\nBill to: Jo Bloggs\n\n\
         {item}\nShipping: €4.90\nTotal: €{total}\n"
    )
}

fn lease(date: &str, notice: &str) -> String {
    let clauses: String =
        (1..60).map(|room| format!("The tenant keeps cupboard {room} clean and in good repair.\n")).collect();
    format!(
        "Tenancy Agreement\nThis agreement is made on {date} between Ash Lettings Ltd (the landlord) and Jo Bloggs (the tenant).\n\
         {clauses}Either party may end this lease by giving {notice} notice in writing.\n{clauses}"
    )
}

fn flight(days_ahead: i64, city: &str, departure: &str, seat: &str) -> String {
    let date = (LocalTime::now().day() + days_ahead.days()).strftime("%-d %B %Y");
    format!(
        "Heron Airways\nBoarding pass\nPassenger: Jo Bloggs\nFlight: HA 204\nTo: {city}\nDate: {date}\nDeparture: {departure}\nGate: D\nSeat: {seat}\n"
    )
}

fn house() -> Scratch {
    let scratch = Scratch::new();
    ANSWER_MODELS.iter().for_each(|(setting, folder)| scratch.set(setting, folder));
    scratch.set("filing.owner", "Jo Bloggs");
    let poems = "When does the swallow leave? Her flight is long, and the machine of the year turns slow.\n".repeat(20);
    for (name, text) in [
        ("a.txt", invoice("Brightwash", "2024-04-19", "Washing machine, 8 kg, white", "717.97")),
        ("b.txt", invoice("Birch Farm", "2025-03-04", "Twenty bales of hay", "120.00")),
        ("c.txt", invoice("Birch Farm", "2025-09-30", "Firewood\t€60.00\nKindling\t€15.60", "80.50")),
        ("d.txt", invoice("Birch Farm", "2023-01-09", "Fence posts", "45.00")),
        ("e.txt", lease("1 March 2021", "one month's")),
        ("f.txt", lease("1 March 2026", "three months'")),
        ("g.txt", flight(-200, "Oslo", "06:15", "3C")),
        ("h.txt", flight(9, "Lisbon", "17:40", "14A")),
        ("i.txt", flight(80, "Madrid", "11:05", "22F")),
        ("k.txt", "Hausordnung\nÜber Nacht bleibt das Hoftor zu.\nDer Müll wird jeden Dienstag abgeholt.\n".to_owned()),
        ("l.txt", invoice("Quillon", "2022-05-02", "Paper", "10.00")),
        ("m.txt", invoice("Stationers Quillon", "2022-06-07", "Ink", "22.00")),
        ("j.txt", format!("Poems of the Road\n{poems}")),
    ] {
        scratch.download(name, text);
    }
    scratch.download("download.pdf", sample("invoice.pdf"));
    scratch.tidy(&[]);
    scratch.run(&["jobs", "run", "index"]);
    scratch
}

/// The last answer, in a conversation of their own.
fn ask(scratch: &Scratch, questions: &[&str]) -> Value {
    let conversation: String = questions[0].chars().filter(|letter| letter.is_alphanumeric()).take(60).collect();
    let answers = questions.iter().flat_map(|question| scratch.json_lines(&["ask", "-c", &conversation, question]));
    answers.collect::<Vec<_>>().pop().unwrap()
}

#[test]
fn the_answer_comes_first_and_then_its_source() {
    let scratch = house();
    let mut wrong = Vec::new();
    for (questions, opening) in [
        (&["How much was the washing machine invoice?"][..], "€717.97, on Brightwash’s invoice of 19 April 2024."),
        (&["Was hat die Waschmaschine gekostet?"], "€717.97"),
        (&["Who sold me the firewood?"], "Birch Farm, on the invoice of 30 September 2025."),
        (&["When is the Fernhill bill due?"], "28 March 2026"),
        (&["How much was the shipping on the Brightwash invoice?"], "“Shipping: €4.90”"),
        (&["How much did I spend at Birch Farm in 2025?"], "€200.50, on 2 invoices from Birch Farm in 2025."),
        (&["How much did I spend at Birch Farm in 2025?", "And in 2023?"], "€45.00"),
        (&["How many invoices do I have from Birch Farm?"], "3 invoices"),
        (&["When did I buy the fence posts?", "how much was it for?"], "€45.00"),
        (
            &["What is the notice period of my lease?"],
            "“Either party may end this lease by giving three months' notice",
        ),
        (&["When does my flight leave"], "“Departure: 17:40”"),
        (&["Which seat do I have on the flight to Madrid?"], "“Seat: 22F”"),
        (&["what is my gate for the lisbon flight"], "“Gate: D”"),
        (&["What did the kindling cost?"], "“Kindling · €15.60”, of a total of €80.50, on Birch Farm’s invoice"),
        (&["How much is the Birch Farm invoice of 9 January?"], "€45.00"),
        (&["What's the total of my Birch Farm invoices?"], "€245.50, on 3 invoices"),
        (&["How soon may I quit the tenancy?"], "“Either party may end this lease by giving three months'"),
        (&["Wann wird der Müll abgeholt?"], "“Der Müll wird jeden Dienstag abgeholt”"),
        (&["How much did I pay Quillon in total?"], "€32.00, on 2 invoices"),
        (&["Who sent invoice 20230109?"], "Birch Farm"),
        (&["When does the Oslo flight leave?"], "“Departure: 06:15”"),
        (&["When does the flight to Oslo leave?", "And which seat?"], "“Seat: 3C”"),
    ] {
        let answer = ask(&scratch, questions);
        let has_source = answer["sources"][0]["path"].is_string() && answer["answered"] == true;
        wrong.extend(
            (!has_source || !answer["text"].as_str().unwrap().starts_with(opening))
                .then(|| format!("{questions:?}: {}", answer["text"])),
        );
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn what_the_papers_do_not_say_is_not_known() {
    let scratch = house();
    for question in [
        "How much was the dentist's bill?",
        "How much have I spent at IKEA?",
        "What is the baggage allowance on my flight to Lisbon?",
        "What is Birch Farm's phone number?",
        "How much have I spent on Uber?",
        "How much VAT did I pay Birch Farm in total?",
        "What is my customer number at Brightwash?",
        "What did Brightwash and the plumber cost together?",
        "Who served me at Birch Farm?",
        "When does my passport expire?",
        "What did I do last night?",
    ] {
        let answer = ask(&scratch, &[question]);
        assert_eq!(answer["answered"], false, "{question}: {}", answer["text"]);
    }
    let near_miss = ask(&scratch, &["How long is the warranty on the Brightwash washing machine?"]);
    assert!(
        near_miss["answered"] == false && near_miss["sources"][0]["name"].to_string().contains("Brightwash"),
        "{near_miss}"
    );
    assert_eq!(ask(&scratch, &["hi"])["sources"], serde_json::json!([]));

    scratch.run(&["config", "unset", "search.reader_folder"]);
    assert!(
        ask(&scratch, &["Which seat do I have to Lisbon?"])["text"].to_string().contains("14A"),
        "a field needs no model for answers"
    );
    assert!(
        ask(&scratch, &["How soon may I quit the tenancy?"])["note"].to_string().contains("nisse download --answers")
    );
}
