CREATE INDEX documents_scanned ON documents (filing) WHERE standing = 'scanned';

-- The index has yet to learn their page numbers, scanned pages, attachments and parts of compounds.
UPDATE documents SET standing = 'unread' WHERE standing = 'read';
