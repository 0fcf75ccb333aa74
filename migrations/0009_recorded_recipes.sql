-- A recorded recipe brings its own address and sign-in, so a request finds it by its task alone.
ALTER TABLE recipes ADD COLUMN task_key TEXT;
CREATE INDEX recipes_by_task ON recipes (tenant_id, task_key) WHERE task_key IS NOT NULL;
