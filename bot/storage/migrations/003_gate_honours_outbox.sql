-- Format 3. After this script, `splitting.py` gives each server a file of its own.

-- A preview or a question that was open in format 2 lapses, since what it holds has changed its form.
DELETE FROM proposals;
ALTER TABLE proposals DROP COLUMN is_slow;

-- The first now belongs to the catalogue. The second is done, since the new files are written row by row.
DELETE FROM meta WHERE key IN ('connected_at', 'erasing');

-- It rises when a published ladder's web page would change. `page_revision` is now the one that its page shows.
ALTER TABLE ladders ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ladders ADD COLUMN erased_revision INTEGER;  -- a page from before it may show a name that has been erased

-- What someone answered when they were asked whether their game was this match.
CREATE TABLE acknowledgements (
    match_id INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    player_id INTEGER NOT NULL,  -- who was asked; an organiser need not have played
    other_id INTEGER,  -- the match that their game became, if they said that it was another; else NULL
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

-- Pairings that were taken back. If the same sides are paired again, a match since `after_entry` may be that game.
CREATE TABLE withdrawn_pairings (
    event_id INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    sides TEXT NOT NULL,  -- JSON, as in `pairings` but sorted
    round INTEGER NOT NULL,
    after_entry INTEGER NOT NULL,
    PRIMARY KEY (event_id, sides)
) WITHOUT ROWID;

ALTER TABLE splits ADD COLUMN shown INTEGER NOT NULL DEFAULT 0;  -- which of the choices its card shows
ALTER TABLE splits ADD COLUMN made_at INTEGER NOT NULL DEFAULT 0;

-- Format 2 told no organiser of a report that its players left unanswered, so each such report is now overdue.
UPDATE matches SET told = replace(told, '"settle"', '"settle dispute"') WHERE status = 'disputed';
INSERT OR IGNORE INTO deadlines
SELECT server_id, 'remind match', id, reported_at + 2 * 86400000 FROM matches
WHERE status IN ('waiting', 'disputed') AND coalesce(told, '') NOT LIKE '%"settle%'
    AND id NOT IN (SELECT subject_id FROM deadlines WHERE kind = 'tell match');

-- What an event is ranked by: `Ranking` in pairing/table.py. Format 2 went by results only, and what ended under it
-- keeps the ranks and the podium that it announced.
ALTER TABLE events ADD COLUMN ranking TEXT NOT NULL DEFAULT 'played first'
    CHECK (ranking IN ('played first', 'results only'));
UPDATE events SET ranking = 'results only' WHERE status = 'ended';

-- A cache of the podium, once the event has ended: 1 for gold. In format 2 a single table had three medals, and each
-- of several boxes was won by the first of those who stayed.
ALTER TABLE entrants ADD COLUMN medal INTEGER;
UPDATE entrants SET medal = iif(has_boxes, iif(place = 1, 1, NULL), iif(final_rank <= 3, final_rank, NULL)) FROM (
    SELECT id, min(box) OVER whole < max(box) OVER whole AS has_boxes,
        row_number() OVER (PARTITION BY event_id, box ORDER BY is_present DESC, final_rank, seed) AS place
    FROM entrants WHERE final_rank IS NOT NULL WINDOW whole AS (PARTITION BY event_id)
) placed WHERE placed.id = entrants.id;

-- How many players Join enters together.
ALTER TABLE events ADD COLUMN team_size INTEGER NOT NULL DEFAULT 1;
UPDATE events SET team_size = coalesce((
    SELECT json_array_length(players) AS size FROM entrants WHERE event_id = events.id
    GROUP BY size ORDER BY sum(is_present) DESC, size DESC LIMIT 1
), 1);

-- A forfeit that came from an entrant's leaving. In format 2 those are a leaver's that no sheet or command entered.
ALTER TABLE pairings ADD COLUMN is_by_leaving INTEGER NOT NULL DEFAULT 0;
UPDATE pairings SET is_by_leaving = 1 FROM events, entrants loser
WHERE verdict IN ('forfeit-win', 'forfeit-loss') AND pairings.batch_id IS NULL AND events.id = pairings.event_id
    AND loser.id = iif(verdict = 'forfeit-win', black, white) AND NOT loser.is_present
    AND (events.server_id, events.name, round, json_extract(loser.players, '$[0]')) NOT IN (
        SELECT server_id, json_extract(details, '$.event'), json_extract(details, '$.round'),
            json_extract(team.value, '$[0]')
        FROM log, json_each(details, '$.entrants') team WHERE kind = 'event_result'
    );

-- Linking a guest to a suspended member could delete an entrant and leave its pairings, which no command could then read.
-- Their games stay rated.
DELETE FROM pairings WHERE white NOT IN (SELECT id FROM entrants WHERE event_id = pairings.event_id)
    OR black NOT IN (SELECT id FROM entrants WHERE event_id = pairings.event_id);

-- JSON: a pairing's sides, each a list of entrants; and for each side, which of its match's sides it is.
-- In format 2 a pairing was White against Black, or White alone for a bye.
ALTER TABLE pairings ADD COLUMN sides TEXT NOT NULL DEFAULT '[]';
ALTER TABLE pairings ADD COLUMN match_sides TEXT NOT NULL DEFAULT '[]';
UPDATE pairings SET
    sides = iif(black IS NULL, json_array(json_array(white)), json_array(json_array(white), json_array(black))),
    match_sides = iif(match_id IS NULL, '[]', json_array(white_side, 1 - white_side));
ALTER TABLE pairings DROP COLUMN white;
ALTER TABLE pairings DROP COLUMN black;
ALTER TABLE pairings DROP COLUMN white_side;

-- In a box league: the entrant's box in the cycle before (0 for a newcomer), and whether they played nothing in it.
ALTER TABLE entrants ADD COLUMN last_box INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entrants ADD COLUMN was_no_show INTEGER NOT NULL DEFAULT 0;

-- Players whom an organiser took out of an event, and only an organiser can enter again.
CREATE TABLE removals (
    event_id INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    player_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    readmitted_as INTEGER,  -- a player; the removal is lifted for as long as the two count as one
    PRIMARY KEY (event_id, player_id)
) WITHOUT ROWID;
CREATE INDEX removals_by_player ON removals (player_id);

-- JSON: the standing imports that taught or used the name, which goes with the last of them. NULL if it is for good.
ALTER TABLE former_names ADD COLUMN batch_ids TEXT;
-- The import that made a link, so that undoing the import takes it back.
ALTER TABLE players ADD COLUMN merged_by_batch INTEGER;

-- The entry number at which the record was merged. NULL for a merge of format 2, which chose no starting rating:
-- the one that was entered last holds.
ALTER TABLE players ADD COLUMN merge_entry INTEGER;
-- A starting rating does not count if it lost to the other record's, in the merge with this entry number.
ALTER TABLE rulings ADD COLUMN set_aside_by INTEGER;
-- Nor does a spare. It stood beside a name whose start an earlier batch gave, and takes over if that batch is undone.
ALTER TABLE rulings ADD COLUMN is_spare INTEGER NOT NULL DEFAULT 0;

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

-- Notices whose deadline has come, until Discord has taken them. Their text is worked out for each try.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    kind TEXT NOT NULL,
    subject_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    is_blocked INTEGER NOT NULL DEFAULT 0,  -- the bot may not post there, so trying again by itself is no use
    UNIQUE (kind, subject_id)
);
CREATE INDEX outbox_by_server ON outbox (server_id);

