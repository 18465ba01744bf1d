CREATE INDEX documents_scanned ON documents (filing) WHERE standing = 'scanned';

-- It was indexed without page numbers, scanned pages, attachments and parts of compounds.
ALTER TABLE documents ADD COLUMN outdated INTEGER NOT NULL DEFAULT 0;
UPDATE documents SET outdated = 1 WHERE standing = 'read';
