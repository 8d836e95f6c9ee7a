-- What an event is ranked by: `Ranking` in pairing/table.py. Format 2 went by results only, and what ended under it
-- keeps the ranks and the podium that it announced.
ALTER TABLE events ADD COLUMN ranking TEXT NOT NULL DEFAULT 'open' CHECK (ranking IN ('open', 'final', 'results only'));
UPDATE events SET ranking = 'results only' WHERE status = 'ended';

-- Players whom an organiser took out of an event, and only an organiser can enter again.
CREATE TABLE removals (
    event_id INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    player_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    PRIMARY KEY (event_id, player_id)
) WITHOUT ROWID;
CREATE INDEX removals_by_player ON removals (player_id);
