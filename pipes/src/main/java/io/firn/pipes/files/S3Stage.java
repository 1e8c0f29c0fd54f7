package io.firn.pipes.files;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import io.firn.catalog.Definition;
import io.firn.core.Secret;
import io.firn.storage.AwsAccess;
import io.firn.storage.AwsClients;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The definition of an S3 stage, checked.
 *
 * @param url as written, ending in a slash
 * @param prefix empty, or ending in a slash
 */
record S3Stage(
    String url, String bucket, String prefix, Optional<URI> endpoint, Definition.Stage stage) {
  private static final Pattern URL =
      Pattern.compile("(?is)(s3|s3compat)://([a-z0-9][a-z0-9._-]{0,254})(?:/(.*))?");
  private static final List<String> OPTIONS =
      List.of("ENDPOINT", "REGION", "AWS_ROLE", "AWS_EXTERNAL_ID");
  private static final List<String> CREDENTIALS =
      List.of("AWS_KEY_ID", "AWS_SECRET_KEY", "AWS_TOKEN");

  static S3Stage of(Definition.Stage stage) {
    Matcher url = URL.matcher(stage.url());
    if (!url.matches()) {
      throw Options.invalid("The URL must be s3://bucket/folder/ or s3compat://bucket/folder/");
    }
    Options.allow("an S3 stage", stage.options().keySet(), OPTIONS);
    Options.allow("an S3 stage", stage.properties().keySet(), List.of());
    Options.allow("CREDENTIALS", stage.credentials().keySet(), CREDENTIALS);
    checkIdentity(stage);
    Optional<URI> endpoint =
        Optional.ofNullable(stage.options().get("ENDPOINT")).map(S3Stage::endpoint);
    if (url.group(1).equalsIgnoreCase("s3compat") && endpoint.isEmpty()) {
      throw Options.invalid("An s3compat:// stage needs ENDPOINT = 'host'");
    }
    String prefix = Objects.toString(url.group(3), "");
    return new S3Stage(
        Selection.asFolder(stage.url()), url.group(2), Selection.asFolder(prefix), endpoint, stage);
  }

  private static void checkIdentity(Definition.Stage stage) {
    Map<String, Secret> keys = stage.credentials();
    if (!keys.isEmpty()
        && !(keys.containsKey("AWS_KEY_ID") && keys.containsKey("AWS_SECRET_KEY"))) {
      throw Options.invalid("CREDENTIALS needs both AWS_KEY_ID and AWS_SECRET_KEY");
    }
    keys.forEach(
        (name, value) -> {
          // An HTTP client that refuses a header would quote it.
          if (value.reveal().isBlank()
              || !CharMatcher.inRange(' ', '~').matchesAllOf(value.reveal())) {
            throw Options.invalid(name + " must be printable ASCII, and not empty");
          }
        });
    Map<String, String> options = stage.options();
    if (options.containsKey("AWS_EXTERNAL_ID") && !options.containsKey("AWS_ROLE")) {
      throw Options.invalid("AWS_EXTERNAL_ID needs AWS_ROLE");
    }
    if (!options.getOrDefault("AWS_ROLE", "arn:").startsWith("arn:")) {
      throw Options.invalid("AWS_ROLE must be the role's ARN: arn:aws:iam::account:role/name");
    }
    if (!options.getOrDefault("REGION", "any").matches("[A-Za-z0-9-]{1,64}")) {
      throw Options.invalid("REGION must be a name such as eu-west-1");
    }
  }

  /** The same for every spelling of one endpoint. */
  static URI endpoint(String written) {
    URI uri = Options.httpUrl("ENDPOINT", written.contains("://") ? written : "https://" + written);
    if (uri.getPath().length() > 1) {
      throw Options.invalid("ENDPOINT takes no path; the bucket belongs in the URL");
    }
    return Options.origin(uri);
  }

  /** What the ledger's URLs start with. Buckets of one name at two endpoints are two buckets. */
  String ledgerRoot() {
    return endpoint.map(uri -> "s3compat://" + uri.getAuthority() + "/").orElse("s3://")
        + bucket
        + "/";
  }

  boolean isAt(Optional<String> otherEndpoint) {
    return endpoint.equals(otherEndpoint.map(other -> Options.origin(URI.create(other))));
  }

  AwsClients newClients() {
    Map<String, Secret> secrets = stage.credentials();
    Optional<AwsAccess.Keys> keys =
        Optional.ofNullable(secrets.get("AWS_KEY_ID"))
            .map(
                id ->
                    new AwsAccess.Keys(
                        id,
                        requireNonNull(secrets.get("AWS_SECRET_KEY")),
                        Optional.ofNullable(secrets.get("AWS_TOKEN"))));
    Optional<AwsAccess.Role> role =
        option("AWS_ROLE")
            .map(arn -> new AwsAccess.Role(arn, option("AWS_EXTERNAL_ID").map(Secret::new)));
    return new AwsClients(new AwsAccess(endpoint, option("REGION"), keys, role));
  }

  private Optional<String> option(String name) {
    return Optional.ofNullable(stage.options().get(name));
  }
}
