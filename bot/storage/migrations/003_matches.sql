-- Format 3.

-- A preview or a question that was open in format 2 lapses, since what it holds has changed its form.
DELETE FROM proposals;

-- What someone answered when they were asked whether their game was this match.
CREATE TABLE acknowledgements (
    match_id INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    player_id INTEGER NOT NULL,  -- who was asked; an organiser need not have played
    was_another INTEGER NOT NULL,  -- they said that their game was another one
    pairing_id INTEGER,  -- the board whose game they were entering when they said so
    PRIMARY KEY (match_id, player_id)
) WITHOUT ROWID;

-- Its reporter said that it was no event's game. Format 2 did not store that answer, so each of its matches counts
-- as having had it: a board can still take one up, but only through an organiser.
ALTER TABLE matches ADD COLUMN is_friendly INTEGER NOT NULL DEFAULT 1;

ALTER TABLE batches ADD COLUMN author_id INTEGER;  -- a player; NULL for the host's command line
UPDATE batches SET author_id = authors.actor_id FROM (
    SELECT server_id, actor_id, json_extract(details, '$.new_batch') AS number FROM log WHERE kind IN ('import', 'sheet')
) authors WHERE authors.server_id = batches.server_id AND authors.number = batches.number;

-- Two entrants whose pairing was taken back. If they are paired again, a match since `after_entry` may be that game.
CREATE TABLE withdrawn_pairings (
    event_id INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    lower INTEGER NOT NULL,  -- the entrant with the lower id
    higher INTEGER NOT NULL,
    after_entry INTEGER NOT NULL,
    PRIMARY KEY (event_id, lower, higher)
) WITHOUT ROWID;

ALTER TABLE splits ADD COLUMN shown INTEGER NOT NULL DEFAULT 0;  -- which of the choices its card shows

-- Format 2 told no organiser of a report that its players left unanswered, so each such report is now overdue.
UPDATE matches SET told = replace(told, '"settle"', '"settle dispute"') WHERE status = 'disputed';
INSERT OR IGNORE INTO deadlines
SELECT server_id, 'remind match', id, reported_at + 2 * 86400000 FROM matches
WHERE status IN ('waiting', 'disputed') AND coalesce(told, '') NOT LIKE '%"settle%'
    AND id NOT IN (SELECT subject_id FROM deadlines WHERE kind = 'tell match');
