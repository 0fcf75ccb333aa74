CREATE TABLE schedules (
  id TEXT PRIMARY KEY NOT NULL,
  tenant_id TEXT NOT NULL REFERENCES tenants (id),
  machine TEXT,
  kind TEXT NOT NULL,
  work TEXT NOT NULL,
  task TEXT,
  every_ms INTEGER,
  cron TEXT,
  timezone TEXT NOT NULL,
  paused INTEGER NOT NULL,
  next_at INTEGER,
  held_until INTEGER NOT NULL,
  last_at INTEGER,
  last_id TEXT,
  error TEXT,
  created_at INTEGER NOT NULL
);
CREATE INDEX schedules_by_tenant ON schedules (tenant_id, id);
CREATE INDEX schedules_by_next ON schedules (next_at);
