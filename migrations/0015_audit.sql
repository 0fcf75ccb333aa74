CREATE TABLE audit (
  id TEXT PRIMARY KEY NOT NULL,
  tenant_id TEXT NOT NULL,
  actor TEXT NOT NULL,
  action TEXT NOT NULL,
  subject TEXT NOT NULL,
  details TEXT NOT NULL,
  created_at INTEGER NOT NULL
);
CREATE INDEX audit_by_tenant ON audit (tenant_id, id);
CREATE INDEX audit_by_action ON audit (action, id);

-- Totals that outlive the runs.
CREATE TABLE daily_runs (
  tenant_id TEXT NOT NULL,
  day TEXT NOT NULL,
  runs INTEGER NOT NULL,
  run_ms INTEGER NOT NULL,
  PRIMARY KEY (tenant_id, day)
);
INSERT INTO daily_runs
  SELECT tenant_id, date(ended_at / 1000, 'unixepoch'), count(*), sum(ended_at - started_at) FROM runs
  WHERE started_at IS NOT NULL AND ended_at IS NOT NULL GROUP BY 1, 2;
CREATE TRIGGER run_counted AFTER UPDATE OF ended_at ON runs
  WHEN old.ended_at IS NULL AND new.ended_at IS NOT NULL AND new.started_at IS NOT NULL BEGIN
  INSERT INTO daily_runs VALUES (new.tenant_id, date(new.ended_at / 1000, 'unixepoch'), 1, new.ended_at - new.started_at)
    ON CONFLICT DO UPDATE SET runs = runs + 1, run_ms = run_ms + excluded.run_ms;
END;