-- How many people have been mentioned so far, while the rest wait for further messages. Otherwise NULL.
ALTER TABLE messages ADD COLUMN mentioned INTEGER;
CREATE INDEX messages_unposted ON messages (server_id) WHERE message_id IS NULL OR mentioned IS NOT NULL;

-- The address of the game on Lichess or Chess.com, if it is known; and why Lichess's word was not enough for it.
ALTER TABLE matches ADD COLUMN online_id TEXT;
ALTER TABLE matches ADD COLUMN online_doubt TEXT;
CREATE INDEX matches_by_online_id ON matches (ladder_id, online_id) WHERE online_id IS NOT NULL;

-- What a match was a play of, such as Azul. Members call it the game.
CREATE TABLE titles (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    used_at INTEGER NOT NULL,  -- when it was last named, which orders the suggestions
    UNIQUE (server_id, name_key)
);
ALTER TABLE matches ADD COLUMN title_id INTEGER REFERENCES titles;
CREATE INDEX matches_by_title ON matches (title_id, status, ladder_id, played_at, entry, seats, home)
WHERE title_id IS NOT NULL;
-- The import that gave the title to a match that was stored already, so that undoing the import takes it back.
ALTER TABLE matches ADD COLUMN titled_by_batch INTEGER;

-- The club's style: see ladder/styles.py. The defaults are what format 2 showed.
ALTER TABLE servers ADD COLUMN kind TEXT;
ALTER TABLE servers ADD COLUMN language_code TEXT;  -- NULL until an organiser has chosen one.
ALTER TABLE servers ADD COLUMN board_word TEXT NOT NULL DEFAULT 'board';
ALTER TABLE servers ADD COLUMN offers_draws INTEGER NOT NULL DEFAULT 1;

