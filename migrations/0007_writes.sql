ALTER TABLE runs ADD COLUMN writes TEXT NOT NULL DEFAULT '[]';

-- An item whose run was cut off after it had committed is settled by reading its record back, so many times at most.
ALTER TABLE job_items ADD COLUMN confirms INTEGER NOT NULL DEFAULT 0;
ALTER TABLE job_items ADD COLUMN only_confirms INTEGER NOT NULL DEFAULT 0;
