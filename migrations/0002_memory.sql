CREATE TABLE memories (
  id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
  tenant_id TEXT NOT NULL,
  session_id TEXT,
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  origin TEXT NOT NULL,
  text TEXT NOT NULL,
  model TEXT,
  vector BLOB
);
CREATE INDEX memories_by_tenant ON memories (tenant_id, id);
CREATE INDEX memories_by_session ON memories (session_id, id);
CREATE INDEX memories_by_run ON memories (run_id, id);

CREATE VIRTUAL TABLE memory_words USING fts5 (text, content = 'memories', content_rowid = 'id', tokenize = 'trigram');
CREATE TRIGGER memory_added AFTER INSERT ON memories BEGIN
  INSERT INTO memory_words (rowid, text) VALUES (new.id, new.text);
  END;
CREATE TRIGGER memory_removed AFTER DELETE ON memories BEGIN
  INSERT INTO memory_words (memory_words, rowid, text) VALUES ('delete', old.id, old.text);
  END;
CREATE TRIGGER conversation_cleared AFTER DELETE ON messages BEGIN
  DELETE FROM memories WHERE run_id = old.run_id;
  END;
