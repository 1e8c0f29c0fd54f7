package io.firn.testing;

import com.google.common.base.Suppliers;
import java.net.URI;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.elasticmq.NodeAddress;
import org.elasticmq.rest.sqs.SQSRestServer;
import org.elasticmq.rest.sqs.SQSRestServerBuilder;
import software.amazon.awssdk.services.sqs.SqsClient;

/** ElasticMQ. It stands behind a proxy, so that its queues outlive an outage. */
public final class SqsServer implements AutoCloseable {
  private static final Supplier<SqsServer> SHARED = Suppliers.memoize(SqsServer::new);

  private final TcpProxy proxy;
  private final SQSRestServer server;
  private final SqsClient client;
  private final AtomicInteger queues = new AtomicInteger();

  /** A server of its own. */
  public SqsServer() {
    int port = Loopback.freePort();
    proxy = new TcpProxy(port);
    server =
        SQSRestServerBuilder.withInterface(Loopback.HOST)
            .withPort(port)
            .withServerAddress(new NodeAddress("http", Loopback.HOST, proxy.port(), ""))
            .start();
    server.waitUntilStarted();
    client = Loopback.aimedAt(proxy.endpoint(), SqsClient.builder()).build();
  }

  /** The one server of this JVM. Do not close it. */
  public static SqsServer shared() {
    return SHARED.get();
  }

  public URI endpoint() {
    return proxy.endpoint();
  }

  /** For a test's own requests. Do not close it. */
  public SqsClient client() {
    return client;
  }

  /** Returns the queue's URL. */
  public String newQueue() {
    String name = "queue-" + queues.incrementAndGet();
    return client.createQueue(request -> request.queueName(name)).queueUrl();
  }

  public void send(String queueUrl, String body) {
    client.sendMessage(request -> request.queueUrl(queueUrl).messageBody(body));
  }

  public void stop() {
    proxy.stop();
  }

  /** Starts again after {@link #stop}, with the same port and messages. */
  public void start() {
    proxy.start();
  }

  @Override
  public void close() {
    client.close();
    proxy.close();
    server.stopAndWait();
  }
}
