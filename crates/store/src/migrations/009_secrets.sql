-- What is stored so far was redacted by narrower rules.
INSERT OR REPLACE INTO notes SELECT 'redaction_owed', 0
WHERE EXISTS (SELECT 1 FROM filings) OR EXISTS (SELECT 1 FROM spans) OR EXISTS (SELECT 1 FROM entries)
    OR EXISTS (SELECT 1 FROM moments) OR EXISTS (SELECT 1 FROM messages) OR EXISTS (SELECT 1 FROM missions)
    OR EXISTS (SELECT 1 FROM commands) OR EXISTS (SELECT 1 FROM digests);

CREATE INDEX documents_forgotten ON documents (filing) WHERE standing = 'forgotten';
CREATE INDEX filings_undone ON filings (origin) WHERE state = 'undone';
