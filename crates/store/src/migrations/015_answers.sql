-- A document had vectors for four of its passages. They are made again, for all of them.
UPDATE entries SET wants_meaning = 1 WHERE id < 0;
DELETE FROM entry_meanings WHERE id < 0;

-- False where nisse said that it does not know. Null for a question, and where an earlier release did not note it.
ALTER TABLE messages ADD COLUMN answered INTEGER;
-- The message whose source a click on the balloon opens.
ALTER TABLE commands ADD COLUMN opens INTEGER;
