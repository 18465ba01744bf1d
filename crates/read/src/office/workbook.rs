//! xlsx and xls.
//!
//! calamine loads every shared string of an xlsx before it gives the first cell, which for a million rows takes seconds
//! and has no bound. So xlsx is streamed here: first the opening cells, then only the strings that they use.

use std::collections::HashMap;

use calamine::{Data, ExcelDateTime, ExcelDateTimeType, Reader, Xls, XlsError};

use super::sheet::{self, Sheet};
use crate::draft::Draft;
use crate::input::Input;
use crate::package::Package;
use crate::xml::Node;
use crate::{Kind, Trouble, limits};

enum Item {
    Text(String),
    Shared(usize),
    RowEnd,
    SheetEnd,
}

pub fn read(package: &mut Package<'_>, main: &str, draft: &mut Draft) -> Result<(), Trouble> {
    draft.facts.kind = Kind::Spreadsheet;
    // xlsb has the same container, with binary parts.
    if main.ends_with(".bin") {
        return Ok(());
    }
    let (mut sheets, mut from_1904) = (Vec::new(), false);
    package.walk(main, &mut |node| {
        match node {
            Node::Open("workbookPr", with) => {
                from_1904 |= matches!(with.get("date1904").as_deref(), Some("1" | "true"))
            }
            Node::Open("sheet", with) if with.get("state").is_none_or(|s| s == "visible") => {
                sheets.extend(with.relation())
            }
            _ => {}
        }
        sheets.len() < draft.reach.parts && !matches!(node, Node::Close("sheets"))
    })?;
    let relations = package.relations(main);
    let part = |role: &str| relations.iter().find(|relation| relation.role == role).map(|r| r.target.as_str());
    let dated = part("styles").map(|part| date_styles(package, part)).unwrap_or_default();

    // Even cells of one letter fill the text by then.
    let most = draft.reach.chars / 2;
    let (mut items, mut outcome) = (Vec::new(), Ok(()));
    for sheet in sheets.iter().filter_map(|id| relations.iter().find(|relation| relation.id == *id)) {
        if items.len() < most && outcome.is_ok() {
            outcome = cells(package, &sheet.target, &dated, from_1904, most, &mut items);
            items.extend([Item::RowEnd, Item::SheetEnd]);
        }
    }
    let wanted = items.iter().filter_map(|item| if let Item::Shared(at) = item { Some(*at) } else { None });
    let mut shared: HashMap<usize, String> = wanted.map(|at| (at, String::new())).collect();
    if let Some(part) = part("sharedStrings") {
        outcome = outcome.and(fill_shared(package, part, &mut shared));
    }
    let mut sheet = Sheet::default();
    for item in &items {
        match item {
            Item::Text(text) => sheet.cell(text, draft),
            Item::Shared(at) => sheet.cell(shared.get(at).map_or("", String::as_str), draft),
            Item::RowEnd => sheet.end_row(draft),
            Item::SheetEnd => sheet = Sheet::default(),
        }
    }
    // Formatted empty rows, or a string far down the table, can reach the limit after the opening has been read.
    match outcome {
        Err(Trouble::TooLarge(_)) if !draft.is_empty() => Ok(()),
        outcome => outcome,
    }
}

fn cells(
    package: &mut Package<'_>,
    part: &str,
    dated: &[bool],
    from_1904: bool,
    most: usize,
    items: &mut Vec<Item>,
) -> Result<(), Trouble> {
    let (mut kind, mut is_date, mut value, mut in_value) = (None, false, String::new(), false);
    package.walk(part, &mut |node| {
        match node {
            Node::Open("c", with) => {
                kind = with.get("t");
                is_date = with.parse::<usize>("s").and_then(|style| dated.get(style)) == Some(&true);
            }
            Node::Open("v" | "t", _) => in_value = true,
            Node::Close("v" | "t") => in_value = false,
            Node::Text(text) if in_value => value.push_str(text),
            Node::Close("c") if !value.is_empty() => {
                let value = std::mem::take(&mut value);
                items.extend(match (kind.as_deref(), value.parse::<f64>()) {
                    (Some("s"), _) => value.trim().parse().ok().map(Item::Shared),
                    (Some("b"), _) => Some(Item::Text((value == "1").to_string())),
                    (Some("e"), _) => None,
                    (None | Some("n"), Ok(days)) if is_date => Some(Item::Text(sheet::moment(ExcelDateTime::new(
                        days,
                        ExcelDateTimeType::DateTime,
                        from_1904,
                    )))),
                    (None | Some("n"), Ok(number)) => Some(Item::Text(sheet::number(number))),
                    _ => Some(Item::Text(value)),
                });
            }
            Node::Close("row") if !matches!(items.last(), Some(Item::RowEnd)) => items.push(Item::RowEnd),
            _ => {}
        }
        items.len() < most
    })
}

