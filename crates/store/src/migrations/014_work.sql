-- The address of the window's page, and the folder that it worked in. Empty where there is none.
ALTER TABLE spans ADD COLUMN url TEXT NOT NULL DEFAULT '';
ALTER TABLE spans ADD COLUMN folder TEXT NOT NULL DEFAULT '';
ALTER TABLE moments ADD COLUMN url TEXT NOT NULL DEFAULT '';
ALTER TABLE moments ADD COLUMN folder TEXT NOT NULL DEFAULT '';

-- What a program told of its window between two times. The title and the words are its entry in the index.
CREATE TABLE window_texts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    day TEXT NOT NULL,
    at INTEGER NOT NULL,
    utc_offset INTEGER NOT NULL,
    ended INTEGER NOT NULL,
    app_id TEXT NOT NULL,
    url TEXT NOT NULL
) STRICT;
CREATE INDEX window_texts_by_day ON window_texts (day);
ALTER TABLE entries ADD COLUMN window_text INTEGER REFERENCES window_texts ON DELETE CASCADE;
CREATE UNIQUE INDEX entries_by_window_text ON entries (window_text) WHERE window_text IS NOT NULL;

-- What one of ActivityWatch's watchers has reported. Its app_id is the watcher's name. None crosses midnight.
CREATE TABLE heartbeats (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    day TEXT NOT NULL,
    at INTEGER NOT NULL,
    utc_offset INTEGER NOT NULL,
    ended INTEGER NOT NULL,
    app TEXT NOT NULL,
    app_id TEXT NOT NULL,
    title TEXT NOT NULL,
    url TEXT NOT NULL,
    folder TEXT NOT NULL
) STRICT;
CREATE INDEX heartbeats_by_day ON heartbeats (day);

CREATE TABLE projects (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL UNIQUE,
    name TEXT NOT NULL,
    -- As JSON.
    rules TEXT NOT NULL
) STRICT;

-- The owner's word on which project a stretch belongs to. A later one wins. None crosses midnight.
CREATE TABLE assignments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    day TEXT NOT NULL,
    at INTEGER NOT NULL,
    utc_offset INTEGER NOT NULL,
    ended INTEGER NOT NULL,
    -- Its name, which outlives the project's rules. Null is no project.
    project TEXT,
    -- The time away from the machine counts too.
    added INTEGER NOT NULL,
    note TEXT NOT NULL
) STRICT;
CREATE INDEX assignments_by_day ON assignments (day);

-- Whoever has had the journal or capture on so far was told that Chrome is left out.
INSERT OR REPLACE INTO notes SELECT 'browsers_unasked', 0
WHERE EXISTS (SELECT 1 FROM spans) OR EXISTS (SELECT 1 FROM moments) OR EXISTS (SELECT 1 FROM segments)
    OR EXISTS (SELECT 1 FROM job_runs);
