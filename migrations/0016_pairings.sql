CREATE TABLE pairings (
  id TEXT PRIMARY KEY NOT NULL,
  tenant_id TEXT NOT NULL REFERENCES tenants (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  code_hash TEXT UNIQUE,
  credential_hash TEXT UNIQUE,
  origin TEXT,
  created_at INTEGER NOT NULL,
  paired_at INTEGER
);
CREATE INDEX pairings_by_tenant ON pairings (tenant_id, id);

-- A row outlasts its session, so that a browser still finds its earlier runs.
CREATE TABLE paired_sessions (
  session_id TEXT PRIMARY KEY NOT NULL,
  pairing_id TEXT NOT NULL REFERENCES pairings (id) ON DELETE CASCADE
);
CREATE INDEX paired_sessions_by_pairing ON paired_sessions (pairing_id, session_id);

CREATE TRIGGER tenant_of_pairings_removed AFTER DELETE ON tenants BEGIN
  DELETE FROM pairings WHERE tenant_id = old.id;
  END;
CREATE TRIGGER pairing_removed AFTER DELETE ON pairings BEGIN
  DELETE FROM paired_sessions WHERE pairing_id = old.id;
  END;
