-- JSON. NULL for a file that was filed before there were facts, and has not been read since.
ALTER TABLE filings ADD COLUMN facts TEXT;
CREATE INDEX filings_without_facts ON filings (id) WHERE facts IS NULL AND state = 'filed';

-- What a picture or a video's frame shows, as a vector of the model named.
CREATE TABLE sights (
    filing INTEGER PRIMARY KEY REFERENCES filings ON DELETE CASCADE,
    model TEXT NOT NULL,
    vector BLOB NOT NULL
) STRICT;

CREATE TRIGGER sight_goes_with_its_file AFTER UPDATE OF state ON filings WHEN new.state IN ('gone', 'undone')
    BEGIN DELETE FROM sights WHERE filing = new.id; END;
