//! The timeline, reports and projects as lines of plain text.

use nisse_store::{Assignment, LocalTime, ProjectRules};

use super::TimeReport;
use crate::figures::brief;
use crate::timeline::Block;

const BAR: usize = 24;
/// Sites that a report names. The rest are added up in one line.
const SITES: usize = 10;

/// A block of the timeline.
pub fn block_line(block: &Block) -> String {
    let length = brief(block.to.instant.duration_since(block.from.instant).as_secs_f64().round() as i64);
    let project = block.project.as_ref().map(|project| format!("[{project}] ")).unwrap_or_default();
    let place = block.app.clone().unwrap_or_else(|| format!("({})", block.doing));
    let titles =
        || block.titles.iter().take(2).map(|it| format!("{} ({})", it.title, brief(it.seconds))).collect::<Vec<_>>();
    let about = match &block.about {
        Some(about) => format!("{place}: {about}"),
        None if block.titles.is_empty() => place,
        None if block.project.is_some() => titles().join(", "),
        None => format!("{place}: {}", titles().join(", ")),
    };
    format!("{}–{}  {length:>10}  {project}{about}", block.from.clock(), block.to.clock())
}

/// A stretch that the owner gave to a project, with its number.
pub fn assignment_line(Assignment { id, from, to, project, added, note }: &Assignment) -> String {
    let (until, how) = (LocalTime { instant: *to, ..*from }.clock(), if *added { "added to" } else { "given to" });
    let (project, note) =
        (project.as_deref().unwrap_or("no project"), if note.is_empty() { String::new() } else { format!(": {note}") });
    format!("Stretch {id}, {} {}–{until}, is {how} {project}{note}", from.day(), from.clock())
}

/// A project as the arguments of `nisse project add`, safe to paste into a shell.
pub fn rules_as_options(name: &str, rules: &ProjectRules) -> String {
    let quoted = |text: &str| match text.chars().all(|letter| letter.is_alphanumeric() || "-_./:".contains(letter)) {
        true => text.to_owned(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    };
    let options = rules
        .lists()
        .into_iter()
        .flat_map(|(option, list)| list.iter().map(move |rule| format!("--{option} {}", quoted(rule))));
    [quoted(name)].into_iter().chain(options).collect::<Vec<_>>().join(" ")
}

impl TimeReport {
    /// Each way of adding it up, under its heading.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let mut section = |heading: &str, rows: Vec<(String, i64)>| {
            let longest = rows.iter().map(|(_, seconds)| *seconds).max().unwrap_or(1).max(1);
            lines.extend([String::new(), heading.to_owned()]);
            for (name, seconds) in rows {
                let (bar, share) = (
                    "█".repeat(seconds as usize * BAR / longest as usize),
                    seconds as f64 * 100.0 / self.seconds.max(1) as f64,
                );
                lines.push(format!("  {:>11}  {share:>3.0}%  {bar:<BAR$}  {name}", brief(seconds)));
            }
        };
        if self.projects.iter().any(|it| it.project.is_some()) {
            let rows =
                self.projects.iter().map(|it| (it.project.clone().unwrap_or("(no project)".to_owned()), it.seconds));
            section("By project", rows.collect());
        }
        let mut sites: Vec<_> =
            self.sites.iter().filter_map(|it| Some((it.site.clone()?, it.seconds))).take(SITES).collect();
        if !sites.is_empty() {
            let rest = self.seconds - sites.iter().map(|(_, seconds)| seconds).sum::<i64>();
            sites.extend((rest > 0).then(|| ("(the rest)".to_owned(), rest)));
            section("By site", sites);
        }
        if !self.apps.is_empty() {
            section("By app", self.apps.iter().map(|it| (it.app.clone(), it.seconds)).collect());
        }
        if self.days.len() > 1 {
            section(
                "By day",
                self.days.iter().map(|(day, seconds)| (day.strftime("%A %Y-%m-%d").to_string(), *seconds)).collect(),
            );
        }
        let gaps: Vec<String> = self.gaps.iter().map(|(gap, seconds)| format!("{gap} {}", brief(*seconds))).collect();
        if !gaps.is_empty() {
            lines.extend([String::new(), format!("Gaps: {}", gaps.join(", "))]);
        }
        lines
    }
}
