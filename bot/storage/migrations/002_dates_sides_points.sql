-- Format 2. The functions named format_1_* are in format_1.py.

-- A server's "now" never falls behind its newest fact, whatever the host's clock does.
ALTER TABLE servers ADD COLUMN newest_at INTEGER NOT NULL DEFAULT 0;
-- It has the commands but not the bot's user, so Discord never lists it, and never says when it leaves.
ALTER TABLE servers ADD COLUMN lacks_bot INTEGER NOT NULL DEFAULT 0;
UPDATE servers SET newest_at = max(
    coalesce((SELECT max(reported_at) FROM matches WHERE server_id = servers.id), 0),
    coalesce((SELECT max(issued_at) FROM challenges WHERE server_id = servers.id), 0),
    coalesce((SELECT max(at) FROM audit WHERE server_id = servers.id), 0)
);
UPDATE servers SET left_at = NULL, lacks_bot = 1 WHERE newest_at > left_at;

-- What counts against the limit on a server's matches.
ALTER TABLE servers ADD COLUMN seats INTEGER NOT NULL DEFAULT 0;
UPDATE servers SET seats = coalesce((SELECT sum(seats) FROM matches WHERE server_id = servers.id), 0);

-- When this record was merged into a retired player, since when that player had been retired.
ALTER TABLE players ADD COLUMN ended_retirement INTEGER;

ALTER TABLE events RENAME TO rulings;
DROP INDEX events_by_kind;
DROP INDEX events_by_player;
DROP INDEX events_by_batch;
CREATE INDEX rulings_by_kind ON rulings (ladder_id, kind, at, entry);
CREATE INDEX rulings_by_player ON rulings (player_id) WHERE player_id IS NOT NULL;
CREATE INDEX rulings_by_batch ON rulings (batch_id) WHERE batch_id IS NOT NULL;

-- `written` is the date, or the date and time of day, that was given with no zone. It is NULL for an instant.
-- The time beside it then only orders the fact, and is worked out again if the server's zone changes.
ALTER TABLE matches ADD COLUMN written TEXT;
ALTER TABLE rulings ADD COLUMN written TEXT;
UPDATE matches SET
    written = format_1_written(server_id, played_at, batch_id),
    first_form = json_insert(
        first_form, '$[3]', format_1_written(server_id, json_extract(first_form, '$[0]'), batch_id)
    );
UPDATE rulings SET written = format_1_written((SELECT server_id FROM ladders WHERE id = ladder_id), at, NULL)
WHERE kind != 'rules';
UPDATE rulings SET value = format_1_rules(value) WHERE kind = 'rules';

-- Random, and carried by the match's buttons, since a restore uses numbers again. 0 for format 1, whose had none.
ALTER TABLE matches ADD COLUMN tag INTEGER NOT NULL DEFAULT 0;
-- The side that had White or played at home, if either did.
ALTER TABLE matches ADD COLUMN home INTEGER CHECK (home IN (0, 1));
DROP INDEX matches_in_order;
CREATE INDEX matches_in_order ON matches (ladder_id, played_at, entry, seats, home, status) WHERE status = 'counted';
-- The side's points; for a list of sets, the sets that it won.
ALTER TABLE participants ADD COLUMN points REAL;
UPDATE participants SET points = format_1_points((SELECT score FROM matches WHERE id = match_id), side)
WHERE match_id IN (SELECT id FROM matches WHERE score IS NOT NULL);

-- Wins, draws and losses count rivals, so in a free-for-all they add up to more than the games.
ALTER TABLE standings ADD COLUMN losses INTEGER NOT NULL DEFAULT 0;

CREATE TABLE log (
    id INTEGER PRIMARY KEY,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    at INTEGER NOT NULL,
    actor_id INTEGER,  -- a player; NULL for the host's command line
    kind TEXT NOT NULL,
    details TEXT NOT NULL,  -- JSON; holds players as ids, never as names
    match_number INTEGER
);
CREATE INDEX log_by_server ON log (server_id, id);
CREATE INDEX log_by_match ON log (server_id, match_number) WHERE match_number IS NOT NULL;
-- Apart from the log, because a reason may hold a name, and tables with names are rewritten to erase one.
CREATE TABLE reasons (log_id INTEGER PRIMARY KEY REFERENCES log ON DELETE CASCADE, reason TEXT NOT NULL);
INSERT INTO log SELECT id, server_id, at, actor_id, 'sentence', format_1_sentence(summary), match_number FROM audit;
INSERT INTO reasons SELECT id, reason FROM audit WHERE reason IS NOT NULL;
DROP TABLE audit;

