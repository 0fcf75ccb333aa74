-- Set on what a restore has paused, until the operator resumes it. A run has the status "paused" instead.
ALTER TABLE jobs ADD COLUMN restored INTEGER NOT NULL DEFAULT 0;
ALTER TABLE schedules ADD COLUMN restored INTEGER NOT NULL DEFAULT 0;
CREATE INDEX jobs_by_session ON jobs (session_id) WHERE session_id IS NOT NULL;
