-- Times are milliseconds since 1970, file times nanoseconds. Paths are bytes.

-- One `tidy`, or one absence of the owner.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    started_at INTEGER NOT NULL
) STRICT;

CREATE TABLE filings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL REFERENCES runs,
    -- Files that moved together share the id of the first.
    bundle INTEGER NOT NULL,
    at INTEGER NOT NULL,
    state TEXT NOT NULL,
    undone_at INTEGER,
    outcome TEXT NOT NULL,
    reason TEXT,
    origin BLOB NOT NULL,
    -- Its permissions there.
    mode INTEGER NOT NULL,
    -- The folder that held the category folders.
    target BLOB NOT NULL,
    -- Where the file is, and how it looked when it arrived there.
    place BLOB NOT NULL,
    inode INTEGER NOT NULL,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    digest BLOB NOT NULL,
    category TEXT NOT NULL,
    title TEXT NOT NULL,
    summary TEXT NOT NULL,
    confidence REAL NOT NULL,
    needs_look INTEGER NOT NULL,
    source TEXT NOT NULL,
    -- A JSON list of sentences.
    grounds TEXT NOT NULL,
    read_ms INTEGER NOT NULL
) STRICT;
CREATE INDEX filings_by_time ON filings (at);
CREATE INDEX filings_by_bundle ON filings (bundle);
CREATE INDEX filings_by_run ON filings (run);
CREATE INDEX filings_by_place ON filings (place);
CREATE INDEX filings_by_digest ON filings (digest) WHERE state = 'filed' AND outcome = 'filed';

-- A move that is written down and not yet settled.
CREATE TABLE intents (
    filing INTEGER PRIMARY KEY REFERENCES filings ON DELETE CASCADE,
    purpose TEXT NOT NULL,
    from_path BLOB NOT NULL,
    to_path BLOB NOT NULL,
    -- A verified copy beside to_path, when the move crosses filesystems.
    staged BLOB,
    inode INTEGER NOT NULL,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL
) STRICT;

-- Temporary copies and folders that nisse made, and so may remove.
CREATE TABLE staged_copies (path BLOB PRIMARY KEY) STRICT;
CREATE TABLE made_folders (path BLOB PRIMARY KEY) STRICT;

-- Where the disks that files have gone to are mounted.
CREATE TABLE mount_points (path BLOB PRIMARY KEY) STRICT;

-- Files in an inbox that are left alone: undone, or failing.
CREATE TABLE holds (
    path BLOB PRIMARY KEY,
    inode INTEGER NOT NULL,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    -- Null for an undone file.
    problem TEXT,
    -- An undone file has left this path, and is known by its stamp alone.
    away INTEGER NOT NULL DEFAULT 0,
    attempts INTEGER NOT NULL,
    changed INTEGER NOT NULL
) STRICT;

CREATE TABLE yields (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    reason TEXT NOT NULL
) STRICT;
CREATE INDEX yields_by_time ON yields (at);

CREATE TABLE notes (name TEXT PRIMARY KEY, value INTEGER NOT NULL) STRICT;
