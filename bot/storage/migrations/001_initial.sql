-- Times are milliseconds since 1970, UTC. Every row outside `meta` belongs to one server and goes with it.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE servers (
    id INTEGER PRIMARY KEY,
    timezone TEXT NOT NULL DEFAULT 'UTC',
    organiser_role_id INTEGER,
    default_ladder_id INTEGER,
    last_entry INTEGER NOT NULL DEFAULT 0,  -- orders facts that share an instant
    last_match INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0,  -- boards and roles are behind while it differs from the next column
    published_revision INTEGER NOT NULL DEFAULT 0,
    left_at INTEGER
);

CREATE TABLE ladders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    name TEXT NOT NULL,
    channel_id INTEGER,
    archived INTEGER NOT NULL DEFAULT 0,
    confirmation TEXT NOT NULL CHECK (confirmation IN ('opponent', 'none', 'automatic')),
    confirm_hours INTEGER NOT NULL,
    qualify_games INTEGER NOT NULL,
    inactive_days INTEGER NOT NULL,
    UNIQUE (server_id, id)
);

-- Names and Discord ids stand in this table and the next, so that they can be erased.
CREATE TABLE players (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    discord_id INTEGER,
    keeps_name INTEGER NOT NULL DEFAULT 0,  -- an organiser chose it, so a new nickname does not replace it
    retired_at INTEGER,
    forgotten INTEGER NOT NULL DEFAULT 0,
    merged_into INTEGER,  -- facts keep the id that they were entered under, so a merge can be undone
    counts_as INTEGER,  -- the end of the chain of merges
    UNIQUE (server_id, discord_id)
);
CREATE INDEX players_by_name ON players (server_id, name_key);
CREATE UNIQUE INDEX players_live_names ON players (server_id, name_key) WHERE merged_into IS NULL;
CREATE INDEX players_merged ON players (counts_as) WHERE counts_as IS NOT NULL;
CREATE INDEX players_retired ON players (server_id, retired_at) WHERE retired_at IS NOT NULL;

-- An old spreadsheet still finds a player who has been renamed since.
CREATE TABLE former_names (
    player_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    name_key TEXT NOT NULL,
    PRIMARY KEY (player_id, name_key)
);
CREATE INDEX former_names_by_name ON former_names (name_key);

CREATE TABLE link_offers (
    member_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    guest_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    declined INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (member_id, guest_id)
);
CREATE INDEX link_offers_by_guest ON link_offers (guest_id);

CREATE TABLE batches (
    id INTEGER PRIMARY KEY,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    ladder_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    imported_at INTEGER NOT NULL,
    dated INTEGER NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0,
    UNIQUE (server_id, number),
    FOREIGN KEY (server_id, ladder_id) REFERENCES ladders (server_id, id) ON DELETE CASCADE
);

CREATE TABLE matches (
    id INTEGER PRIMARY KEY,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    ladder_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    played_at INTEGER NOT NULL,
    entry INTEGER NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('waiting', 'disputed', 'counted', 'cancelled', 'void')),
    seats INTEGER NOT NULL,
    score TEXT,
    reporter_id INTEGER REFERENCES players ON DELETE CASCADE,
    reported_at INTEGER NOT NULL,
    deadline INTEGER,
    channel_id INTEGER,
    message_id INTEGER,
    batch_id INTEGER REFERENCES batches ON DELETE CASCADE,
    first_form TEXT,  -- JSON: time, sides and places before the first edit
    UNIQUE (server_id, number),
    FOREIGN KEY (server_id, ladder_id) REFERENCES ladders (server_id, id) ON DELETE CASCADE
);
CREATE INDEX matches_in_order ON matches (ladder_id, played_at, entry, seats, status) WHERE status = 'counted';
CREATE INDEX matches_open ON matches (server_id, number) WHERE status IN ('waiting', 'disputed');
CREATE INDEX matches_due ON matches (deadline) WHERE deadline IS NOT NULL;
CREATE INDEX matches_by_reporter ON matches (reporter_id) WHERE reporter_id IS NOT NULL;
CREATE INDEX matches_from_chat ON matches (ladder_id, reported_at) WHERE channel_id IS NOT NULL;
CREATE INDEX matches_by_batch ON matches (batch_id) WHERE batch_id IS NOT NULL;

