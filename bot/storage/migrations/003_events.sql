-- What an event is ranked by: `Ranking` in pairing/table.py. Format 2 went by results only, and what ended under it
-- keeps the ranks and the podium that it announced.
ALTER TABLE events ADD COLUMN ranking TEXT NOT NULL DEFAULT 'open' CHECK (ranking IN ('open', 'final', 'results only'));
UPDATE events SET ranking = 'results only' WHERE status = 'ended';
