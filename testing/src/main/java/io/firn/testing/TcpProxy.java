package io.firn.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Forwards a loopback port to another, and breaks connections on demand. */
public final class TcpProxy implements AutoCloseable {
  private final int targetPort;
  private final ServerSocket listener;
  private final Set<Link> links = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable String> swallowAfter = new AtomicReference<>();
  private final AtomicInteger swallowed = new AtomicInteger();
  private volatile boolean refusing;

  public TcpProxy(int targetPort) {
    this.targetPort = targetPort;
    try {
      listener = new ServerSocket();
      listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    inBackground(this::acceptAll);
  }

  public int port() {
    return listener.getLocalPort();
  }

  public URI endpoint() {
    return Loopback.http(port());
  }

  /** Resets the connections that are open now. */
  public void cut() {
    links.forEach(Link::reset);
  }

  /** While on, each new connection is reset at once. */
  public void refuse(boolean on) {
    refusing = on;
  }

  /** Begins an outage: cuts and refuses until {@link #start}. */
  public void stop() {
    refuse(true);
    cut();
  }

  public void start() {
    refuse(false);
  }

  /** Delivers the next request, and resets its connection in place of the reply. */
  public void swallowNextReply() {
    swallowReplyTo("");
  }

  /** The same, for the next request with this ASCII text in it, such as {@code COMMIT}. */
  public void swallowReplyTo(String text) {
    swallowAfter.set(text);
  }

  /** How many replies have been swallowed. */
  public int swallowed() {
    return swallowed.get();
  }

  @Override
  public void close() {
    try {
      listener.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      stop();
    }
  }

  private void acceptAll() {
    while (!listener.isClosed()) {
      try {
        Link link = new Link(listener.accept());
        links.add(link);
        inBackground(link::forwardRequests);
      } catch (IOException expected) {
        // The listener was closed, or the client gave up.
      }
    }
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "tcp-proxy");
    thread.setDaemon(true);
    thread.start();
  }

  private final class Link {
    private static final int BUFFER_BYTES = 64 << 10;

    private final Socket client;
    private final Socket server = new Socket();
    private volatile boolean swallowing;

    Link(Socket client) {
      this.client = client;
    }

    void forwardRequests() {
      try {
        if (refusing) {
          reset();
          return;
        }
        server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), targetPort));
        server.setTcpNoDelay(true);
        client.setTcpNoDelay(true);
        inBackground(this::forwardReplies);
        byte[] buffer = new byte[BUFFER_BYTES];
        for (int count; (count = client.getInputStream().read(buffer)) >= 0; ) {
          String text = swallowAfter.get();
          if (text != null
              && new String(buffer, 0, count, ISO_8859_1).contains(text)
              && swallowAfter.compareAndSet(text, null)) {
            swallowing = true;
          }
          server.getOutputStream().write(buffer, 0, count);
        }
        server.shutdownOutput();
      } catch (IOException e) {
        reset();
      }
    }

    private void forwardReplies() {
      try {
        byte[] buffer = new byte[BUFFER_BYTES];
        for (int count; (count = server.getInputStream().read(buffer)) >= 0; ) {
          // HTTP's go-ahead for the body is no reply yet.
          if (swallowing && !new String(buffer, 0, count, ISO_8859_1).startsWith("HTTP/1.1 100")) {
            swallowed.incrementAndGet();
            reset();
            return;
          }
          client.getOutputStream().write(buffer, 0, count);
        }
        links.remove(this);
        client.close();
        server.close();
      } catch (IOException e) {
        reset();
      }
    }

    void reset() {
      links.remove(this);
      for (Socket socket : List.of(client, server)) {
        try (socket) {
          socket.setSoLinger(true, 0);
        } catch (IOException expected) {
          // It is closed already.
        }
      }
    }
  }
}
