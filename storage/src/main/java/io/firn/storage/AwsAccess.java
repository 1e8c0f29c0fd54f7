package io.firn.storage;

import io.firn.core.Secret;
import java.net.URI;
import java.util.Optional;

/**
 * Where a service is and who calls it.
 *
 * @param endpoint of a compatible store; empty for AWS itself
 * @param region empty to take it from the environment
 * @param keys empty for the standard credential chain
 * @param role assumed with those credentials
 */
public record AwsAccess(
    Optional<URI> endpoint, Optional<String> region, Optional<Keys> keys, Optional<Role> role) {

  public record Keys(Secret accessKey, Secret secretKey, Optional<Secret> sessionToken) {}

  public record Role(String arn, Optional<Secret> externalId) {}
}