CREATE TABLE participants (
    match_id INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    player_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    side INTEGER NOT NULL,
    place INTEGER NOT NULL,
    agrees INTEGER,  -- 1 confirmed, 0 disputed, NULL no answer
    PRIMARY KEY (match_id, seat)
) WITHOUT ROWID;
CREATE INDEX participants_by_player ON participants (player_id);

-- The facts that are not matches.
CREATE TABLE events (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    at INTEGER NOT NULL,
    entry INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('rating', 'rules', 'season')),
    player_id INTEGER REFERENCES players ON DELETE CASCADE,
    value TEXT NOT NULL,  -- JSON: the rating, the system with every parameter, or the season's name and rules
    entered_at INTEGER NOT NULL,
    batch_id INTEGER REFERENCES batches ON DELETE CASCADE,
    PRIMARY KEY (ladder_id, at, entry)
) WITHOUT ROWID;
CREATE INDEX events_by_kind ON events (ladder_id, kind, at, entry);
CREATE INDEX events_by_player ON events (player_id) WHERE player_id IS NOT NULL;
CREATE INDEX events_by_batch ON events (batch_id) WHERE batch_id IS NOT NULL;

-- The next two tables are a cache of the replay.
CREATE TABLE trails (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    player_id INTEGER NOT NULL,
    last_at INTEGER NOT NULL,
    last_entry INTEGER NOT NULL,
    page BLOB NOT NULL,
    PRIMARY KEY (ladder_id, player_id, last_at, last_entry)
);
CREATE INDEX trails_by_time ON trails (ladder_id, last_at, player_id);

CREATE TABLE standings (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    season INTEGER NOT NULL,  -- the entry of the season's end; 0 for today
    player_id INTEGER NOT NULL,
    rating REAL NOT NULL,
    deviation REAL NOT NULL,
    games INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    active_at INTEGER NOT NULL,
    PRIMARY KEY (ladder_id, season, player_id)
) WITHOUT ROWID;
CREATE INDEX standings_ranked ON standings (ladder_id, season, rating DESC, player_id, games, active_at);

CREATE TABLE audit (
    id INTEGER PRIMARY KEY,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    at INTEGER NOT NULL,
    actor_id INTEGER,  -- a player; NULL for the host's command line
    summary TEXT NOT NULL,  -- holds players as ids, never as names
    reason TEXT,
    match_number INTEGER
);
CREATE INDEX audit_by_server ON audit (server_id, id);
CREATE INDEX audit_by_match ON audit (server_id, match_number) WHERE match_number IS NOT NULL;

-- What a button will do: a previewed change, a report that may be a repeat, a sheet to mend.
CREATE TABLE proposals (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    author_discord_id INTEGER NOT NULL,
    asked_at INTEGER NOT NULL,
    ladder_id INTEGER,
    kind TEXT NOT NULL,
    payload TEXT NOT NULL
);

CREATE TABLE challenges (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    ladder_id INTEGER NOT NULL,
    challenger_id INTEGER NOT NULL,
    opponent_id INTEGER NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('open', 'accepted', 'declined', 'withdrawn', 'expired', 'played')),
    issued_at INTEGER NOT NULL,
    deadline INTEGER,  -- NULL once it is over
    channel_id INTEGER,
    message_id INTEGER
);
CREATE INDEX challenges_by_server ON challenges (server_id, deadline);
CREATE INDEX challenges_due ON challenges (deadline) WHERE deadline IS NOT NULL;

CREATE TABLE boards (
    ladder_id INTEGER PRIMARY KEY REFERENCES ladders ON DELETE CASCADE,
    channel_id INTEGER NOT NULL,
    message_id INTEGER,
    shown TEXT,  -- a digest of what the message says
    problem TEXT
);

CREATE TABLE tiers (
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    role_id INTEGER NOT NULL,
    ladder_id INTEGER NOT NULL,
    rating REAL,
    top INTEGER,
    channel_id INTEGER,  -- where a problem is explained
    problem TEXT,
    PRIMARY KEY (server_id, role_id)
);

CREATE TABLE grants (
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    role_id INTEGER NOT NULL,
    player_id INTEGER NOT NULL,
    ours INTEGER NOT NULL,  -- the bot gave it, so the bot may take it away
    checked_games INTEGER,  -- the player's games when the role was last seen in place; NULL while giving it
    PRIMARY KEY (server_id, role_id, player_id)
);
