//! Corrections, adopted folders, the owner's categories and rules, `why` and `eval`.

use std::collections::BTreeMap;
use std::fs;

use crate::support::{Scratch, files, sample, snapshot};

fn hosting_invoice(month: &str, number: u32) -> String {
    format!(
        "Cloudberry Hosting Ltd\nInvoice {number}\nInvoice date: 1 {month} 2026\nVirtual server, {month}\t24.00\n\
         Domain renewal and backups\t6.00\nVAT\t6.00\nAmount due\t36.00\nWe will collect payment by direct debit.\n"
    )
}

fn recipe(dish: &str, ingredients: &str) -> String {
    format!(
        "{dish}\nServes 4\nIngredients\n{ingredients}\nMethod\nHeat the oven, mix everything, season and cook for 30 minutes.\n"
    )
}

/// Files that have nothing to do with a hosting invoice; three of them are about money too.
fn download_unrelated(scratch: &Scratch) {
    let names = [
        "invoice.pdf",
        "rechnung.pdf",
        "transactions.csv",
        "paper.pdf",
        "ticket.pdf",
        "recipe.txt",
        "spam.eml",
        "article.html",
    ];
    names.iter().for_each(|name| drop(scratch.download(format!("download-{name}"), sample(name))));
}

fn categories(scratch: &Scratch) -> BTreeMap<String, String> {
    let category =
        |(name, report): (String, serde_json::Value)| (name, report["category"].as_str().unwrap().to_owned());
    scratch.tidy(&["--dry-run"]).into_iter().map(category).collect()
}

#[test]
fn one_correction_changes_the_verdict_for_a_similar_file_and_for_no_unrelated_one() {
    for (by_hand, with_model) in [(false, true), (true, true), (false, false)] {
        let scratch = Scratch::new();
        if !with_model {
            scratch.set("embedding.folder", "");
        }
        scratch.download("1.txt", hosting_invoice("March", 311));
        let filed = scratch.tidy(&[])["1.txt"]["to"].as_str().unwrap().to_owned();
        scratch.download("2.txt", hosting_invoice("April", 412));
        download_unrelated(&scratch);
        let mut expected = categories(&scratch);
        assert_eq!(expected.insert("2.txt".to_owned(), "work".to_owned()).unwrap(), "money");

        if by_hand {
            fs::create_dir_all(scratch.inbox.join("sorted/work/2026")).unwrap();
            fs::rename(&filed, scratch.inbox.join("sorted/work/2026/hosting.txt")).unwrap();
        } else {
            assert!(
                scratch
                    .run(&["correct", &filed, "Work"])
                    .ends_with("sorted/work/2026-03-01 Cloudberry Hosting invoice.txt\n")
            );
        }
        assert_eq!(categories(&scratch), expected, "by hand: {by_hand}, with the model: {with_model}");
        assert!(scratch.run(&["why", "Downloads/2.txt"]).contains("which you moved to work"));
        assert!(scratch.run(&["why", "1.txt"]).contains("You put it in work."));

        scratch.run(&["undo", "--all"]);
        assert!(scratch.inbox.join("1.txt").exists(), "undo follows a corrected file");
        scratch.run(&["learn", "--forget", "work"]);
        assert_eq!(categories(&scratch)["2.txt"], "money");
    }
}

#[test]
fn a_second_correction_replaces_the_first_and_a_mistyped_category_makes_no_folder() {
    let scratch = Scratch::new();
    scratch.download("1.txt", hosting_invoice("March", 311));
    scratch.tidy(&[]);
    let before = snapshot(&scratch.inbox);
    for wrong in ["wrok", "../up", "duplicates"] {
        assert!(scratch.refused(&["correct", "1.txt", wrong]).contains("there is no category"));
    }
    assert_eq!(snapshot(&scratch.inbox), before);
    scratch.run(&["correct", "1.txt", "work"]);
    fs::create_dir(scratch.inbox.join("sorted/Servers")).unwrap();
    scratch.run(&["correct", "1.txt", "Servers"]);
    scratch.download("2.txt", hosting_invoice("April", 412));
    scratch.tidy(&[]);
    assert_eq!(files(&scratch.inbox.join("sorted/Servers")).len(), 2);
}

