CREATE TABLE recipes (
  id TEXT PRIMARY KEY NOT NULL,
  tenant_id TEXT NOT NULL,
  key TEXT NOT NULL,
  signer TEXT,
  curated INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  version INTEGER NOT NULL,
  origin TEXT NOT NULL,
  definition TEXT NOT NULL,
  updated_at INTEGER NOT NULL
);
CREATE INDEX recipes_by_tenant ON recipes (tenant_id, id);
CREATE INDEX recipes_by_key ON recipes (tenant_id, key);

CREATE TABLE recipe_versions (
  recipe_id TEXT NOT NULL REFERENCES recipes (id) ON DELETE CASCADE,
  version INTEGER NOT NULL,
  origin TEXT NOT NULL,
  definition TEXT NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (recipe_id, version)
);
CREATE TRIGGER recipe_revised AFTER UPDATE OF version ON recipes BEGIN
  INSERT INTO recipe_versions VALUES (old.id, old.version, old.origin, old.definition, old.updated_at);
  DELETE FROM recipe_versions WHERE recipe_id = old.id AND version <= old.version - 20;
  END;
