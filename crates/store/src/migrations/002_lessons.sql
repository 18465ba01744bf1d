-- Files whose category the owner has shown.
CREATE TABLE lessons (
    id INTEGER PRIMARY KEY,
    category TEXT NOT NULL,
    -- The filing that was corrected; null for a file in an adopted folder.
    filing INTEGER UNIQUE REFERENCES filings,
    path BLOB NOT NULL,
    -- What the file is like, as JSON; null until a worker has read it.
    likeness TEXT,
    -- Whether the embedded model was at hand for that.
    with_model INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX lessons_by_category ON lessons (category);
