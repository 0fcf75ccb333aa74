CREATE TABLE jobs (
  id TEXT PRIMARY KEY NOT NULL,
  tenant_id TEXT NOT NULL REFERENCES tenants (id),
  session_id TEXT,
  schedule_id TEXT,
  machine TEXT,
  status TEXT NOT NULL,
  halt TEXT,
  request TEXT,
  webhook TEXT,
  task TEXT,
  error TEXT,
  total INTEGER NOT NULL,
  queued INTEGER NOT NULL,
  running INTEGER NOT NULL,
  succeeded INTEGER NOT NULL,
  failed INTEGER NOT NULL,
  stopped INTEGER NOT NULL,
  failures_in_row INTEGER NOT NULL,
  model_calls INTEGER NOT NULL,
  input_tokens INTEGER NOT NULL,
  output_tokens INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  started_at INTEGER,
  ended_at INTEGER
);
CREATE INDEX jobs_by_tenant ON jobs (tenant_id, id);
CREATE INDEX jobs_by_end ON jobs (ended_at);

CREATE TABLE job_items (
  job_id TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
  position INTEGER NOT NULL,
  vars TEXT NOT NULL,
  status TEXT NOT NULL,
  committed INTEGER NOT NULL,
  retries INTEGER NOT NULL,
  restarts INTEGER NOT NULL,
  run_id TEXT,
  machine TEXT,
  held_until INTEGER,
  PRIMARY KEY (job_id, position)
);
CREATE INDEX job_items_by_status ON job_items (job_id, status, position);

-- Keeps a job's counts exact, whichever machine moves an item.
CREATE TRIGGER job_items_count AFTER UPDATE OF status ON job_items WHEN old.status <> new.status BEGIN
  UPDATE jobs SET
    queued = queued + (new.status = 'queued') - (old.status = 'queued'),
    running = running + (new.status = 'running') - (old.status = 'running'),
    succeeded = succeeded + (new.status = 'succeeded') - (old.status = 'succeeded'),
    failed = failed + (new.status = 'failed') - (old.status = 'failed'),
    stopped = stopped + (new.status = 'stopped') - (old.status = 'stopped')
  WHERE id = new.job_id;
END;

-- A machine that was taken for dead may wake up. It must not submit an item that has gone to another.
CREATE TRIGGER runs_commit_while_open BEFORE UPDATE OF committed ON runs WHEN old.ended_at IS NOT NULL BEGIN
  SELECT RAISE(ABORT, 'the run has ended');
END;

-- For pruning, which removes a job's runs only along with the job.
CREATE INDEX single_runs_by_end ON runs (ended_at) WHERE job_id IS NULL;
