-- What the operator has set for one tenant in place of the settings, as JSON.
ALTER TABLE tenants ADD COLUMN limits TEXT NOT NULL DEFAULT '{}';
CREATE INDEX single_runs_by_tenant_end ON runs (tenant_id, ended_at) WHERE job_id IS NULL;
CREATE INDEX jobs_by_tenant_end ON jobs (tenant_id, ended_at);
CREATE INDEX webhooks_by_tenant ON webhooks (tenant_id, due_at);
DROP INDEX single_runs_by_end;

ALTER TABLE files ADD COLUMN tenant_id TEXT NOT NULL DEFAULT '';
UPDATE files SET tenant_id = coalesce(
  (SELECT tenant_id FROM runs WHERE id = owner_id),
  (SELECT tenant_id FROM uploads WHERE id = owner_id),
  (SELECT tenant_id FROM sessions WHERE id = owner_id),
  ''
);

-- So that a list of jobs need not read their settings, which may be large.
ALTER TABLE jobs ADD COLUMN dry_run INTEGER NOT NULL DEFAULT 0;

-- A job's items, with 300 bytes for the event that each will add.
ALTER TABLE jobs ADD COLUMN item_bytes INTEGER NOT NULL DEFAULT 0;
UPDATE jobs SET item_bytes = (SELECT total(octet_length(vars) + 300) FROM job_items WHERE job_id = jobs.id);

-- What each tenant has stored. The triggers below keep it up to date, whichever machine writes.
ALTER TABLE tenants ADD COLUMN stored_bytes INTEGER NOT NULL DEFAULT 0;
UPDATE tenants SET stored_bytes =
  (SELECT total(size) FROM (SELECT DISTINCT blob, size FROM files WHERE tenant_id = tenants.id))
  + (SELECT total(item_bytes) FROM jobs WHERE tenant_id = tenants.id)
  + (SELECT total(octet_length(data)) FROM runs JOIN events ON stream_id = runs.id WHERE tenant_id = tenants.id)
  + (SELECT total(octet_length(content)) FROM sessions JOIN messages ON session_id = sessions.id WHERE tenant_id = tenants.id)
  + (SELECT total(octet_length(request)) + total(octet_length(result)) + total(octet_length(settings)) FROM runs WHERE tenant_id = tenants.id)
  + (SELECT total(octet_length(text)) FROM memories WHERE tenant_id = tenants.id)
  + (SELECT total(octet_length(definition)) FROM recipes WHERE tenant_id = tenants.id)
  + (SELECT total(octet_length(v.definition)) FROM recipes JOIN recipe_versions v ON recipe_id = recipes.id WHERE tenant_id = tenants.id)
  + (SELECT total(octet_length(work)) FROM schedules WHERE tenant_id = tenants.id)
  + (SELECT total(octet_length(state)) FROM profiles WHERE tenant_id = tenants.id)
  + (SELECT total(octet_length(body)) FROM webhooks WHERE tenant_id = tenants.id)
  + (SELECT total(octet_length(request)) + total(octet_length(settings)) FROM jobs WHERE tenant_id = tenants.id);

CREATE TRIGGER runs_bytes_added AFTER INSERT ON runs BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes + (coalesce(octet_length(new.request), 0) + coalesce(octet_length(new.result), 0))
    + coalesce(octet_length(new.settings), 0)
    WHERE id = new.tenant_id;
END;

CREATE TRIGGER runs_bytes_changed AFTER UPDATE OF request, result ON runs BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes + (coalesce(octet_length(new.request), 0) + coalesce(octet_length(new.result), 0))
    - (coalesce(octet_length(old.request), 0) + coalesce(octet_length(old.result), 0))
    WHERE id = new.tenant_id;
END;

CREATE TRIGGER runs_bytes_removed AFTER DELETE ON runs BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes - (coalesce(octet_length(old.request), 0) + coalesce(octet_length(old.result), 0))
    - coalesce(octet_length(old.settings), 0)
    WHERE id = old.tenant_id;
END;

CREATE TRIGGER events_bytes_added AFTER INSERT ON events BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes + coalesce(octet_length(new.data), 0)
    WHERE id = (SELECT tenant_id FROM runs WHERE id = new.stream_id);
END;

CREATE TRIGGER events_bytes_removed AFTER DELETE ON events BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes - coalesce(octet_length(old.data), 0)
    WHERE id = (SELECT tenant_id FROM runs WHERE id = old.stream_id);
END;

CREATE TRIGGER messages_bytes_added AFTER INSERT ON messages BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes + coalesce(octet_length(new.content), 0)
    WHERE id = (SELECT tenant_id FROM sessions WHERE id = new.session_id);
END;

CREATE TRIGGER messages_bytes_removed AFTER DELETE ON messages BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes - coalesce(octet_length(old.content), 0)
    WHERE id = (SELECT tenant_id FROM sessions WHERE id = old.session_id);
END;

CREATE TRIGGER memories_bytes_added AFTER INSERT ON memories BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes + coalesce(octet_length(new.text), 0)
    WHERE id = new.tenant_id;
END;

CREATE TRIGGER memories_bytes_removed AFTER DELETE ON memories BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes - coalesce(octet_length(old.text), 0)
    WHERE id = old.tenant_id;
END;

