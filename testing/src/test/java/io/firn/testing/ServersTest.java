package io.firn.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.exception.SdkClientException;

class ServersTest {
  @Test
  void s3KeepsItsObjectsOverAStopAndCountsRequests() {
    S3Server s3 = S3Server.shared();
    String bucket = s3.newBucket();
    s3.put(bucket, "a", new byte[] {1, 2});
    Supplier<byte[]> read =
        () -> s3.client().getObjectAsBytes(get -> get.bucket(bucket).key("a")).asByteArray();
    s3.stop();
    assertThatThrownBy(read::get).isInstanceOf(SdkClientException.class);
    s3.start();
    assertThat(read.get()).containsExactly(1, 2);
    assertThat(s3.requests(S3Server.Method.PUT)).isEqualTo(1);
    assertThat(s3.requests(S3Server.Method.GET)).isEqualTo(1);
  }

  @Test
  void sqsKeepsItsMessagesOverAStop() {
    SqsServer sqs = SqsServer.shared();
    String queue = sqs.newQueue();
    assertThat(queue).startsWith(sqs.endpoint().toString());
    sqs.send(queue, "kept");
    sqs.stop();
    assertThatThrownBy(() -> sqs.send(queue, "lost")).isInstanceOf(SdkClientException.class);
    sqs.start();
    assertThat(
            sqs.client()
                .receiveMessage(get -> get.queueUrl(queue).maxNumberOfMessages(9))
                .messages())
        .extracting(message -> message.body())
        .containsExactly("kept");
  }

  @Test
  void aStatementWhoseReplyIsSwallowedTakesEffectAndOutlivesAStop() throws SQLException {
    Postgres postgres = Postgres.shared();
    try (TcpProxy proxy = new TcpProxy(postgres.port())) {
      String url = postgres.newDatabase(proxy.port());
      try (Connection connection = DriverManager.getConnection(url, Postgres.USER, "");
          Statement statement = connection.createStatement()) {
        proxy.swallowReplyTo("CREATE");
        assertThatThrownBy(() -> statement.execute("CREATE TABLE t AS SELECT 7"))
            .isInstanceOf(SQLException.class);
      }
      assertThat(proxy.swallowed()).isEqualTo(1);
      postgres.stop();
      postgres.start();
      try (Connection connection = DriverManager.getConnection(url, Postgres.USER, "");
          ResultSet rows = connection.createStatement().executeQuery("SELECT * FROM t")) {
        assertThat(rows.next()).isTrue();
        assertThat(rows.getInt(1)).isEqualTo(7);
      }
    }
  }
}