-- An open preview of format 1 promised nothing, so it lapses. The table is kept for its run of ids.
DELETE FROM proposals;
ALTER TABLE proposals DROP COLUMN ladder_id;
ALTER TABLE proposals DROP COLUMN payload;
ALTER TABLE proposals ADD COLUMN promised TEXT;  -- a digest of what the preview said would be done
ALTER TABLE proposals ADD COLUMN is_slow INTEGER NOT NULL DEFAULT 0;
ALTER TABLE proposals ADD COLUMN size INTEGER NOT NULL DEFAULT 0;
-- Last, since reading a later column would mean reading through a whole file.
ALTER TABLE proposals ADD COLUMN payload TEXT NOT NULL DEFAULT '';
CREATE INDEX proposals_by_server ON proposals (server_id, author_discord_id);
CREATE INDEX proposals_by_age ON proposals (asked_at);

-- Discord's own list of commands decides whether to sync.
DELETE FROM meta WHERE key = 'commands';
-- Format 1 could leave a forgotten name in the unused part of a page.
INSERT INTO meta SELECT 'erasing', 'tables' WHERE EXISTS (SELECT 1 FROM players WHERE forgotten);

-- Whatever must happen at a time, for any feature.
CREATE TABLE deadlines (
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    kind TEXT NOT NULL,
    subject_id INTEGER NOT NULL,
    due_at INTEGER NOT NULL,
    PRIMARY KEY (kind, subject_id)
) WITHOUT ROWID;
CREATE INDEX deadlines_by_server ON deadlines (server_id, due_at);
INSERT INTO deadlines SELECT server_id, 'count', id, deadline FROM matches WHERE deadline IS NOT NULL;
INSERT INTO deadlines SELECT server_id, 'challenge', id, deadline FROM challenges WHERE deadline IS NOT NULL;

-- Public messages that are kept equal to what is stored.
CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    kind TEXT NOT NULL,
    subject_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    message_id INTEGER,  -- NULL until it is posted
    shown TEXT,  -- a digest of what it says
    stale INTEGER NOT NULL DEFAULT 0,  -- how often its subject has changed since it was drawn
    live INTEGER NOT NULL DEFAULT 0,  -- it shows the ladder, so any change on the server may outdate it
    problem TEXT
);
CREATE INDEX messages_in_trouble ON messages (server_id) WHERE problem IS NOT NULL;
CREATE INDEX messages_by_subject ON messages (server_id, kind, subject_id);
CREATE INDEX messages_stale ON messages (server_id) WHERE stale AND problem IS NULL;
CREATE INDEX messages_live ON messages (server_id) WHERE live AND problem IS NULL;
INSERT INTO messages (server_id, kind, subject_id, channel_id, message_id)
SELECT server_id, 'match', id, channel_id, message_id FROM matches WHERE message_id IS NOT NULL
UNION ALL SELECT server_id, 'challenge', id, channel_id, message_id FROM challenges WHERE message_id IS NOT NULL;
INSERT INTO messages (server_id, kind, subject_id, channel_id, message_id, live, problem)
SELECT server_id, 'board', ladder_id, b.channel_id, message_id, 1, CASE
    WHEN problem LIKE '%channel was deleted%' THEN 'channel deleted'
    WHEN problem LIKE '%message was deleted%' THEN 'message deleted'
    WHEN problem LIKE '%archived%' THEN 'archived'
    WHEN problem IS NOT NULL THEN 'forbidden'
END FROM boards b JOIN ladders l ON l.id = ladder_id;
DROP TABLE boards;

DROP INDEX matches_due;
ALTER TABLE matches DROP COLUMN deadline;
ALTER TABLE matches DROP COLUMN message_id;
-- JSON: how its players' ranks moved at the moment that it was counted.
ALTER TABLE matches ADD COLUMN moves TEXT;

DROP INDEX challenges_due;
DROP INDEX challenges_by_server;
ALTER TABLE challenges DROP COLUMN deadline;
ALTER TABLE challenges DROP COLUMN message_id;
-- Only a match entered after this entry can answer it.
ALTER TABLE challenges ADD COLUMN after_entry INTEGER NOT NULL DEFAULT 0;
UPDATE challenges SET after_entry = (SELECT last_entry FROM servers WHERE id = server_id);
CREATE INDEX challenges_by_server ON challenges (server_id, status);

-- The match that answered it, and whether it had been accepted by then.
ALTER TABLE challenges ADD COLUMN match_id INTEGER;
ALTER TABLE challenges ADD COLUMN was_accepted INTEGER NOT NULL DEFAULT 0;
UPDATE challenges SET was_accepted = status = 'accepted';

-- JSON: what a player who disputes it says really happened.
ALTER TABLE matches ADD COLUMN correction TEXT;
-- Set, in rising order, on the few newest results, whose messages show the ladder.
ALTER TABLE matches ADD COLUMN shows_ladder INTEGER;
CREATE INDEX matches_showing_ladder ON matches (ladder_id, shows_ladder) WHERE shows_ladder IS NOT NULL;
DROP INDEX matches_from_chat;
-- Format 1 told nobody, so what still waits gets its one reminder.
INSERT INTO deadlines
SELECT server_id, 'remind match', id, reported_at + 2 * 86400000 FROM matches WHERE status IN ('waiting', 'disputed');

