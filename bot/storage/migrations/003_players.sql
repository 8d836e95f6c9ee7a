-- The import that taught a name or made a link, so that undoing the import takes them back.
ALTER TABLE former_names ADD COLUMN batch_id INTEGER;
ALTER TABLE players ADD COLUMN merged_by_batch INTEGER;

-- The newest row for some headings holds. Older ones are kept, for when an import is undone.
CREATE TABLE answers_by_batch (
    id INTEGER PRIMARY KEY,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    headings TEXT NOT NULL,  -- a digest
    hints TEXT NOT NULL,  -- JSON
    batch_id INTEGER
);
INSERT INTO answers_by_batch SELECT id, server_id, headings, hints, NULL FROM answers;
DROP TABLE answers;
ALTER TABLE answers_by_batch RENAME TO answers;
CREATE INDEX answers_by_headings ON answers (server_id, headings);
