-- No item starts before next_start_at. troubled_since is set while the site is busy or down.
ALTER TABLE jobs ADD COLUMN next_start_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE jobs ADD COLUMN troubled_since INTEGER;
ALTER TABLE jobs ADD COLUMN ignored TEXT NOT NULL DEFAULT '[]';

ALTER TABLE job_items ADD COLUMN refused INTEGER NOT NULL DEFAULT 0;
ALTER TABLE job_items ADD COLUMN read_back TEXT;

-- An item that keeps meeting a busy site lets the others go first.
ALTER TABLE job_items ADD COLUMN turn INTEGER NOT NULL DEFAULT 0;
CREATE INDEX job_items_in_turn ON job_items (job_id, turn, position) WHERE status = 'queued';
