//! The reading model, against what `transformers` 5 makes of the same prompts in 32 bits.

use nisse_models::{Extract, READING_MODEL, Reader};

fn extract(lines: &[&str]) -> Extract {
    Extract { source: "Tenancy Agreement".to_owned(), lines: lines.iter().map(|line| (*line).to_owned()).collect() }
}

#[test]
fn it_points_at_the_answer_and_knows_when_there_is_none() {
    let reader = Reader::load(&READING_MODEL.download(drop).unwrap()).unwrap();
    let extracts = [
        extract(&["The rent is due on the first of each month.", "Rent\t€950.00", "Deposit\t€2,400.00"]),
        extract(&["Pets are welcome.", "The garden is shared."]),
        extract(&["Залог не возвращается"]),
        extract(&[]),
    ];
    let picks = reader.picks("How big is the deposit?", &extracts).unwrap();
    assert_eq!((picks[0].words.as_str(), &picks[0].lines[..]), ("€2,400.00", &[2][..]));
    assert!((picks[0].refusal + 3.56).abs() < 0.6 && (picks[1].refusal + 0.01).abs() < 0.1, "{picks:?}");
    for (pick, extract) in picks.iter().zip(&extracts) {
        assert!(extract.lines.join(" ").contains(&pick.words), "it writes nothing of its own: {pick:?}");
    }

    let sentences = ["Deposit: €2,400.00", "Pets are welcome."].map(str::to_owned);
    let verdicts = reader.verdicts("How big is the deposit?", &sentences).unwrap();
    assert!((verdicts[0] - 4.54).abs() < 0.6 && (verdicts[1] + 6.98).abs() < 0.6, "{verdicts:?}");
}
