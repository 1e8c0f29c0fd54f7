package io.firn.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.firn.core.Secret;
import io.firn.testing.Loopback;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class AwsClientsTest {
  private static final String ROLE_CREDENTIALS =
      """
      <AssumeRoleResponse><AssumeRoleResult><Credentials>
        <AccessKeyId>role-key</AccessKeyId><SecretAccessKey>role-secret</SecretAccessKey>
        <SessionToken>role-token</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration>
      </Credentials></AssumeRoleResult></AssumeRoleResponse>""";

  private final List<String> requests = new CopyOnWriteArrayList<>();

  @Test
  void aRoleIsAssumedOnceWithItsExternalIdAndThenSignsTheRequests() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    AwsAccess access =
        new AwsAccess(
            Optional.of(
                URI.create("http://" + Loopback.HOST + ":" + server.getAddress().getPort())),
            Optional.of(Loopback.REGION),
            Optional.of(
                new AwsAccess.Keys(
                    new Secret("own-key"), new Secret("own-secret"), Optional.empty())),
            Optional.of(new AwsAccess.Role("reader", Optional.of(new Secret("tenant-7")))));
    try (AwsClients clients = new AwsClients(access)) {
      List.of("a", "b")
          .forEach(key -> clients.s3().deleteObject(request -> request.bucket("files").key(key)));
    } finally {
      server.stop(0);
    }
    assertThat(requests).hasSize(3);
    assertThat(requests.get(0))
        .contains("Credential=own-key/", "RoleArn=reader", "ExternalId=tenant-7");
    assertThat(requests.get(2)).contains("/files/b", "Credential=role-key/", "role-token");
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      requests.add(
          exchange.getRequestURI() + " " + exchange.getRequestHeaders().values() + " " + body);
      exchange.sendResponseHeaders(body.isEmpty() ? 204 : 200, body.isEmpty() ? -1 : 0);
      if (!body.isEmpty()) {
        exchange.getResponseBody().write(ROLE_CREDENTIALS.getBytes(UTF_8));
      }
    }
  }
}
