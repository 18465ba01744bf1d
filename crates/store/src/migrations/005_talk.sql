-- The bridge's queue, and the last commands that left it.
CREATE TABLE commands (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    text TEXT,
    animation TEXT,
    -- It draws on the journal or the documents.
    private INTEGER NOT NULL,
    remark INTEGER NOT NULL,
    state TEXT NOT NULL,
    queued_at INTEGER NOT NULL,
    expires_at INTEGER,
    applied_at INTEGER
) STRICT;

CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation TEXT NOT NULL,
    at INTEGER NOT NULL,
    speaker TEXT NOT NULL,
    text TEXT NOT NULL,
    -- What an answer drew on, as JSON.
    sources TEXT NOT NULL,
    note TEXT
) STRICT;
CREATE INDEX messages_by_conversation ON messages (conversation);

-- What the remark rules remember, as JSON, in one row.
CREATE TABLE remark_memory (id INTEGER PRIMARY KEY CHECK (id = 1), memory TEXT NOT NULL) STRICT;
