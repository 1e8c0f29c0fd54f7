-- Runs unchanged on SQLite and PostgreSQL. Times are microseconds since 1970. Users' text is
-- bytes (see StoredText), and is looked up by its SHA-256, so it can be of any length.

-- One row. Every migration raises schema_version to its own number.
CREATE TABLE catalog_format (
  schema_version   INTEGER NOT NULL,
  partition_format INTEGER NOT NULL
);
INSERT INTO catalog_format VALUES (1, 1);

-- One row: the object store that all keys refer to. Empty until the first start.
CREATE TABLE catalog_store (
  name     TEXT NOT NULL,
  endpoint TEXT NOT NULL
);
INSERT INTO catalog_store VALUES ('', '');

CREATE TABLE counters (
  name       TEXT PRIMARY KEY,
  last_value BIGINT NOT NULL
);
INSERT INTO counters VALUES ('TABLE', 0), ('LOAD', 0), ('PARTITION', 0), ('SEGMENT', 0),
  ('LEASE', 0), ('EPOCH', 0), ('REVISION', 0), ('GENERATION', 0), ('GAP', 0);

-- One per process. It reads nothing that was retired in or before the epoch `horizon`.
CREATE TABLE leases (
  id           BIGINT PRIMARY KEY,
  token        TEXT NOT NULL UNIQUE,
  -- Stands for the process's data folder.
  holder       TEXT NOT NULL,
  heartbeat_at BIGINT NOT NULL,
  horizon      BIGINT NOT NULL,
  ended_at     BIGINT
);

CREATE TABLE tables (
  id              BIGINT PRIMARY KEY,
  name_hash       ${bytes} NOT NULL,
  database_name   ${bytes} NOT NULL,
  schema_name     ${bytes} NOT NULL,
  table_name      ${bytes} NOT NULL,
  created_at      BIGINT NOT NULL,
  dropped_at      BIGINT,
  -- Set from the drop until the table's data has been collected.
  retired_epoch   BIGINT,
  version         BIGINT NOT NULL DEFAULT 0,
  -- The last version that put partitions into a zone segment.
  grouped_version BIGINT NOT NULL DEFAULT 0,
  live_partitions BIGINT NOT NULL DEFAULT 0,
  next_position   BIGINT NOT NULL DEFAULT 0,
  next_field_id   INTEGER NOT NULL,
  file_format     ${bytes} NOT NULL,
  declared_columns ${bytes} NOT NULL,
  evolves         BOOLEAN NOT NULL,
  field_totals    ${bytes} NOT NULL
);
CREATE UNIQUE INDEX tables_live ON tables (name_hash) WHERE dropped_at IS NULL;
CREATE INDEX tables_dropped ON tables (name_hash) WHERE dropped_at IS NOT NULL;

-- A field is only reserved until a commit gives it a first_version.
CREATE TABLE fields (
  table_id      BIGINT NOT NULL,
  id            INTEGER NOT NULL,
  key_hash      ${bytes} NOT NULL,
  path          ${bytes} NOT NULL,
  value_type    TEXT NOT NULL,
  -- The newest lease that was given the id.
  lease_id      BIGINT NOT NULL,
  first_version BIGINT,
  first_load_id BIGINT,
  PRIMARY KEY (table_id, id),
  UNIQUE (table_id, key_hash)
);
CREATE INDEX fields_by_version ON fields (first_version, table_id);

-- A partition belongs to no table by itself, so that tables can share it.
CREATE TABLE partitions (
  id           ${id} PRIMARY KEY,
  object_key   TEXT,
  typed        BOOLEAN NOT NULL,
  row_count    BIGINT NOT NULL,
  raw_bytes    BIGINT NOT NULL,
  stored_bytes BIGINT NOT NULL,
  created_at   BIGINT NOT NULL,
  segment_id   BIGINT,
  segment_slot INTEGER
);
CREATE UNIQUE INDEX partitions_by_key ON partitions (object_key) WHERE object_key IS NOT NULL;
CREATE INDEX partitions_by_segment ON partitions (segment_id) WHERE segment_id IS NOT NULL;

-- Apart from `partitions`, so that listing a table reads no large value.
CREATE TABLE partition_contents (
  partition_id ${id} PRIMARY KEY,
  zones        ${bytes} NOT NULL,
  inline_bytes ${bytes}
);

-- The table holds the partition from begin_version up to, but not in, end_version.
CREATE TABLE table_partitions (
  partition_id  BIGINT NOT NULL,
  table_id      BIGINT NOT NULL,
  -- How many rows were appended to the table before the partition's first.
  row_position  BIGINT NOT NULL,
  begin_version BIGINT NOT NULL,
  end_version   BIGINT,
  retired_epoch BIGINT,
  PRIMARY KEY (partition_id, table_id)
);
CREATE INDEX table_partitions_begun ON table_partitions (table_id, begin_version);
CREATE INDEX table_partitions_ended ON table_partitions (table_id, end_version)
  WHERE end_version IS NOT NULL;

-- The zones of many partitions: their union, and each column apart.
CREATE TABLE zone_segments (
  id        ${id} PRIMARY KEY,
  row_count BIGINT NOT NULL,
  zones     ${bytes} NOT NULL
);
CREATE TABLE zone_segment_columns (
  segment_id BIGINT NOT NULL,
  field_id   INTEGER NOT NULL,
  zones      ${bytes} NOT NULL,
  PRIMARY KEY (segment_id, field_id)
);

CREATE TABLE commits (
  id            TEXT PRIMARY KEY,
  lease_id      BIGINT NOT NULL,
  table_version BIGINT NOT NULL,
  committed_at  BIGINT NOT NULL
);

