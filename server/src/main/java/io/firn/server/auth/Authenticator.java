package io.firn.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.hash.Hashing;
import io.firn.catalog.Access;
import io.firn.catalog.AccessPolicy;
import io.firn.catalog.AccessRules.Grantee;
import io.firn.catalog.AccessRules.Token;
import io.firn.config.PublicKeys;
import io.firn.config.Settings;
import io.firn.core.Caller;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Secret;
import java.security.SecureRandom;
import java.security.interfaces.RSAPublicKey;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells from a token who is calling, without asking the catalog. Anything else is UNAUTHORIZED. */
public final class Authenticator {
  private static final Identity ANYONE = new Identity(Caller.ADMIN, "");
  private static final int KEPT_JWTS = 1000;

  /** A JWT whose signature has been checked, which costs more than all the rest. */
  private record Verified(Jwt jwt, AccessPolicy policy, Identity identity) {}

  private final Settings settings;
  private final Access access;
  private final Clock clock;
  private final List<Settings.UserKey> configuredKeys;
  private final Optional<String> adminTokenHash;
  private final byte[] scopingKey;
  private final Cache<String, Verified> verified =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(KEPT_JWTS).build();

  public Authenticator(Settings settings, Access access, Clock clock) {
    this.settings = settings;
    this.access = access;
    this.clock = clock;
    configuredKeys = settings.auth().publicKeys();
    adminTokenHash = settings.auth().adminToken().map(Secret::reveal).map(AccessPolicy::hash);
    scopingKey = scopingKey(settings.catalog(), access);
    access.refresh();
  }

  /** Servers that share a catalog share the key; with a secret key, the catalog alone lacks it. */
  private static byte[] scopingKey(Settings.Catalog catalog, Access access) {
    if (catalog.url().isPresent()) {
      return Hashing.hmacSha256(access.signingKey())
          .hashString(catalog.secretKey().map(Secret::reveal).orElse(""), UTF_8)
          .asBytes();
    }
    byte[] key = new byte[32];
    new SecureRandom().nextBytes(key);
    return key;
  }

  /** Whether access control is on. Until then, everybody is the admin. */
  public boolean isEnforced() {
    return isEnforced(settings, access);
  }

  public static boolean isEnforced(Settings settings, Access access) {
    return settings.auth().adminToken().isPresent() || access.policy().rules().enforced();
  }

  public Identity identify(Optional<String> token) {
    return isEnforced() ? check(token, false) : ANYONE;
  }

  /** Keys in the settings close Snowflake's APIs, even while the rest is open. */
  public Identity forSnowflake(Optional<String> token, boolean mayBeScoped) {
    return isEnforced() || !configuredKeys.isEmpty() ? check(token, mayBeScoped) : ANYONE;
  }

  /** With it, the user can stream rows for an hour, while their credential lasts. */
  public String scopedToken(Identity identity) {
    return Jwt.scoped(identity, clock.instant(), scopingKey);
  }

  private Identity check(Optional<String> given, boolean mayBeScoped) {
    String token =
        given.orElseThrow(
            () -> refused("Send a token or a key-pair JWT as 'Authorization: Bearer <token>'"));
    // Only hashes are compared, so the time that it takes tells nothing of a token.
    String hash = AccessPolicy.hash(token);
    AccessPolicy policy = access.policy();
    if (adminTokenHash.filter(hash::equals).isPresent()) {
      return new Identity(Caller.ADMIN, settingsLabel(hash));
    }
    Optional<AccessPolicy.Holder> holder = policy.holder(hash);
    if (holder.isPresent()) {
      if (holder.get().token().hasExpired(clock)) {
        throw refused("The token has expired");
      }
      return new Identity(caller(policy, holder.get().user()), label(holder.get().token()));
    }
    Verified known = verified.getIfPresent(hash);
    if (known == null || !known.policy().equals(policy)) {
      Jwt jwt = Jwt.parse(token).orElseThrow(Authenticator::unknown);
      known =
          new Verified(jwt, policy, jwt.isKeyPair() ? signer(jwt, policy) : streamer(jwt, policy));
      verified.put(hash, known);
    }
    if (!mayBeScoped && !known.jwt().isKeyPair()) {
      throw refused("A token from /oauth/token is for streaming only");
    }
    known.jwt().checkTimes(clock.instant());
    return known.identity();
  }

  private Identity signer(Jwt jwt, AccessPolicy policy) {
    String user = jwt.subject().substring(jwt.subject().indexOf('.') + 1);
    return keys(policy, user)
        .filter(jwt::isSignedBy)
        .findAny()
        .map(key -> new Identity(caller(policy, user), Jwt.fingerprint(key)))
        .orElseThrow(
            () ->
                refused(
                    "The token was not signed with a key of its user; sub must be ACCOUNT.USER, and iss ACCOUNT.USER.SHA256:<fingerprint>"));
  }

  private Identity streamer(Jwt jwt, AccessPolicy policy) {
    String user = jwt.subject();
    if (!jwt.isScopedBy(scopingKey)) {
      throw refused(
          "The token is not a key-pair JWT in RS256, nor a current one from /oauth/token");
    }
    if (adminTokenHash.map(this::settingsLabel).filter(jwt.issuer()::equals).isPresent()) {
      return new Identity(Caller.ADMIN, jwt.issuer());
    }
    Stream<String> tokens =
        policy.rules().find(Grantee.user(user)).stream()
            .flatMap(found -> found.tokens().stream())
            .filter(token -> !token.hasExpired(clock))
            .map(Authenticator::label);
    if (Stream.concat(tokens, keys(policy, user).map(Jwt::fingerprint))
        .noneMatch(jwt.issuer()::equals)) {
      throw unknown();
    }
    return new Identity(caller(policy, user), jwt.issuer());
  }

  private Stream<RSAPublicKey> keys(AccessPolicy policy, String user) {
    return Stream.concat(
        configuredKeys.stream()
            .filter(each -> each.user().equalsIgnoreCase(user))
            .map(Settings.UserKey::key),
        policy.rules().find(Grantee.user(user)).stream()
            .flatMap(found -> found.keys().stream())
            .map(key -> PublicKeys.parse(key, "A user's key")));
  }

  /** Changes with {@code auth.admin_token}, and tells nothing of it. */
  private String settingsLabel(String tokenHash) {
    return "settings " + Hashing.hmacSha256(scopingKey).hashString(tokenHash, UTF_8);
  }

  private static String label(Token token) {
    return token.name() + " " + token.createdAt().toEpochMilli();
  }

  private Caller caller(AccessPolicy policy, String user) {
    if (!isEnforced()) {
      return Caller.unrestricted(Grantee.user(user).name());
    }
    return policy
        .caller(user)
        .orElseThrow(
            () ->
                refused(
                    Grantee.user(user).label()
                        + " is disabled, or has not been created with CREATE USER"));
  }

  private static FirnException unknown() {
    return refused("The token is wrong, or has been removed");
  }

  static FirnException refused(String message) {
    return new FirnException(ErrorCode.UNAUTHORIZED, message);
  }
}
