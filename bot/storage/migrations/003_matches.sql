-- Format 3.

-- A preview or a question that was open in format 2 lapses, since what it holds has changed its form.
DELETE FROM proposals;
