CREATE TABLE tenants (
  id TEXT PRIMARY KEY NOT NULL,
  name TEXT NOT NULL,
  key_hash TEXT UNIQUE,
  webhook_secret TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  revoked_at INTEGER
);

CREATE TABLE sessions (
  id TEXT PRIMARY KEY NOT NULL,
  tenant_id TEXT NOT NULL REFERENCES tenants (id),
  token_hash TEXT NOT NULL UNIQUE,
  machine TEXT NOT NULL,
  setup TEXT NOT NULL,
  saved TEXT,
  created_at INTEGER NOT NULL,
  expires_at INTEGER NOT NULL
);
CREATE INDEX sessions_by_tenant ON sessions (tenant_id, id);
CREATE INDEX sessions_by_expiry ON sessions (expires_at);

CREATE TABLE messages (
  id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
  session_id TEXT NOT NULL,
  run_id TEXT NOT NULL,
  role TEXT NOT NULL,
  content TEXT NOT NULL,
  created_at INTEGER NOT NULL
);
CREATE INDEX messages_by_session ON messages (session_id, id);

CREATE TABLE profiles (
  tenant_id TEXT NOT NULL REFERENCES tenants (id),
  name TEXT NOT NULL,
  state TEXT,
  holder TEXT,
  machine TEXT,
  held_until INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  saved_at INTEGER,
  PRIMARY KEY (tenant_id, name)
);

CREATE TABLE runs (
  id TEXT PRIMARY KEY NOT NULL,
  tenant_id TEXT NOT NULL REFERENCES tenants (id),
  session_id TEXT,
  job_id TEXT,
  schedule_id TEXT,
  machine TEXT,
  status TEXT NOT NULL,
  request TEXT,
  webhook TEXT,
  task TEXT,
  via TEXT,
  result TEXT,
  verified TEXT,
  evidence TEXT NOT NULL,
  committed INTEGER NOT NULL,
  waiting TEXT,
  error TEXT,
  final_url TEXT,
  files TEXT NOT NULL,
  recipe_id TEXT,
  recipe_note TEXT,
  model_calls INTEGER NOT NULL,
  input_tokens INTEGER NOT NULL,
  output_tokens INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  started_at INTEGER,
  ended_at INTEGER
);
CREATE INDEX runs_by_tenant ON runs (tenant_id, id) WHERE job_id IS NULL;
CREATE INDEX runs_by_status ON runs (tenant_id, status, id) WHERE job_id IS NULL;
CREATE INDEX runs_by_session ON runs (session_id, id) WHERE session_id IS NOT NULL;
CREATE INDEX runs_by_job ON runs (job_id, id) WHERE job_id IS NOT NULL;
CREATE INDEX runs_by_schedule ON runs (schedule_id, id) WHERE schedule_id IS NOT NULL;
CREATE INDEX runs_by_end ON runs (ended_at);

CREATE TABLE events (
  stream_id TEXT NOT NULL,
  id INTEGER NOT NULL,
  name TEXT NOT NULL,
  data TEXT NOT NULL,
  PRIMARY KEY (stream_id, id)
);

CREATE TABLE model_calls (
  id INTEGER PRIMARY KEY NOT NULL,
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  provider TEXT NOT NULL,
  model TEXT NOT NULL,
  purpose TEXT NOT NULL,
  input_tokens INTEGER NOT NULL,
  output_tokens INTEGER NOT NULL,
  duration_ms INTEGER NOT NULL,
  created_at INTEGER NOT NULL
);
CREATE INDEX model_calls_by_run ON model_calls (run_id, id);

CREATE TABLE daily_usage (
  tenant_id TEXT NOT NULL REFERENCES tenants (id),
  day TEXT NOT NULL,
  provider TEXT NOT NULL,
  model TEXT NOT NULL,
  model_calls INTEGER NOT NULL,
  input_tokens INTEGER NOT NULL,
  output_tokens INTEGER NOT NULL,
  PRIMARY KEY (tenant_id, day, provider, model)
);

CREATE TABLE files (
  owner_id TEXT NOT NULL,
  name TEXT NOT NULL,
  blob TEXT NOT NULL,
  size INTEGER NOT NULL,
  type TEXT NOT NULL,
  PRIMARY KEY (owner_id, name)
);
CREATE INDEX files_by_blob ON files (blob);

CREATE TABLE uploads (
  id TEXT PRIMARY KEY NOT NULL,
  tenant_id TEXT NOT NULL REFERENCES tenants (id),
  session_id TEXT,
  created_at INTEGER NOT NULL
);
CREATE INDEX uploads_by_tenant ON uploads (tenant_id, id);
CREATE INDEX uploads_by_session ON uploads (session_id) WHERE session_id IS NOT NULL;

CREATE TABLE receipts (
  id TEXT PRIMARY KEY NOT NULL,
  fingerprint TEXT NOT NULL,
  answer TEXT NOT NULL,
  created_at INTEGER NOT NULL
);
CREATE INDEX receipts_by_age ON receipts (created_at);
