CREATE TABLE webhooks (
  id TEXT PRIMARY KEY NOT NULL,
  tenant_id TEXT NOT NULL REFERENCES tenants (id),
  url TEXT NOT NULL,
  body TEXT NOT NULL,
  tries INTEGER NOT NULL,
  due_at INTEGER NOT NULL
);
CREATE INDEX webhooks_by_due ON webhooks (due_at);