ALTER TABLE link_offers ADD COLUMN channel_id INTEGER;  -- where organisers are told of it

-- The new value of `confirmation` needs a new CHECK, and so a new column.
ALTER TABLE ladders RENAME COLUMN confirmation TO old_confirmation;
ALTER TABLE ladders ADD COLUMN confirmation TEXT NOT NULL DEFAULT 'opponent'
    CHECK (confirmation IN ('opponent', 'anyone', 'none', 'automatic'));
UPDATE ladders SET confirmation = old_confirmation;
ALTER TABLE ladders DROP COLUMN old_confirmation;

-- JSON: the turns of an open report that people have been told of, so that nobody is told twice.
ALTER TABLE matches ADD COLUMN told TEXT;

CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    ladder_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    format TEXT NOT NULL,
    rounds INTEGER,  -- NULL for as many as it takes
    points TEXT NOT NULL,  -- JSON: for a win, a draw and a loss
    box_size INTEGER NOT NULL,
    tiebreaks TEXT NOT NULL,  -- JSON
    started TEXT NOT NULL,  -- a date, which chooses the edition of the tie-break rules
    channel_id INTEGER,
    status TEXT NOT NULL CHECK (status IN ('running', 'ended', 'called off')),
    posted INTEGER NOT NULL,  -- the newest round that has been posted
    top_has_white INTEGER NOT NULL,
    batch_id INTEGER  -- the import that made it
);
CREATE INDEX events_by_server ON events (server_id, status);

CREATE TABLE entrants (
    id INTEGER PRIMARY KEY,
    event_id INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    players TEXT NOT NULL,  -- JSON: one player, or a team
    seed INTEGER NOT NULL,  -- until the first round, the order of entry
    box INTEGER NOT NULL,  -- 0 for none
    is_present INTEGER NOT NULL,
    final_rank INTEGER  -- a cache of the table, once the event has ended
);
CREATE INDEX entrants_by_event ON entrants (event_id, seed);

-- One in a round after the event's `posted` is only planned: a bye asked for, or a pairing by hand.
CREATE TABLE pairings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    event_id INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    round INTEGER NOT NULL,
    board INTEGER NOT NULL,  -- 0 for a bye
    white INTEGER NOT NULL,  -- an entrant
    black INTEGER,
    node INTEGER,  -- its place in a bracket
    verdict TEXT,  -- a bye or a forfeit
    advanced TEXT,  -- the ending by which a bracket went on, which a correction may since have changed
    after_entry INTEGER NOT NULL,  -- only a match entered after this can be its game
    match_id INTEGER,
    white_side INTEGER NOT NULL,  -- which of the match's sides is `white`
    batch_id INTEGER  -- the sheet that gave the verdict
);
CREATE INDEX pairings_by_event ON pairings (event_id, round, board);
CREATE INDEX pairings_by_match ON pairings (match_id) WHERE match_id IS NOT NULL;

-- What one message shows of a round. Round 0 is the whole draw of an all-play-all.
CREATE TABLE round_pages (
    id INTEGER PRIMARY KEY,
    event_id INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    round INTEGER NOT NULL,
    part INTEGER NOT NULL,
    is_taken_back INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX round_pages_by_event ON round_pages (event_id);

-- What organisers answered about a file, for the next one with the same headings.
CREATE TABLE answers (
    id INTEGER PRIMARY KEY,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    headings TEXT NOT NULL,  -- a digest
    hints TEXT NOT NULL,  -- JSON
    UNIQUE (server_id, headings)
);

ALTER TABLE ladders ADD COLUMN publish INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ladders ADD COLUMN page TEXT;  -- its file's name, kept while publishing is off
ALTER TABLE ladders ADD COLUMN page_revision INTEGER;  -- the server's revision that the file shows

ALTER TABLE ladders ADD COLUMN repeat_limit INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ladders ADD COLUMN qualify_opponents INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN is_held INTEGER NOT NULL DEFAULT 0;  -- only an organiser can count it
ALTER TABLE matches ADD COLUMN was_swept INTEGER NOT NULL DEFAULT 0;  -- it was voided among many
ALTER TABLE players ADD COLUMN suspended_until INTEGER;
CREATE INDEX players_suspended ON players (server_id) WHERE suspended_until IS NOT NULL;
-- The latest time since which the player has met as many different opponents as a rank needs.
ALTER TABLE standings ADD COLUMN varied_at INTEGER NOT NULL DEFAULT 0;
DROP INDEX standings_ranked;
CREATE INDEX standings_ranked ON standings (ladder_id, season, rating DESC, player_id, games, active_at, varied_at);

-- What /teams offered, for its buttons.
CREATE TABLE splits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    ladder_id INTEGER NOT NULL,
    asker_id INTEGER NOT NULL,
    after_entry INTEGER NOT NULL,
    choices TEXT NOT NULL  -- JSON: ways to split the players, the fairest first
);
CREATE INDEX splits_by_server ON splits (server_id);
