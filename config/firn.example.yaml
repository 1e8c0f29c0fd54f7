# Every setting of a Firn server, at its default. Copy what you want to change into a file and run
#   firn serve --config FILE
# The environment overrides the file (query.timeout is FIRN_QUERY_TIMEOUT), and flags override both.
# Sizes are binary: B, KB, MB, GB, TB. Durations: ms, s, m, h, d.

# The folder for the inbox, the catalog and the tables. Relative to the working directory.
data: firn-data

# The least level that is logged to standard error: debug, info, warn or error.
log: info
# text, or json for one object a line.
log_format: text
# How long requests in flight get to finish after SIGTERM.
stop_grace: 20s

http:
  # The address to listen on. Any but a loopback address needs access control; see docs/access.md.
  host: 127.0.0.1
  # 0 picks a free port.
  port: 8484
  # PEM files of a certificate, with its chain, and of its private key. With both, the port speaks HTTPS.
  tls_certificate: ""
  tls_key: ""

auth:
  # A token of the user ADMIN, of at least 20 characters. It turns access control on.
  admin_token: ""
  # Users' RSA public keys, each as user=KEY, where KEY is the path of a PEM file or the key in Base64.
  # List a user twice to rotate keys. With any key here, Snowflake's APIs demand a key-pair JWT.
  public_keys: []

# Input past a limit is refused with the setting's name.
limits:
  # One record.
  record_bytes: 128MB
  # Objects and arrays inside one another. At most 2000.
  nesting: 1000
  # The text of one statement.
  sql_bytes: 1MB
  # One HTTP body of rows, after decompression. Files have no limit.
  body_bytes: 10GB

# Caps on typed paths. Values past them stay in the raw JSON and can still be queried.
inference:
  paths_per_table: 1024
  # Keeps a map keyed by ids from using up the table's paths. A record's root may instead take
  # three quarters of paths_per_table.
  keys_per_object: 256

ingest:
  # Row groups parsed and encoded at once. auto: one per core.
  threads: auto
  # Input held in memory at once, over all loads.
  memory_bytes: 256MB
  # Input per micropartition.
  partition_bytes: 128MB
  # Input per row group, the unit of parallel work.
  row_group_bytes: 32MB
  # A partition stored in fewer bytes than this is committed inside the catalog.
  inline_bytes: 1MB
  # A batch with less input than this gets no typed columns until it is merged.
  # For a batch of eight or more loads, eight times this.
  raw_only_bytes: 32KB
  # Partitions of one table inside the catalog. Past it, small batches go to the object store.
  max_inline_partitions: 512
  # How long an inbox file must stay unchanged before it is read.
  inbox_settle: 25ms
  # How long an inbox file may end in mid-record before it counts as failed.
  inbox_cut_grace: 5s
  # How often the inbox is listed, in case a change went unannounced.
  inbox_rescan: 30s

query:
  # auto: one per core.
  threads: auto
  # For all running queries together. auto: half of the machine's memory, at most 4GB.
  memory_bytes: auto
  # A query that runs longer is cancelled.
  timeout: 5m
  # Queries running at once.
  max_concurrent: 16
  # Statements that may wait for their turn. Any more are refused with 429.
  max_queued: 256
  # Disk that running queries may use when their memory is full. auto: half of what is free at start.
  spill_bytes: auto
  # Disk for uncompressed copies of columns that are scanned again and again. 0B makes none.
  copy_bytes: 2GB
  # Disk for the results of the SQL API. Past it, the oldest are dropped.
  result_bytes: 2GB
  # How long the SQL API keeps a result.
  result_retention: 1h
  # false makes every query scan all of the raw JSON, to check that answers stay the same.
  use_typed_columns: true

maintenance:
  # false leaves small partitions as they are.
  merge: true
  # How long rows may stay inside the catalog before they are written to the object store.
  flush_after: 30s
  # How long a new partition rests before spare CPU time is used to compress it harder.
  pack_after: 10s
  # Whether a table without CLUSTER BY is sorted by what its queries filter on.
  auto_cluster: true
  # Input that this may rewrite in a day, for each table.
  auto_cluster_bytes: 64GB

history:
  # How far back AT, BEFORE and UNDROP reach, and so how long deleted rows stay stored. A table's
  # DATA_RETENTION_TIME_IN_DAYS goes before it.
  retention: 1d
  # How long system.loads shows a load that had no reject.
  load_lifetime: 14d
  # How long rejects, their loads and gaps in Kafka offsets are kept; never less than load_lifetime.
  reject_lifetime: 90d
  # HTTP and Kafka batches that had no reject leave system.loads once this many loads are newer.
  max_batches: 100000

hybrid:
  # The rows of one load or statement. Their keys are held in memory, about 200 bytes each, and go
  # into one catalog transaction.
  commit_rows: 500000
  # How long a replaced or deleted row may stay in its partition before that is rewritten.
  purge_after: 1h

iceberg:
  # How far behind its table a snapshot may be when an engine loads it at /iceberg. At most 1m.
  max_lag: 5s
  # How long a snapshot's files stay after that. Give it more than the engine's longest query.
  snapshot_lifetime: 1h

storage:
  # Where the tables' files are: s3://bucket/prefix, gcs://bucket/prefix,
  # azure://account.blob.core.windows.net/container/prefix, or empty for a folder inside `data`.
  url: ""
  # For MinIO and other compatible stores, such as http://127.0.0.1:9000. Empty for the cloud's own.
  endpoint: ""
  # Empty: as the AWS environment says.
  region: ""
  # Both, or neither for the standard AWS credential chain. GCS needs both: an HMAC key.
  access_key: ""
  secret_key: ""
  # Azure needs one of these.
  azure_sas_token: ""
  azure_account_key: ""
  # Server-side encryption in S3: none, AES256 or aws:kms.
  encryption: none
  # For aws:kms. Empty: the account's default key.
  kms_key_id: ""
  # The local cache of files that are remote or encrypted.
  cache_bytes: 10GB

encryption:
  # Encrypts micropartitions and rejects: 32 bytes in base64, as from `openssl rand -base64 32`.
  # Empty: they are written in clear.
  key: ""
  # Earlier keys, which only read.
  old_keys: []
  # Brings existing data, encrypted or not, under `key` in the background.
  rekey: true
  # The ids of keys that are gone for good, so that the server starts without them.
  lost_keys: []

catalog:
  # jdbc:postgresql://host:5432/database, or empty for SQLite inside `data`.
  url: ""
  user: ""
  password: ""
  # Encrypts the credentials of stages; at least 16 characters. Empty: a key that is generated in
  # `data`, as secret.key.
  secret_key: ""
  # A catalog that was copied or moved by hand deletes none of the files in S3 that it came with.
  # true says that the original is gone for good, so that they are this catalog's.
  adopt_files: false

stages:
  # Folders that file:// stages may read, beside the inbox.
  file_roots: []

pipes:
  # How often a pipe lists its stage, unless it has a LIST_INTERVAL.
  list_interval: 10s
  # If set, event notifications over HTTP must carry this token.
  webhook_token: ""
  # How long Kafka records are gathered for one commit.
  commit_interval: 50ms

# For several servers on one PostgreSQL catalog and one bucket.
node:
  # Shown in system.nodes and in errors. Empty: the machine's name.
  name: ""
  # What this server does. One of the servers with `maintenance` does it, and the others stand by.
  roles: [ingest, query, maintenance]
  # How long this server may be silent before the others take over its work.
  lease: 10s

# SQL that the server runs at each start, such as CREATE STAGE and CREATE PIPE: a list of statements,
# or one script. ${NAME} stands for an environment variable.
setup: []
