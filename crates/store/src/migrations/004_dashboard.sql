-- The totals are added up from this alone.
CREATE INDEX filings_by_state ON filings (state, needs_look, read_ms);
CREATE INDEX filings_wanting_a_look ON filings (id) WHERE needs_look AND state = 'filed';

-- What a search of the ledger looks through. The rtrim takes off a path's last part, which leaves its folder.
CREATE VIEW filing_texts (id, text) AS
SELECT id, concat_ws(' ', substr(new, length(rtrim(new, replace(new, '/', ''))) + 1),
    substr(old, length(rtrim(old, replace(old, '/', ''))) + 1), category, title, summary)
FROM (SELECT *, CAST(place AS TEXT) AS new, CAST(origin AS TEXT) AS old FROM filings);

CREATE VIRTUAL TABLE filing_words USING fts5 (
    text, content = '', contentless_delete = 1, tokenize = 'trigram remove_diacritics 1'
);
INSERT INTO filing_words (rowid, text) SELECT id, text FROM filing_texts;

CREATE TRIGGER filing_is_worded AFTER UPDATE OF place, category, title, summary ON filings BEGIN
    DELETE FROM filing_words WHERE rowid = new.id;
    INSERT INTO filing_words (rowid, text) SELECT id, text FROM filing_texts WHERE id = new.id;
END;
CREATE TRIGGER filing_is_removed AFTER DELETE ON filings BEGIN
    DELETE FROM filing_words WHERE rowid = old.id;
END;

-- What each kind of model has done so far.
CREATE TABLE model_use (kind TEXT PRIMARY KEY, milliseconds INTEGER NOT NULL, tokens INTEGER NOT NULL) STRICT;
