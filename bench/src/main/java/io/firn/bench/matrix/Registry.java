package io.firn.bench.matrix;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;

/** A schema registry that has one schema, under every id. */
public final class Registry implements AutoCloseable {
  private final HttpServer server;

  public Registry(String schema) throws IOException {
    byte[] reply = new ObjectMapper().writeValueAsBytes(Map.of("schema", schema));
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/schemas/ids/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, reply.length);
            exchange.getResponseBody().write(reply);
          }
        });
    server.start();
  }

  /** For the end of CREATE STAGE. */
  String property() {
    return " PROPERTIES = ('schema.registry.url' = 'http://127.0.0.1:%d')"
        .formatted(server.getAddress().getPort());
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
