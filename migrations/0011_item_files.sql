-- A request without its secrets, so that it can be shown and given again.
ALTER TABLE runs ADD COLUMN settings TEXT;
ALTER TABLE jobs ADD COLUMN settings TEXT;

-- What is known of the file that a job's items came from.
ALTER TABLE jobs ADD COLUMN file_name TEXT;
ALTER TABLE jobs ADD COLUMN skipped INTEGER NOT NULL DEFAULT 0;
ALTER TABLE jobs ADD COLUMN notes TEXT NOT NULL DEFAULT '[]';
ALTER TABLE job_items ADD COLUMN file_row INTEGER;
ALTER TABLE job_items ADD COLUMN dates TEXT;

-- A person has looked on the site, and said whether the item arrived.
ALTER TABLE job_items ADD COLUMN marked INTEGER NOT NULL DEFAULT 0;

CREATE INDEX runs_waiting ON runs (tenant_id, id) WHERE status = 'waiting';
CREATE INDEX jobs_by_schedule ON jobs (schedule_id, id) WHERE schedule_id IS NOT NULL;
