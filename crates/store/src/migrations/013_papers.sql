-- Whether the owner chose the file's folder, and its name. Null where an earlier release did not note that.
ALTER TABLE filings ADD COLUMN owners_place INTEGER;
ALTER TABLE filings ADD COLUMN owners_name INTEGER;
-- The owner's word on whether it is paid, if they have given it.
ALTER TABLE filings ADD COLUMN paid INTEGER;
ALTER TABLE filings ADD COLUMN reminded INTEGER NOT NULL DEFAULT 0;
-- What the owner has said of a file holds when it is undone and filed again.
CREATE INDEX filings_undone_by_digest ON filings (digest) WHERE state = 'undone';
-- A file in one of the owner's folders that is new or has changed, and waits to be understood.
ALTER TABLE filings ADD COLUMN stale INTEGER NOT NULL DEFAULT 0;
CREATE INDEX filings_stale ON filings (at) WHERE stale;

-- A file in such a folder is 'found' there, or was filed and then 'put_away' there by the owner.
DROP TRIGGER document_arrives;
CREATE TRIGGER document_arrives AFTER UPDATE OF state, outcome ON filings
WHEN new.state IN ('filed', 'put_away') AND new.outcome = 'filed' BEGIN
    INSERT INTO documents (filing, standing) VALUES (new.id, 'unread')
        ON CONFLICT DO UPDATE SET standing = 'unread' WHERE standing = 'absent';
END;
DROP TRIGGER document_leaves;
CREATE TRIGGER document_leaves AFTER UPDATE OF state ON filings WHEN new.state NOT IN ('filed', 'put_away', 'found') BEGIN
    UPDATE documents SET standing = 'absent' WHERE filing = new.id AND standing != 'forgotten';
END;

-- A new line's words are added by whoever completes it, as a trigger would write the index once for each line.
DROP TRIGGER filing_is_worded;
CREATE TRIGGER filing_is_worded AFTER UPDATE OF place, category, title, summary ON filings
WHEN old.state != 'moving' AND (old.place, old.category, old.title, old.summary) != (new.place, new.category, new.title, new.summary)
BEGIN
    DELETE FROM filing_words WHERE rowid = new.id;
    INSERT INTO filing_words (rowid, text) SELECT id, text FROM filing_texts WHERE id = new.id;
END;

