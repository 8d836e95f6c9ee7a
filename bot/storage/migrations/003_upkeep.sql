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