fn fill_shared(package: &mut Package<'_>, part: &str, wanted: &mut HashMap<usize, String>) -> Result<(), Trouble> {
    let Some(&last) = wanted.keys().max() else { return Ok(()) };
    let (mut at, mut in_text, mut phonetic) = (0, false, false);
    package.walk(part, &mut |node| {
        match node {
            Node::Open("rPh", _) => phonetic = true,
            Node::Close("rPh") => phonetic = false,
            Node::Open("t", _) => in_text = !phonetic,
            Node::Close("t") => in_text = false,
            Node::Text(text) if in_text => wanted.get_mut(&at).into_iter().for_each(|string| {
                string.extend(text.replace("_x000D_", " ").chars().take(limits::TEXT_CHARS));
            }),
            Node::Close("si") => at += 1,
            _ => {}
        }
        at <= last
    })
}

/// For each cell style, whether it shows a number as a date or a time.
fn date_styles(package: &mut Package<'_>, part: &str) -> Vec<bool> {
    let (mut custom, mut dated, mut in_cells) = (HashMap::new(), Vec::new(), false);
    package.skim(part, &mut |node| match node {
        Node::Open("numFmt", with) => {
            custom.extend(with.parse::<u32>("numFmtId").zip(with.get("formatCode").as_deref().map(shows_date)));
        }
        Node::Open("cellXfs", _) => in_cells = true,
        Node::Close("cellXfs") => in_cells = false,
        Node::Open("xf", with) if in_cells => {
            let id = with.parse("numFmtId").unwrap_or(0);
            dated.push(custom.get(&id).copied().unwrap_or(matches!(id, 14..=22 | 27..=36 | 45 | 47 | 50..=58)));
        }
        _ => {}
    });
    dated
}

fn shows_date(format: &str) -> bool {
    let mut chars = format.chars();
    while let Some(c) = chars.next() {
        match c.to_ascii_lowercase() {
            '"' => drop(chars.find(|&c| c == '"')),
            '[' => drop(chars.find(|&c| c == ']')),
            '\\' | '_' | '*' => drop(chars.next()),
            'd' | 'y' | 'h' => return true,
            _ => {}
        }
    }
    false
}

pub fn read_xls(input: &Input, draft: &mut Draft) -> Result<(), Trouble> {
    draft.facts.kind = Kind::Spreadsheet;
    if input.len > limits::XLS_BYTES {
        return Err(Trouble::over("the xls workbook", limits::XLS_BYTES));
    }
    let trouble =
        |error| if matches!(error, XlsError::Password) { Trouble::Encrypted } else { Trouble::damaged(error) };
    let mut workbook = Xls::new(input.reader()?).map_err(trouble)?;
    for name in workbook.sheet_names().iter().take(draft.reach.parts) {
        let mut sheet = Sheet::default();
        for row in workbook.worksheet_range(name).map_err(trouble)?.rows() {
            if draft.is_full() {
                return Ok(());
            }
            for cell in row {
                match cell {
                    Data::Empty | Data::Error(_) => {}
                    Data::Float(number) => sheet.cell(&sheet::number(*number), draft),
                    Data::DateTime(moment) => sheet.cell(&sheet::moment(*moment), draft),
                    other => sheet.cell(&other.to_string(), draft),
                }
            }
            sheet.end_row(draft);
        }
    }
    Ok(())
}