CREATE TABLE loads (
  table_id      BIGINT NOT NULL,
  id            BIGINT NOT NULL,
  started_at    BIGINT NOT NULL,
  file_name     ${bytes},
  status        TEXT NOT NULL,
  change_kind   TEXT NOT NULL,
  finished_at   BIGINT,
  input_bytes   BIGINT NOT NULL,
  rows_loaded   BIGINT NOT NULL,
  rows_rejected BIGINT NOT NULL,
  first_error   ${bytes},
  record_path   ${bytes},
  -- The stage's URL, the pipe and the size as stored.
  staged        ${bytes},
  PRIMARY KEY (table_id, id)
);
CREATE INDEX loads_copied ON loads (table_id, finished_at)
  WHERE file_name IS NOT NULL OR staged IS NOT NULL;

CREATE TABLE latest_pipe_loads (
  table_id  BIGINT NOT NULL,
  pipe_hash ${bytes} NOT NULL,
  load_id   BIGINT NOT NULL,
  PRIMARY KEY (table_id, pipe_hash)
);

CREATE TABLE running_loads (
  id         BIGINT PRIMARY KEY,
  table_id   BIGINT NOT NULL,
  lease_id   BIGINT NOT NULL,
  started_at BIGINT NOT NULL,
  file_name  ${bytes}
);

-- Some of a load's rejects, either here or in an object.
CREATE TABLE reject_batches (
  table_id   BIGINT NOT NULL,
  load_id    BIGINT NOT NULL,
  ordinal    INTEGER NOT NULL,
  object_key TEXT,
  content    ${bytes},
  PRIMARY KEY (table_id, load_id, ordinal)
);
CREATE INDEX reject_batches_by_key ON reject_batches (object_key) WHERE object_key IS NOT NULL;

CREATE TABLE source_files (
  table_id BIGINT NOT NULL,
  url_hash ${bytes} NOT NULL,
  url      ${bytes} NOT NULL,
  revision BIGINT NOT NULL,
  stamp    ${bytes} NOT NULL,
  PRIMARY KEY (table_id, url_hash)
);

CREATE TABLE source_file_contents (
  table_id          BIGINT NOT NULL,
  url_hash          ${bytes} NOT NULL,
  revision          BIGINT NOT NULL,
  load_id           BIGINT NOT NULL,
  continues_load_id BIGINT,
  record_count      BIGINT NOT NULL,
  fingerprint       BIGINT NOT NULL,
  first_record_hash BIGINT NOT NULL,
  layout            ${bytes} NOT NULL,
  PRIMARY KEY (table_id, url_hash, revision)
);

CREATE TABLE answered_requests (
  table_id    BIGINT NOT NULL,
  key_hash    ${bytes} NOT NULL,
  body_hash   ${bytes} NOT NULL,
  load_id     BIGINT NOT NULL,
  answered_at BIGINT NOT NULL,
  PRIMARY KEY (table_id, key_hash)
);
CREATE INDEX answered_requests_by_age ON answered_requests (answered_at);

-- Objects that nothing refers to any more, until the store has deleted them.
CREATE TABLE pending_deletes (
  object_key TEXT PRIMARY KEY
);

-- Stages, file formats and pipes (see DefinitionFormat). Credentials are encrypted.
CREATE TABLE definitions (
  kind        TEXT NOT NULL,
  name_hash   ${bytes} NOT NULL,
  revision    BIGINT NOT NULL,
  created_at  BIGINT NOT NULL,
  body        ${bytes} NOT NULL,
  credentials ${bytes} NOT NULL,
  PRIMARY KEY (kind, name_hash)
);

CREATE TABLE queued_files (
  pipe_hash  ${bytes} NOT NULL,
  path_hash  ${bytes} NOT NULL,
  path       ${bytes} NOT NULL,
  generation BIGINT NOT NULL,
  due_at     BIGINT NOT NULL,
  attempts   INTEGER NOT NULL DEFAULT 0,
  last_error ${bytes},
  -- Set while the file is claimed. A lease numbers its own claims.
  lease_id   BIGINT,
  claim_id   BIGINT,
  PRIMARY KEY (pipe_hash, path_hash)
);
CREATE INDEX queued_files_due ON queued_files (pipe_hash, due_at, generation) WHERE lease_id IS NULL;
CREATE INDEX queued_files_claimed ON queued_files (lease_id) WHERE lease_id IS NOT NULL;
CREATE INDEX queued_files_failed ON queued_files (pipe_hash, due_at) WHERE last_error IS NOT NULL;

-- source and next_offset are NULL until the first commit or seek.
CREATE TABLE offsets (
  table_id         BIGINT NOT NULL,
  pipe_hash        ${bytes} NOT NULL,
  topic            ${bytes} NOT NULL,
  partition_number INTEGER NOT NULL,
  epoch            BIGINT NOT NULL,
  source           ${bytes},
  next_offset      BIGINT,
  PRIMARY KEY (table_id, pipe_hash, topic, partition_number)
);

CREATE TABLE offset_gaps (
  table_id         BIGINT NOT NULL,
  pipe_hash        ${bytes} NOT NULL,
  id               BIGINT NOT NULL,
  topic            ${bytes} NOT NULL,
  partition_number INTEGER NOT NULL,
  from_offset      BIGINT NOT NULL,
  to_offset        BIGINT NOT NULL,
  reason           ${bytes} NOT NULL,
  noticed_at       BIGINT NOT NULL,
  PRIMARY KEY (table_id, pipe_hash, id)
);
