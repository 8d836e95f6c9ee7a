
-- The entry number at which the record was merged. NULL for a merge of format 2, which chose no starting rating:
-- the one that was entered last holds.
ALTER TABLE players ADD COLUMN merge_entry INTEGER;
-- Two kinds of starting rating do not count. One lost to the other record's in the merge with this entry number.
ALTER TABLE rulings ADD COLUMN set_aside_by INTEGER;
-- The other stood beside a name whose start an earlier batch had given, and takes over if that batch is undone.
ALTER TABLE rulings ADD COLUMN is_spare INTEGER NOT NULL DEFAULT 0;

-- JSON: the standing imports that taught or used the name, which goes with the last of them. NULL if it is for good.
ALTER TABLE former_names DROP COLUMN batch_id;
ALTER TABLE former_names ADD COLUMN batch_ids TEXT;
