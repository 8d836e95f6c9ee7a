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

-- JSON: the open reports, challenges and places in events that merging this record disturbed.
ALTER TABLE players ADD COLUMN before_merge TEXT;
-- The suspension that an organiser gave this very record. `suspended_until` also has those that merges brought.
ALTER TABLE players ADD COLUMN own_suspension INTEGER;
UPDATE players SET own_suspension = suspended_until WHERE suspended_until IS NOT NULL AND (
    NOT EXISTS (
        SELECT 1 FROM players merged
        WHERE merged.server_id = players.server_id AND merged.merged_into = players.id
            AND merged.suspended_until = players.suspended_until
    )
    OR EXISTS (
        SELECT 1 FROM log
        WHERE log.server_id = players.server_id AND kind IN ('suspend', 'suspend_until')
            AND json_extract(details, '$.player') = players.id
    )
);
