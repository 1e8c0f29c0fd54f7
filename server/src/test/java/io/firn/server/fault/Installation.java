package io.firn.server.fault;

import io.firn.testing.KafkaBroker;
import io.firn.testing.Loopback;
import io.firn.testing.Postgres;
import io.firn.testing.S3Server;
import io.firn.testing.SqsServer;
import io.firn.testing.TcpProxy;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;

/** Servers with one table, and all that they depend on. Only the servers go through the proxies. */
final class Installation implements AutoCloseable {
  enum Kind {
    /** On PostgreSQL and S3. */
    THREE_NODES,
    SQLITE_AND_LOCAL_STORE
  }

  static final int KAFKA_PARTITIONS = 3;

  /**
   * Small, so that inline, raw-only and stored partitions and their merges all occur in seconds.
   */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "http.port", "0",
          "ingest.partition_bytes", "256KB",
          "ingest.row_group_bytes", "64KB",
          "ingest.inline_bytes", "8KB",
          "ingest.raw_only_bytes", "2KB",
          "ingest.max_inline_partitions", "48",
          "maintenance.flush_after", "1s");

  final Tally tally = new Tally();
  final String bucket = S3Server.shared().newBucket();
  final String queue = SqsServer.shared().newQueue();
  final TcpProxy toS3 = new TcpProxy(S3Server.shared().port());
  final TcpProxy toSqs = new TcpProxy(SqsServer.shared().endpoint().getPort());
  final TcpProxy toCatalog = new TcpProxy(Postgres.shared().port());
  final KafkaBroker broker;
  final String topic;

  /** That of the first server. */
  final Disk disk;

  final Servers servers;

  /** Held for a producer's transaction and for an outage, so the producer knows each outcome. */
  final Semaphore brokerTurn = new Semaphore(1, true);

  Installation(Kind kind, KafkaBroker broker, Path folder, Path log) throws IOException {
    this.broker = broker;
    topic = broker.newTopic(KAFKA_PARTITIONS);
    Map<String, String> settings = new HashMap<>(SETTINGS);
    if (kind == Kind.THREE_NODES) {
      settings.putAll(S3Server.shared().storageSettings(S3Server.shared().newBucket()));
      settings.put("storage.endpoint", toS3.endpoint().toString());
      // Unprepared, so that the proxy sees each COMMIT as text.
      settings.put(
          "catalog.url", Postgres.shared().newDatabase(toCatalog.port()) + "?prepareThreshold=0");
      settings.put("catalog.user", Postgres.USER);
      settings.put("catalog.secret_key", "the same on every node");
      settings.put("node.lease", "2s");
    }
    settings.put("setup", setup());
    disk = new Disk(folder.resolve("disk"));
    servers = new Servers(log, tally);
    for (int node = 0; node < (kind == Kind.THREE_NODES ? 3 : 1); node++) {
      servers.add(
          node == 0 ? disk.data() : folder.resolve("data-" + node),
          folder.resolve("tmp-" + node),
          settings);
    }
  }

  private String setup() {
    return """
        CREATE TABLE IF NOT EXISTS records;
        CREATE OR REPLACE STAGE landing URL = 's3compat://%s/in/' ENDPOINT = '%s' REGION = '%s'
          CREDENTIALS = (AWS_KEY_ID = '%s' AWS_SECRET_KEY = '%s');
        CREATE OR REPLACE PIPE from_s3 AUTO_INGEST = TRUE QUEUE_URL = '%s' LIST_INTERVAL = '2s'
          AS COPY INTO records FROM @landing;
        CREATE OR REPLACE STAGE stream URL = 'kafka://%s/%s'
          PROPERTIES = ('session.timeout.ms' = '2000', 'heartbeat.interval.ms' = '200',
                          'default.api.timeout.ms' = '2000');
        CREATE OR REPLACE PIPE from_kafka AUTO_INGEST = TRUE GROUP_ID = 'group-%s'
          AS COPY INTO records FROM @stream;
        """
        .formatted(
            bucket,
            toS3.endpoint(),
            Loopback.REGION,
            Loopback.ACCESS_KEY,
            Loopback.SECRET_KEY,
            toSqs.endpoint().resolve(URI.create(queue).getPath()),
            broker.address(),
            topic,
            topic);
  }

  @Override
  public void close() throws InterruptedException {
    try (disk;
        toS3;
        toSqs;
        toCatalog) {
      servers.close();
    }
  }
}