#[test]
fn adopted_folders_take_files_like_theirs_and_no_others() {
    let scratch = Scratch::new();
    let own = [
        ("Kitchen/Baking/bread.txt", recipe("Rye bread", "500 g rye flour\n2 tsp salt\n1 cup starter")),
        ("Kitchen/soup.txt", recipe("Leek soup", "3 leeks\n2 potatoes\n1 tbsp butter")),
        ("Kitchen/pie.txt", recipe("Apple pie", "6 apples\n100 g sugar\npastry")),
        ("Bills/a.txt", hosting_invoice("March", 311)),
        ("Bills/b.txt", "Brook Water\nYour water bill\nMeter reading 2231\nTotal due 54.10\nPay by 3 May".to_owned()),
        (
            "Bills/c.txt",
            "Ring Mobile\nInvoice for your phone plan\nCalls and data 18.00\nVAT 3.60\nAmount due 21.60".to_owned(),
        ),
    ];
    for (name, text) in own {
        let path = scratch.path("Documents").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    fs::create_dir(scratch.path("Documents/Empty")).unwrap();
    let before = snapshot(&scratch.path("Documents"));
    assert_eq!(scratch.run(&["learn", "Documents"]).matches("3 examples").count(), 2);
    assert_eq!(snapshot(&scratch.path("Documents")), before);
    assert!(
        scratch.run(&["categories"]).lines().any(|line| line.starts_with("Kitchen") && line.ends_with("3 lessons"))
    );

    scratch.download("1.txt", "Tomato risotto\nYou need 300 g rice, 4 tomatoes, an onion and stock.\nFry the onion, stir in the rice and simmer.");
    scratch.download("2.pdf", sample("invoice.pdf"));
    for name in ["paper.pdf", "plan.md", "spam.eml", "birthday.ics", "script.txt"] {
        scratch.download(name, sample(name));
    }
    let reports = scratch.tidy(&[]);
    assert!(scratch.path("Documents/Kitchen/Tomato risotto.txt").exists(), "{}", reports["1.txt"]);
    assert!(scratch.path("Documents/Bills/2026-03-14 Fernhill Energy invoice.pdf").exists(), "{}", reports["2.pdf"]);
    assert_eq!(reports["2.pdf"]["source"], "learned");
    assert_eq!(files(&scratch.inbox.join("sorted")).len(), 5);
}

#[test]
fn a_described_category_takes_what_fits_and_rules_win_over_everything() {
    let scratch = Scratch::new();
    download_unrelated(&scratch);
    let mut expected = categories(&scratch);
    scratch.set("categories.travel.description", "train and flight tickets, boarding passes");
    scratch.set("categories.travel.folder", "~/Trips");
    expected.insert("download-ticket.pdf".to_owned(), "travel".to_owned());
    assert_eq!(categories(&scratch), expected);

    scratch.run(&["rules", "add", "house", "--text", "FERNHILL  energy"]);
    scratch.run(&["rules", "add", "junk", "--name", "*.html", "--text", "no such words"]);
    assert_eq!(scratch.run(&["rules", "add", "work", "--name", "*-TICKET.*"]).lines().count(), 3);
    for (name, category) in [("invoice.pdf", "house"), ("transactions.csv", "house"), ("ticket.pdf", "work")] {
        expected.insert(format!("download-{name}"), category.to_owned());
    }
    assert_eq!(categories(&scratch), expected);
    let why = scratch.json_lines(&["why", "Downloads/download-ticket.pdf"]).remove(0);
    assert_eq!(
        (&why["source"], &why["grounds"][0]),
        (&"rule".into(), &"It matches your rule: name *-TICKET.* → work.".into())
    );

    scratch.run(&["rules", "remove", "3"]);
    assert!(scratch.refused(&["rules", "remove", "3"]).contains("there is no rule 3"));
    assert!(scratch.refused(&["rules", "add", "../up", "--name", "*"]).contains("cannot be a category"));
    scratch.tidy(&[]);
    assert_eq!(files(&scratch.path("Trips")).len(), 1);
}

#[test]
fn why_names_the_words_that_decided() {
    let scratch = Scratch::new();
    scratch.download("1.pdf", sample("invoice.pdf"));
    scratch.download("2.part", "");
    assert!(scratch.run(&["why", "Downloads/1.pdf"]).contains("1.pdf would go to"));
    assert!(scratch.run(&["why", "Downloads/2.part"]).contains("left alone: a partial download"));
    scratch.tidy(&[]);
    let said = scratch.run(&["why", "1.pdf"]);
    assert!(said.contains("Category  money") && said.contains("invoice, from “Invoice”"), "{said}");
    scratch.download("3.md", sample("plan.md"));
    assert!(scratch.run(&["why", "Downloads/3.md"]).contains("words that point to work: “"));
    assert!(scratch.refused(&["why", "nothing.pdf"]).contains("no filed file"));
}

#[test]
fn eval_scores_each_classifier_and_moves_nothing() {
    let scratch = Scratch::new();
    for (name, content) in
        [("1.pdf", "invoice.pdf"), ("2.md", "plan.md"), ("3.pdf", "rechnung.pdf"), ("4.pdf", "paper.pdf")]
    {
        scratch.download(name, sample(content));
    }
    let table = "name\tcategories\tkeywords\n1.pdf\tmoney\tfernhill\n2.md\tcode,work\tzebra\n3.pdf\tjunk\tx|rechnung\n";
    fs::write(scratch.path("labels.tsv"), table).unwrap();
    fs::write(scratch.path("facts.tsv"), "name;kind;total;due\n1.pdf;invoice;87.890;-\n3.pdf;quote;?;?\n").unwrap();
    let before = snapshot(&scratch.inbox);
    let trials = scratch.json_lines(&["eval", "labels.tsv", "Downloads"]);
    assert!(trials.iter().map(|trial| &trial["classifier"]).eq(["keywords", "embedded"]));
    let measures = ["files", "right_category", "telling_name", "silent_misfiles", "doubtful"]
        .map(|name| trials[1][name].as_u64().unwrap());
    assert_eq!((measures, &trials[1]["confusion"]["junk"]["money"]), ([3, 2, 2, 1, 0], &1.into()));
    let score =
        |fact: &str| ["stated", "right", "wrong"].map(|count| trials[1]["facts"][fact][count].as_u64().unwrap());
    assert_eq!(["kind", "total", "due"].map(score), [[2, 1, 1], [1, 1, 0], [0, 0, 1]]);
    assert!(scratch.run(&["eval", "labels.tsv", "Downloads"]).contains("3.pdf is junk; keywords: money"));
    assert_eq!(snapshot(&scratch.inbox), before);
    fs::remove_file(scratch.inbox.join("2.md")).unwrap();
    assert!(scratch.refused(&["eval", "labels.tsv", "Downloads"]).contains("such as \"2.md\""));
}

#[test]
fn an_edited_file_and_one_that_lost_its_companion_can_be_corrected_and_undone() {
    let scratch = Scratch::new();
    scratch.download("1.txt", hosting_invoice("March", 311));
    scratch.download("film.mkv.sig", "signature");
    scratch.download("film.mkv", "film");
    let reports = scratch.tidy(&[]);
    let place = |name: &str| std::path::PathBuf::from(reports[name]["to"].as_str().unwrap());
    fs::remove_file(place("film.mkv.sig")).unwrap();
    assert!(scratch.run(&["correct", "film.mkv", "work"]).ends_with("sorted/work/film.mkv\n"));

    fs::remove_file(place("1.txt")).unwrap();
    fs::write(scratch.inbox.join("sorted/work").join(place("1.txt").file_name().unwrap()), "signed").unwrap();
    assert!(scratch.run(&["why", "1.txt"]).contains("You put it in work."));
    scratch.run(&["undo", "1.txt"]);
    assert_eq!(fs::read_to_string(scratch.inbox.join("1.txt")).unwrap(), "signed");
}

#[test]
fn the_owners_namesake_of_a_deleted_file_is_not_undone() {
    let scratch = Scratch::new();
    for folder in ["Taxes", "Downloads/sorted/mine"] {
        fs::create_dir_all(scratch.path(folder)).unwrap();
        fs::write(scratch.path(folder).join("old.txt"), "The owner's own words.").unwrap();
    }
    scratch.set("categories.taxes.folder", scratch.path("Taxes").to_str().unwrap());
    scratch.download("1.txt", hosting_invoice("March", 311));
    scratch.download("2.md", sample("plan.md"));
    let reports = scratch.tidy(&[]);
    let place = |name: &str| std::path::PathBuf::from(reports[name]["to"].as_str().unwrap());
    let new_in_theirs = scratch.path("Taxes").join(place("1.txt").file_name().unwrap());
    let old_in_ours = scratch.inbox.join("sorted/mine").join(place("2.md").file_name().unwrap());
    fs::rename(old_in_ours.with_file_name("old.txt"), &old_in_ours).unwrap();
    let namesakes = [new_in_theirs, old_in_ours];
    namesakes.iter().for_each(|file| fs::write(file, "Saved today.").unwrap());
    ["1.txt", "2.md"].iter().for_each(|name| fs::remove_file(place(name)).unwrap());

    scratch.output(&["undo", "--all"]);
    assert_eq!(namesakes.map(|file| file.exists()), [true; 2]);
    assert!(!scratch.inbox.join("1.txt").exists() && !scratch.inbox.join("2.md").exists());
}

#[test]
fn a_missing_file_claims_neither_a_newcomer_at_its_place_nor_another_filings_file() {
    let scratch = Scratch::new();
    let file = |name: &str, content: &str, category: &str| {
        scratch.download(name, content);
        scratch.tidy(&[]);
        scratch.run(&["correct", name, category]);
        scratch.inbox.join("sorted").join(category).join(name)
    };
    let (deleted, edited) = (file("film.mkv", "one film", "money"), file("film.mkv", "another film", "work"));
    fs::write(&edited, "another film, cut").unwrap();
    fs::remove_file(&deleted).unwrap();
    assert!(scratch.run(&["why", edited.to_str().unwrap()]).contains("work"));
    let states = || scratch.json_lines(&["log"]).iter().map(|line| line["state"].clone()).collect::<Vec<_>>();
    assert_eq!(states(), ["missing", "filed"]);

    fs::write(&deleted, "the owner's own").unwrap();
    for command in [&["undo", deleted.to_str().unwrap()][..], &["correct", deleted.to_str().unwrap(), "code"]] {
        assert!(!scratch.output(command).status.success(), "{command:?}");
        assert_eq!(fs::read_to_string(&deleted).unwrap(), "the owner's own");
    }
    fs::write(&deleted, "one film").unwrap();
    scratch.run(&["undo", deleted.to_str().unwrap()]);
    assert_eq!(fs::read_to_string(scratch.inbox.join("film.mkv")).unwrap(), "one film");
}

#[test]
fn learning_passes_over_the_inbox_and_one_stray_file_claims_no_type() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("Taxes")).unwrap();
    fs::write(scratch.path("Taxes/tool.exe"), [0, 1, 2, 200]).unwrap();
    scratch.download("other.exe", [0, 3, 4, 201]);
    let said = scratch.run(&["learn", "."]);
    assert!(said.contains("Taxes: 1 example") && !said.contains("Downloads"), "{said}");
    assert_eq!(categories(&scratch)["other.exe"], "code");
}
