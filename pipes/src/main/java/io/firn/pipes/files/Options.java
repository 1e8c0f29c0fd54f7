package io.firn.pipes.files;

import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** Checks that the options of stages and pipes share. */
final class Options {
  private Options() {}

  static void allow(String owner, Set<String> given, List<String> known) {
    for (String name : new TreeSet<>(given)) {
      if (!known.contains(name)) {
        throw invalid(
            "Unknown option '%s' for %s%s"
                .formatted(
                    name,
                    owner,
                    known.isEmpty() ? "" : "; the options are " + String.join(", ", known)));
      }
    }
  }

  /** A refusal does not repeat the text, which may hold a password. */
  static URI httpUrl(String option, String text) {
    FirnException refusal =
        invalid(option + " must be an https:// or http:// address with no user, password or query");
    try {
      URI uri = new URI(text);
      if (uri.getHost() == null
          || uri.getPort() > 0xFFFF
          || !String.valueOf(uri.getScheme()).matches("(?i)https?")
          || uri.getUserInfo() != null
          || uri.getQuery() != null
          || uri.getFragment() != null) {
        throw refusal;
      }
      return uri;
    } catch (URISyntaxException e) {
      throw refusal;
    }
  }

  /** Scheme, host and port, in lower case and without a default port. */
  static URI origin(URI uri) {
    String scheme = uri.getScheme().toLowerCase(Locale.ROOT);
    boolean usualPort = uri.getPort() == -1 || uri.getPort() == (scheme.equals("http") ? 80 : 443);
    return URI.create(
        scheme
            + "://"
            + uri.getHost().toLowerCase(Locale.ROOT)
            + (usualPort ? "" : ":" + uri.getPort()));
  }

  static FirnException invalid(String message) {
    return new FirnException(ErrorCode.INVALID_OPTION, message);
  }
}
