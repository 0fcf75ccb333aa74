-- A libSQL server may have foreign keys off, and then ON DELETE CASCADE does nothing. Triggers always fire.
CREATE TRIGGER run_removed AFTER DELETE ON runs BEGIN
  DELETE FROM model_calls WHERE run_id = old.id;
  DELETE FROM memories WHERE run_id = old.id;
  END;
CREATE TRIGGER recipe_removed AFTER DELETE ON recipes BEGIN
  DELETE FROM recipe_versions WHERE recipe_id = old.id;
  END;
CREATE TRIGGER job_removed AFTER DELETE ON jobs BEGIN
  DELETE FROM job_items WHERE job_id = old.id;
  END;

-- What such a server has kept so far.
DELETE FROM model_calls WHERE run_id NOT IN (SELECT id FROM runs);
DELETE FROM memories WHERE run_id NOT IN (SELECT id FROM runs);
DELETE FROM recipe_versions WHERE recipe_id NOT IN (SELECT id FROM recipes);
DELETE FROM job_items WHERE job_id NOT IN (SELECT id FROM jobs);