-- A member has named this guest in a report, and no organiser has confirmed that yet.
ALTER TABLE players ADD COLUMN is_proposed INTEGER NOT NULL DEFAULT 0;

-- It was entered as an event's game, so its message goes once it counts. Those of format 2 keep theirs.
ALTER TABLE matches ADD COLUMN is_for_round INTEGER NOT NULL DEFAULT 0;

CREATE TABLE series (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    name TEXT NOT NULL,
    points TEXT NOT NULL,  -- JSON: for first place, second place and so on
    best INTEGER  -- how many of a player's events count; NULL for all
);
ALTER TABLE events ADD COLUMN series_id INTEGER;
CREATE INDEX events_by_series ON events (series_id) WHERE series_id IS NOT NULL;

-- Attendance, a Keizer and a challenge ladder. `Event` and `Entrant` say what each column means.
ALTER TABLE events ADD COLUMN check_in INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events ADD COLUMN posted_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events ADD COLUMN top_value INTEGER;
ALTER TABLE events ADD COLUMN reach INTEGER;
ALTER TABLE entrants ADD COLUMN first_round INTEGER NOT NULL DEFAULT 1;
ALTER TABLE entrants ADD COLUMN checked_in TEXT NOT NULL DEFAULT '[]';
ALTER TABLE entrants ADD COLUMN late_for INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entrants ADD COLUMN is_away INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pairings ADD COLUMN is_postponed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE challenges ADD COLUMN event_id INTEGER;
ALTER TABLE challenges ADD COLUMN pairing_id INTEGER;
ALTER TABLE challenges ADD COLUMN unplayed_as TEXT;
CREATE INDEX challenges_by_event ON challenges (event_id) WHERE event_id IS NOT NULL;

-- Seeding, groups, changing partners and tables. `Event` and `Entrant` say what each column means.
ALTER TABLE events ADD COLUMN seeding TEXT NOT NULL DEFAULT 'rating';
ALTER TABLE events ADD COLUMN seeded_from INTEGER;
ALTER TABLE events ADD COLUMN cut_from INTEGER;
ALTER TABLE events ADD COLUMN top INTEGER;
ALTER TABLE events ADD COLUMN third_place INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events ADD COLUMN best_of INTEGER;
ALTER TABLE events ADD COLUMN title_id INTEGER REFERENCES titles;
ALTER TABLE events ADD COLUMN courts INTEGER;
ALTER TABLE events ADD COLUMN table_size INTEGER;
ALTER TABLE entrants ADD COLUMN hand_seed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entrants ADD COLUMN lot INTEGER NOT NULL DEFAULT 0;
UPDATE entrants SET lot = id % 65537 * 2654435761 % 4294967296;  -- scrambled, and the same if an upgrade is run again