CREATE TRIGGER recipes_bytes_added AFTER INSERT ON recipes BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes + coalesce(octet_length(new.definition), 0)
    WHERE id = new.tenant_id;
END;

CREATE TRIGGER recipes_bytes_changed AFTER UPDATE OF definition ON recipes BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes + coalesce(octet_length(new.definition), 0)
    - coalesce(octet_length(old.definition), 0)
    WHERE id = new.tenant_id;
END;

CREATE TRIGGER recipes_bytes_removed AFTER DELETE ON recipes BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes - coalesce(octet_length(old.definition), 0)
    WHERE id = old.tenant_id;
END;

CREATE TRIGGER recipe_versions_bytes_added AFTER INSERT ON recipe_versions BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes + octet_length(new.definition)
    WHERE id = (SELECT tenant_id FROM recipes WHERE id = new.recipe_id);
END;

CREATE TRIGGER recipe_versions_bytes_removed AFTER DELETE ON recipe_versions BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes - octet_length(old.definition)
    WHERE id = (SELECT tenant_id FROM recipes WHERE id = old.recipe_id);
END;

-- While the recipe still says whose they are.
CREATE TRIGGER recipe_versions_removed_first BEFORE DELETE ON recipes BEGIN
  DELETE FROM recipe_versions WHERE recipe_id = old.id;
END;

CREATE TRIGGER schedules_bytes_added AFTER INSERT ON schedules BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes + coalesce(octet_length(new.work), 0)
    WHERE id = new.tenant_id;
END;

CREATE TRIGGER schedules_bytes_removed AFTER DELETE ON schedules BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes - coalesce(octet_length(old.work), 0)
    WHERE id = old.tenant_id;
END;

CREATE TRIGGER profiles_bytes_added AFTER INSERT ON profiles BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes + coalesce(octet_length(new.state), 0)
    WHERE id = new.tenant_id;
END;

CREATE TRIGGER profiles_bytes_changed AFTER UPDATE OF state ON profiles BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes + coalesce(octet_length(new.state), 0)
    - coalesce(octet_length(old.state), 0)
    WHERE id = new.tenant_id;
END;

CREATE TRIGGER profiles_bytes_removed AFTER DELETE ON profiles BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes - coalesce(octet_length(old.state), 0)
    WHERE id = old.tenant_id;
END;

CREATE TRIGGER webhooks_bytes_added AFTER INSERT ON webhooks BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes + coalesce(octet_length(new.body), 0)
    WHERE id = new.tenant_id;
END;

CREATE TRIGGER webhooks_bytes_removed AFTER DELETE ON webhooks BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes - coalesce(octet_length(old.body), 0)
    WHERE id = old.tenant_id;
END;

CREATE TRIGGER jobs_bytes_added AFTER INSERT ON jobs BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes + coalesce(octet_length(new.request), 0)
    + coalesce(octet_length(new.settings), 0)
    WHERE id = new.tenant_id;
END;

CREATE TRIGGER jobs_bytes_changed AFTER UPDATE OF request ON jobs BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes + coalesce(octet_length(new.request), 0)
    - coalesce(octet_length(old.request), 0)
    WHERE id = new.tenant_id;
END;

CREATE TRIGGER jobs_bytes_removed AFTER DELETE ON jobs BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes - coalesce(octet_length(old.request), 0) - old.item_bytes
    - coalesce(octet_length(old.settings), 0)
    WHERE id = old.tenant_id;
END;

-- Once for the job, at its last item: a sum for each of 100,000 would hold up the server.
CREATE TRIGGER job_items_bytes_added AFTER INSERT ON job_items
  WHEN new.position = (SELECT total - 1 FROM jobs WHERE id = new.job_id) BEGIN
  UPDATE jobs SET item_bytes = (SELECT total(octet_length(vars) + 300) FROM job_items WHERE job_id = jobs.id)
    WHERE id = new.job_id;
  UPDATE tenants SET stored_bytes = stored_bytes + (SELECT item_bytes FROM jobs WHERE id = new.job_id)
    WHERE id = (SELECT tenant_id FROM jobs WHERE id = new.job_id);
END;

-- Bytes that several owners list count once.
CREATE TRIGGER files_bytes_added AFTER INSERT ON files BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes + new.size
    WHERE id = new.tenant_id AND NOT EXISTS (
      SELECT 1 FROM files WHERE blob = new.blob AND (owner_id, name) <> (new.owner_id, new.name));
END;

CREATE TRIGGER files_bytes_changed AFTER UPDATE OF blob ON files WHEN old.blob <> new.blob BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes + new.size
    WHERE id = new.tenant_id AND NOT EXISTS (
      SELECT 1 FROM files WHERE blob = new.blob AND (owner_id, name) <> (new.owner_id, new.name));
  UPDATE tenants SET stored_bytes = stored_bytes - old.size
    WHERE id = old.tenant_id AND NOT EXISTS (SELECT 1 FROM files WHERE blob = old.blob);
END;

CREATE TRIGGER files_bytes_removed AFTER DELETE ON files BEGIN
  UPDATE tenants SET stored_bytes = stored_bytes - old.size
    WHERE id = old.tenant_id AND NOT EXISTS (SELECT 1 FROM files WHERE blob = old.blob);
END;