-- Each file that is in place, with its facts as columns. The triggers below make it from the ledger.
CREATE TABLE papers (
    filing INTEGER PRIMARY KEY,
    -- Its own date, or else the day on which it came.
    day TEXT NOT NULL,
    date TEXT,
    kind TEXT,
    party TEXT,
    cents INTEGER,
    currency TEXT,
    outgoing INTEGER NOT NULL,
    -- Its due date, if the owner has yet to pay it.
    owed_by TEXT,
    duplicate INTEGER NOT NULL,
    digest BLOB,
    -- Equal for two downloads of one paper, whose bytes may differ.
    sameness TEXT,
    -- With its last slash.
    folder TEXT NOT NULL,
    -- Another has, or once had, its digest or its sameness. The rest need not be compared.
    twinned INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX papers_by_day ON papers (day);
CREATE INDEX papers_by_date ON papers (date) WHERE date IS NOT NULL;
CREATE INDEX papers_by_kind ON papers (kind) WHERE kind IS NOT NULL;
CREATE INDEX papers_by_party ON papers (party) WHERE party IS NOT NULL;
CREATE INDEX papers_owed ON papers (owed_by) WHERE owed_by IS NOT NULL;
CREATE INDEX papers_by_digest ON papers (digest, duplicate) WHERE digest IS NOT NULL;
CREATE INDEX papers_by_sameness ON papers (sameness, duplicate) WHERE sameness IS NOT NULL;
CREATE INDEX papers_by_folder ON papers (folder);

-- Where there are several others already, they are all marked.
CREATE TRIGGER paper_has_twin AFTER INSERT ON papers BEGIN
    UPDATE papers SET twinned = 1 WHERE filing IN (
        SELECT iif(own, new.filing, twin) FROM (SELECT true AS own UNION ALL SELECT false), (
            SELECT (SELECT filing FROM papers WHERE digest = new.digest AND filing != new.filing) AS twin
            UNION ALL SELECT (SELECT filing FROM papers WHERE sameness = new.sameness AND filing != new.filing)
        ) WHERE twin IS NOT NULL
    );
END;

CREATE VIEW papers_now AS
SELECT id, coalesce(date, date(at / 1000, 'unixepoch'), ''), date, kind, party, CAST(round(total * 100) AS INTEGER), currency,
    outgoing,
    iif(kind != 'quote' AND NOT outgoing AND coalesce(total + 0 > 0, true) AND NOT coalesce(paid, is_settled), due, NULL),
    outcome = 'duplicate',
    nullif(digest, zeroblob(32)),
    iif(total IS NULL, NULL, iif(number IS NULL, wording, concat_ws('|', kind, party, number, date, total, currency))),
    rtrim(path, replace(path, '/', '')),
    false
FROM (
    SELECT id, at, outcome, digest, paid, CAST(place AS TEXT) AS path, facts ->> '$.kind.value' AS kind,
        facts ->> '$.party.value' AS party, facts ->> '$.due.value' AS due,
        coalesce(facts ->> '$.date.value', facts ->> '$.day') AS date,
        facts ->> '$.total.value' AS total, facts ->> '$.currency.value' AS currency,
        facts ->> '$.number.value' AS number, facts ->> '$.wording' AS wording,
        facts -> '$.settled' IS NOT NULL AS is_settled, coalesce(facts ->> '$.outgoing', false) AS outgoing
    FROM filings WHERE state IN ('filed', 'put_away', 'found')
);
INSERT INTO papers SELECT * FROM papers_now;

CREATE TRIGGER paper_comes AFTER INSERT ON filings WHEN new.state != 'moving' BEGIN
    INSERT INTO papers SELECT * FROM papers_now WHERE id = new.id;
END;
CREATE TRIGGER paper_changes AFTER UPDATE OF state, outcome, place, digest, facts, paid ON filings BEGIN
    DELETE FROM papers WHERE filing = new.id;
    INSERT INTO papers SELECT * FROM papers_now WHERE id = new.id;
END;
CREATE TRIGGER paper_goes AFTER DELETE ON filings BEGIN
    DELETE FROM papers WHERE filing = old.id;
END;

-- What the owner has corrected for a party: a fact that was read as one value has another.
CREATE TABLE corrections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    party TEXT NOT NULL,
    -- Only on papers of this kind; empty is all.
    kind TEXT NOT NULL,
    fact TEXT NOT NULL,
    was TEXT NOT NULL,
    value TEXT NOT NULL,
    UNIQUE (party, kind, fact, was)
) STRICT;

-- Where a run of refiling took a file from, and the category, confidence, source and grounds that it had, as JSON.
CREATE TABLE refilings (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs,
    filing INTEGER NOT NULL REFERENCES filings ON DELETE CASCADE,
    from_path BLOB NOT NULL,
    to_path BLOB NOT NULL,
    before TEXT NOT NULL
) STRICT;
CREATE INDEX refilings_by_run ON refilings (run);
CREATE INDEX refilings_by_filing ON refilings (filing);

-- A file that is in the desktop's trash, or on its way there or back.
CREATE TABLE trashed (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs,
    filing INTEGER REFERENCES filings ON DELETE SET NULL,
    -- Where it was, or where it is going back to.
    path BLOB NOT NULL,
    in_trash BLOB NOT NULL,
    inode INTEGER NOT NULL,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL
) STRICT;
CREATE INDEX trashed_by_filing ON trashed (filing);

CREATE TRIGGER refilings_added AFTER INSERT ON refilings
    BEGIN INSERT INTO changed VALUES ('refilings', new.id); END;
CREATE TRIGGER refilings_removed AFTER DELETE ON refilings
    BEGIN INSERT INTO changed VALUES ('refilings', old.id); END;
CREATE TRIGGER trashed_added AFTER INSERT ON trashed
    BEGIN INSERT INTO changed VALUES ('trashed', new.id); END;
CREATE TRIGGER trashed_changed AFTER UPDATE ON trashed
    BEGIN INSERT INTO changed VALUES ('trashed', new.id); END;
CREATE TRIGGER trashed_removed AFTER DELETE ON trashed
    BEGIN INSERT INTO changed VALUES ('trashed', old.id); END;
