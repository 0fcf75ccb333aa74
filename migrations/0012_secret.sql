-- The key that names the tenants' recipe signers, sealed under each secret that stored values may be sealed under.
-- A server that cannot open every row here does not start.
CREATE TABLE keyring (
  id INTEGER PRIMARY KEY NOT NULL,
  sealed TEXT NOT NULL
);
