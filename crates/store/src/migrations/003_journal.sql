-- A row of the journal keeps the local day and the offset from UTC, in seconds, that held when it was written.

-- What was in front of the owner, or why nothing was. No span crosses midnight.
CREATE TABLE spans (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    day TEXT NOT NULL,
    at INTEGER NOT NULL,
    utc_offset INTEGER NOT NULL,
    ended INTEGER NOT NULL,
    -- It had not ended when it was last written.
    ongoing INTEGER NOT NULL,
    doing TEXT NOT NULL,
    app TEXT NOT NULL,
    app_id TEXT NOT NULL,
    title TEXT NOT NULL
) STRICT;
CREATE INDEX spans_by_day ON spans (day);

CREATE TABLE moments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    day TEXT NOT NULL,
    at INTEGER NOT NULL,
    utc_offset INTEGER NOT NULL,
    doing TEXT NOT NULL,
    app TEXT NOT NULL,
    app_id TEXT NOT NULL,
    title TEXT NOT NULL,
    -- The other open apps, as JSON.
    others TEXT NOT NULL,
    sight TEXT NOT NULL,
    -- A vision model's description, or why there is none.
    prose TEXT,
    note TEXT,
    herald TEXT,
    -- A chat model has yet to be asked for a better herald line.
    wants_herald INTEGER NOT NULL
) STRICT;
CREATE INDEX moments_by_day ON moments (day);
CREATE INDEX moments_wanting_herald ON moments (id) WHERE wants_herald;

CREATE TABLE digests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    day TEXT NOT NULL,
    at INTEGER NOT NULL,
    utc_offset INTEGER NOT NULL,
    -- It draws on what happened from this time until its own.
    since INTEGER NOT NULL,
    text TEXT NOT NULL,
    wants_prose INTEGER NOT NULL
) STRICT;
CREATE INDEX digests_by_day ON digests (day);

CREATE TABLE missions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    text TEXT NOT NULL,
    priority INTEGER NOT NULL,
    done_at INTEGER
) STRICT;

-- The search index. A document's id is minus its filing's, so that a range of ids selects documents or the journal.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    origin TEXT NOT NULL,
    moment INTEGER UNIQUE REFERENCES moments ON DELETE CASCADE,
    span INTEGER UNIQUE REFERENCES spans ON DELETE CASCADE,
    at INTEGER NOT NULL,
    app TEXT NOT NULL,
    -- The app's name and id in lower case.
    app_key TEXT NOT NULL,
    title TEXT NOT NULL,
    wants_meaning INTEGER NOT NULL
) STRICT;
CREATE INDEX entries_wanting_meaning ON entries (at) WHERE wants_meaning;
CREATE TABLE entry_texts (id INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE, text TEXT NOT NULL) STRICT;
-- The embedded model's vectors for a few passages, one after another, in 8 bits.
CREATE TABLE entry_meanings (id INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE, vectors BLOB NOT NULL) STRICT;
-- It is given words that are already folded and set apart.
CREATE VIRTUAL TABLE entry_words USING fts5 (head, body, content = '', contentless_delete = 1, tokenize = 'porter ascii');

CREATE TRIGGER entry_leaves AFTER DELETE ON entries BEGIN
    DELETE FROM entry_words WHERE rowid = old.id;
END;

-- How far each filed file has been indexed, and how it looked then.
CREATE TABLE documents (
    filing INTEGER PRIMARY KEY REFERENCES filings ON DELETE CASCADE,
    standing TEXT NOT NULL,
    size INTEGER NOT NULL DEFAULT 0,
    modified INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX documents_unread ON documents (filing) WHERE standing = 'unread';
INSERT INTO documents (filing, standing) SELECT id, 'unread' FROM filings WHERE state = 'filed' AND outcome = 'filed';

CREATE TRIGGER document_arrives AFTER UPDATE OF state, outcome ON filings
WHEN new.state = 'filed' AND new.outcome = 'filed' BEGIN
    INSERT INTO documents (filing, standing) VALUES (new.id, 'unread')
        ON CONFLICT DO UPDATE SET standing = 'unread' WHERE standing = 'absent';
END;
CREATE TRIGGER document_leaves AFTER UPDATE OF state ON filings WHEN new.state != 'filed' BEGIN
    UPDATE documents SET standing = 'absent' WHERE filing = new.id AND standing != 'forgotten';
END;
CREATE TRIGGER document_is_unlisted AFTER UPDATE OF standing ON documents
WHEN new.standing IN ('absent', 'forgotten') BEGIN
    DELETE FROM entries WHERE id = -new.filing;
END;
CREATE TRIGGER document_is_removed AFTER DELETE ON documents BEGIN
    DELETE FROM entries WHERE id = -old.filing;
END;

-- What has been sent off this machine: a part of the journal, from one time to another, or a file's opening.
CREATE TABLE uploads (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    receiver TEXT NOT NULL,
    parcel TEXT NOT NULL,
    since INTEGER NOT NULL,
    until INTEGER NOT NULL,
    -- The digest of the file.
    file BLOB,
    bytes INTEGER NOT NULL
) STRICT;

CREATE TABLE jobs (
    name TEXT PRIMARY KEY,
    failures INTEGER NOT NULL DEFAULT 0,
    -- The owner has been told of the present run of failures.
    notified INTEGER NOT NULL DEFAULT 0,
    out_of_service INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE job_runs (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    at INTEGER NOT NULL,
    milliseconds INTEGER NOT NULL,
    failed INTEGER NOT NULL,
    outcome TEXT NOT NULL
) STRICT;
CREATE INDEX job_runs_by_name ON job_runs (name);
