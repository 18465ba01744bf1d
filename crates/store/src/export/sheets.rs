//! What becomes of each column in an export. Sheets and fields are public names: add to them, and rename none.

use super::Form::{FileTime, Flag, Hex, Json, Path, Plain, Time};
use super::Sheet;

/// Tables and columns that are made from what is exported, or from the owner's files.
pub(super) const DERIVED: &[&str] = &[
    "entry_words",
    "entry_meanings",
    "filing_words",
    "sights",
    "vector_model",
    "entries.id",
    "entries.origin",
    "entries.at",
    "entries.app",
    "entries.app_key",
    "entry_texts.id",
    "lessons.likeness",
    "lessons.with_model",
];

/// Tables and columns that only tell nisse where its work stands, or how to know a file again.
pub(super) const INTERNAL: &[&str] = &[
    "notes",
    "staged_copies",
    "made_folders",
    "mount_points",
    "unreadable",
    "unsaved",
    "filings.inode",
    "intents.staged",
    "intents.inode",
    "intents.size",
    "intents.modified",
    "holds.inode",
    "holds.size",
    "holds.modified",
    "holds.away",
    "holds.changed",
    "documents.size",
    "documents.modified",
    "documents.outdated",
    "entries.wants_meaning",
    "moments.wants_herald",
    "digests.wants_prose",
    "jobs.notified",
    "remark_memory.id",
];

/// The sheets that come before those of the sources.
pub(super) const BEFORE_SOURCES: &[Sheet] = &[
    Sheet {
        name: "runs",
        about: "A `tidy`, or an absence in which files were filed",
        rows: "runs ORDER BY id",
        fields: &[("id", "runs.id", Plain), ("kind", "runs.kind", Plain), ("started_at", "runs.started_at", Time)],
    },
    Sheet {
        name: "filings",
        about: "A file that was filed",
        rows: "filings ORDER BY id",
        fields: &[
            ("id", "filings.id", Plain),
            ("run", "filings.run", Plain),
            ("bundle", "filings.bundle", Plain),
            ("at", "filings.at", Time),
            ("state", "filings.state", Plain),
            ("undone_at", "filings.undone_at", Time),
            ("outcome", "filings.outcome", Plain),
            ("reason", "filings.reason", Plain),
            ("from", "filings.origin", Path),
            ("to", "filings.place", Path),
            ("into", "filings.target", Path),
            ("mode", "filings.mode", Plain),
            ("bytes", "filings.size", Plain),
            ("modified_at", "filings.modified", FileTime),
            ("hash", "filings.digest", Hex),
            ("category", "filings.category", Plain),
            ("title", "filings.title", Plain),
            ("summary", "filings.summary", Plain),
            ("confidence", "filings.confidence", Plain),
            ("needs_look", "filings.needs_look", Flag),
            ("source", "filings.source", Plain),
            ("grounds", "filings.grounds", Json),
            ("facts", "filings.facts", Json),
            ("read_ms", "filings.read_ms", Plain),
        ],
    },
    Sheet {
        name: "moves",
        about: "A move that was under way",
        rows: "intents ORDER BY filing",
        fields: &[
            ("filing", "intents.filing", Plain),
            ("purpose", "intents.purpose", Plain),
            ("from", "intents.from_path", Path),
            ("to", "intents.to_path", Path),
        ],
    },
    Sheet {
        name: "holds",
        about: "A file that is left alone, as it was undone or keeps failing",
        rows: "holds ORDER BY path",
        fields: &[
            ("path", "holds.path", Path),
            ("problem", "holds.problem", Plain),
            ("attempts", "holds.attempts", Plain),
        ],
    },
    Sheet {
        name: "lessons",
        about: "A file whose category you showed",
        rows: "lessons ORDER BY id",
        fields: &[
            ("id", "lessons.id", Plain),
            ("category", "lessons.category", Plain),
            ("filing", "lessons.filing", Plain),
            ("path", "lessons.path", Path),
        ],
    },
    Sheet {
        name: "yields",
        about: "A time that work stopped for you",
        rows: "yields ORDER BY id",
        fields: &[("id", "yields.id", Plain), ("at", "yields.at", Time), ("reason", "yields.reason", Plain)],
    },
];

/// Those that follow them.
pub(super) const AFTER_SOURCES: &[Sheet] = &[
    Sheet {
        name: "remarks",
        about: "What the remark rules remember",
        rows: "remark_memory",
        fields: &[("memory", "remark_memory.memory", Json)],
    },
    Sheet {
        name: "uploads",
        about: "Something that was sent off this machine",
        rows: "uploads ORDER BY id",
        fields: &[
            ("id", "uploads.id", Plain),
            ("at", "uploads.at", Time),
            ("receiver", "uploads.receiver", Plain),
            ("what", "uploads.parcel", Plain),
            ("since", "uploads.since", Time),
            ("until", "uploads.until", Time),
            ("hash", "uploads.file", Hex),
            ("bytes", "uploads.bytes", Plain),
        ],
    },
    Sheet {
        name: "jobs",
        about: "How a periodic job stands",
        rows: "jobs ORDER BY name",
        fields: &[
            ("name", "jobs.name", Plain),
            ("failures", "jobs.failures", Plain),
            ("out_of_service", "jobs.out_of_service", Flag),
        ],
    },
    Sheet {
        name: "job_runs",
        about: "A run of a job",
        rows: "job_runs ORDER BY id",
        fields: &[
            ("id", "job_runs.id", Plain),
            ("name", "job_runs.name", Plain),
            ("at", "job_runs.at", Time),
            ("milliseconds", "job_runs.milliseconds", Plain),
            ("failed", "job_runs.failed", Flag),
            ("outcome", "job_runs.outcome", Plain),
        ],
    },
    Sheet {
        name: "model_use",
        about: "What a kind of model has done in all",
        rows: "model_use ORDER BY kind",
        fields: &[
            ("kind", "model_use.kind", Plain),
            ("milliseconds", "model_use.milliseconds", Plain),
            ("tokens", "model_use.tokens", Plain),
        ],
    },
];