-- A tag stays on the record that it was given to, so that undoing a merge is exact.
CREATE TABLE tags (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    name TEXT NOT NULL
);
CREATE TABLE tagged (
    tag_id INTEGER NOT NULL REFERENCES tags ON DELETE CASCADE,
    player_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    PRIMARY KEY (tag_id, player_id)
) WITHOUT ROWID;
CREATE INDEX tagged_by_player ON tagged (player_id);

ALTER TABLE players ADD COLUMN is_visitor INTEGER NOT NULL DEFAULT 0;
CREATE INDEX players_visiting ON players (server_id) WHERE is_visitor;

-- The messages that hold players' pictures for a match.
CREATE TABLE proofs (
    match_id INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    message_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    player_id INTEGER,  -- who showed it, which an organiser may do; NULL once nothing may link to it
    is_on_report INTEGER NOT NULL,
    PRIMARY KEY (match_id, message_id)
) WITHOUT ROWID;

-- Queues for a game. `storage/queues.py` says what each column means.
CREATE TABLE queues (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    ladder_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    size INTEGER NOT NULL,
    teams INTEGER NOT NULL,
    used_at INTEGER NOT NULL,  -- when it was opened or last joined
    UNIQUE (server_id, channel_id)
);
CREATE TABLE queue_places (
    id INTEGER PRIMARY KEY,
    queue_id INTEGER NOT NULL REFERENCES queues ON DELETE CASCADE,
    player_id INTEGER NOT NULL,
    until INTEGER NOT NULL,
    call_id INTEGER,
    is_ready INTEGER NOT NULL DEFAULT 0,
    UNIQUE (queue_id, player_id)
);
CREATE TABLE queue_calls (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    queue_id INTEGER NOT NULL REFERENCES queues ON DELETE CASCADE,
    ends_at INTEGER NOT NULL,
    outcome TEXT,
    dropped TEXT NOT NULL  -- JSON
);
ALTER TABLE matches ADD COLUMN queue_card_id INTEGER;  -- the queue's challenge or teams that it was reported from
CREATE INDEX matches_by_queue_card ON matches (queue_card_id) WHERE queue_card_id IS NOT NULL;
ALTER TABLE challenges ADD COLUMN is_from_queue INTEGER NOT NULL DEFAULT 0;
CREATE INDEX challenges_played ON challenges (issued_at) WHERE status = 'played';
CREATE INDEX challenges_by_match ON challenges (match_id) WHERE match_id IS NOT NULL;
ALTER TABLE splits ADD COLUMN substitute_id INTEGER;
ALTER TABLE splits ADD COLUMN is_replaced INTEGER NOT NULL DEFAULT 0;

CREATE TABLE lichess_accounts (
    id INTEGER PRIMARY KEY,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    player_id INTEGER NOT NULL,
    username TEXT NOT NULL COLLATE NOCASE,
    code TEXT,  -- until it is proven
    linked_at INTEGER  -- once it is
);
CREATE UNIQUE INDEX lichess_accounts_by_player ON lichess_accounts (player_id, linked_at IS NULL);
CREATE UNIQUE INDEX lichess_accounts_by_name ON lichess_accounts (server_id, username) WHERE linked_at IS NOT NULL;
-- A game that began on Lichess before this time may be a warm-up, so does not count for the pairing by itself.
ALTER TABLE pairings ADD COLUMN paired_at INTEGER NOT NULL DEFAULT 0;
-- JSON: by id, each match that was the pairing's game until it was voided and replaced, with the `node` that it had.
ALTER TABLE pairings ADD COLUMN former_games TEXT;
CREATE INDEX pairings_with_former_games ON pairings (id) WHERE former_games IS NOT NULL;

-- Live boards, and the card and the newest page of a running event, have more buttons than in format 2.
UPDATE messages SET stale = stale + 1 WHERE kind = 'board'
    OR (kind = 'event' AND subject_id IN (SELECT id FROM events WHERE status = 'running'))
    OR (kind = 'round' AND subject_id IN (
        SELECT max(g.id) FROM round_pages g JOIN events v ON v.id = event_id WHERE status = 'running' GROUP BY v.id
    ));
