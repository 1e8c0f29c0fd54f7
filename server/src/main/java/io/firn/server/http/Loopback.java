package io.firn.server.http;

import com.google.common.net.InetAddresses;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.util.List;
import java.util.Optional;

/**
 * Keeps the server to this machine's own programs, since it has no authentication. A web page can
 * reach loopback too: its requests show a foreign Origin, or after DNS rebinding a foreign Host.
 */
public final class Loopback {
  private Loopback() {}

  public static void requireListenAddress(String host) {
    if (!isLoopback(host)) {
      throw new FirnException(
          ErrorCode.INVALID_SETTING,
          "http.host cannot be '%s': Firn has no authentication, so it listens only on a loopback address such as 127.0.0.1"
              .formatted(host));
    }
  }

  static Optional<FirnException> refusal(HttpServerRequest request) {
    List<String> hosts = request.headers().getAll(HttpHeaders.HOST);
    for (String host : hosts) {
      HostAndPort authority = HostAndPort.parseAuthority(host, -1);
      if (authority == null || !isLoopback(authority.host())) {
        return forbidden("The Host '" + host + "' is refused; use 127.0.0.1 or localhost");
      }
    }
    for (String origin : request.headers().getAll(HttpHeaders.ORIGIN)) {
      if (hosts.size() != 1 || !origin.equalsIgnoreCase("http://" + hosts.get(0))) {
        return forbidden("The Origin '" + origin + "' is refused, as it is not this server's own");
      }
    }
    return Optional.empty();
  }

  private static Optional<FirnException> forbidden(String message) {
    return Optional.of(new FirnException(ErrorCode.FORBIDDEN, message));
  }

  /** Judged by the text alone, because whoever owns a name decides what it resolves to. */
  private static boolean isLoopback(String host) {
    if (host.equals("127.0.0.1") || host.equalsIgnoreCase("localhost")) {
      return true;
    }
    boolean bracketed = host.startsWith("[") && host.endsWith("]");
    String address = bracketed ? host.substring(1, host.length() - 1) : host;
    return InetAddresses.isInetAddress(address)
        && InetAddresses.forString(address).isLoopbackAddress();
  }
}
