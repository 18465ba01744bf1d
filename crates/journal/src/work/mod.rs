//! What the time went to: projects, reports and the standup.

mod commits;
mod lines;
mod projects;
mod report;
mod standup;
pub(crate) mod stays;
pub(crate) mod subjects;
mod suggestions;
pub(crate) mod topics;

pub use lines::{assignment_line, block_line, rules_as_options};
pub(crate) use projects::Matcher;
pub use projects::{add_project, assign, find_project};
pub use report::{AppTime, ProjectTime, SiteTime, TimeReport, TimesheetRow, TitleTime, report, timesheet};
pub(crate) use report::{titles, totals};
pub use standup::{Standup, standup};
pub use suggestions::{Suggestion, suggestions};
