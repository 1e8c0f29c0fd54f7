package io.firn.config;

import io.firn.core.Secret;
import java.nio.file.Path;
import java.security.interfaces.RSAPublicKey;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Every setting of a server. {@code firn.example.yaml} explains each one and gives its default.
 *
 * @param setup SQL to run at start, with its variables filled in; each may be several statements
 */
public record Settings(
    Path data,
    Operations operations,
    Http http,
    Auth auth,
    Limits limits,
    Inference inference,
    Ingest ingest,
    Query query,
    Maintenance maintenance,
    History history,
    Hybrid hybrid,
    Iceberg iceberg,
    Storage storage,
    EncryptionKeys encryption,
    Catalog catalog,
    Stages stages,
    Pipes pipes,
    NodeSettings node,
    List<Secret> setup) {

  /**
   * Hybrid tables.
   *
   * @param commitRows how many rows one load or statement may write
   * @param purgeAfter how long a replaced or deleted row may stay in its partition
   */
  public record Hybrid(int commitRows, Duration purgeAfter) {}

  public record Http(String host, int port, Optional<Tls> tls) {}

  /**
   * Tables as other engines read them.
   *
   * @param maxLag how far behind its table a snapshot may be when an engine is given it
   * @param snapshotLifetime how long it stays readable after that
   */
  public record Iceberg(Duration maxLag, Duration snapshotLifetime) {}

  /** PEM files: the certificate with its chain, and its private key. */
  public record Tls(Path certificate, Path key) {}

  /** The credentials that are not kept in the catalog. */
  public record Auth(List<UserKey> publicKeys, Optional<Secret> adminToken) {}

  public record UserKey(String user, RSAPublicKey key) {}

  /**
   * How the process logs and stops.
   *
   * @param logLevel debug, info, warn or error
   * @param stopGrace how long requests in flight get to finish when the server stops
   */
  public record Operations(String logLevel, boolean logsJson, Duration stopGrace) {}

  /** Input past one of these is refused by the setting's name. */
  public record Limits(long recordBytes, int nesting, long sqlBytes, long bodyBytes) {}

  /** Caps on typed paths. Values past them stay in raw. */
  public record Inference(int pathsPerTable, int keysPerObject) {}

  /**
   * How input is batched and where batches go.
   *
   * @param threads how many row groups are parsed and encoded at once
   * @param memoryBytes input held in memory at once, over all loads
   * @param partitionBytes input per micropartition
   * @param rowGroupBytes input per row group, the unit of parallel work
   * @param inlineBytes a partition stored in fewer bytes than this is committed inside the catalog
   * @param rawOnlyBytes a batch with less input than this gets no typed columns until it is merged
   * @param maxInlinePartitions per table; past it, small batches go to the object store
   * @param inboxSettle how long an inbox file must stay unchanged before it is read
   * @param inboxCutGrace how long an inbox file may end in mid-record before it counts as failed
   * @param inboxRescan how often the inbox is listed in case a change went unannounced
   */
  public record Ingest(
      int threads,
      long memoryBytes,
      long partitionBytes,
      long rowGroupBytes,
      long inlineBytes,
      long rawOnlyBytes,
      int maxInlinePartitions,
      Duration inboxSettle,
      Duration inboxCutGrace,
      Duration inboxRescan) {}

  /**
   * What queries may use.
   *
   * @param spillBytes empty for half of the free disk
   * @param useTypedColumns false makes every query scan all of raw, to check the optimisations
   */
  public record Query(
      int threads,
      long memoryBytes,
      Duration timeout,
      int maxConcurrent,
      int maxQueued,
      OptionalLong spillBytes,
      long copyBytes,
      long resultBytes,
      Duration resultRetention,
      boolean useTypedColumns) {}

  /**
   * Background work.
   *
   * @param merge false leaves small partitions as they are
   * @param flushAfter how long rows may stay inside the catalog
   * @param packAfter how long a partition rests before it is compressed harder
   * @param autoCluster whether a table without a clustering key may be given one
   * @param autoClusterBytes raw text that such a key may have rewritten, per table and day
   */
  public record Maintenance(
      boolean merge,
      Duration flushAfter,
      Duration packAfter,
      boolean autoCluster,
      long autoClusterBytes) {}

  /**
   * How long the past is kept.
   *
   * @param retention for time travel and UNDROP, of tables that have none of their own
   * @param loadLifetime of the record of a load
   * @param rejectLifetime of rejects, their loads' records, and gaps in Kafka offsets
   * @param maxBatches per table, how many of the newest loads have a record though they are no file
   *     and had no reject
   */
  public record History(
      Duration retention, Duration loadLifetime, Duration rejectLifetime, int maxBatches) {}

  /**
   * Where the tables' files are.
   *
   * @param url in S3, GCS or Azure, with no slash at the end; empty for the local store
   * @param accessKey present just when {@code secretKey} is; empty for the standard chain
   */
  public record Storage(
      Optional<String> url,
      Optional<String> endpoint,
      Optional<String> region,
      Optional<Secret> accessKey,
      Optional<Secret> secretKey,
      Optional<Secret> azureSasToken,
      Optional<Secret> azureAccountKey,
      Encryption encryption,
      Optional<String> kmsKeyId,
      long cacheBytes) {}

  /** Server-side encryption: none, AES256 or aws:kms. */
  public enum Encryption {
    NONE,
    AES256,
    KMS
  }

  /**
   * The catalog's database.
   *
   * @param url a JDBC URL of PostgreSQL, which may hold a password; empty for SQLite
   * @param secretKey encrypts the credentials of stages; empty for a key in the data folder
   * @param adoptFiles whether a catalog that was copied or moved may delete the files it came with
   */
  public record Catalog(
      Optional<Secret> url,
      Optional<String> user,
      Optional<Secret> password,
      Optional<Secret> secretKey,
      boolean adoptFiles) {}

  /** {@code fileRoots} are the absolute folders, beside the inbox, that stages may read. */
  public record Stages(List<Path> fileRoots) {}

  /**
   * Defaults of all pipes.
   *
   * @param commitInterval how long messages are gathered for one commit
   */
  public record Pipes(
      Duration listInterval, Optional<Secret> webhookToken, Duration commitInterval) {}

  public Path inbox() {
    return data.resolve("inbox");
  }

  /** The root of the local object store. */
  public Path store() {
    return data.resolve("store");
  }

  /** Copies that can be made again from the catalog or the store. */
  public Path cache() {
    return data.resolve("cache");
  }

  /** Scratch space, emptied at each start. */
  public Path scratch() {
    return data.resolve("tmp");
  }

  public Path catalogFile() {
    return data.resolve("catalog.db");
  }
}
