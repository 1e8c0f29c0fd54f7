package io.firn.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.firn.catalog.AccessRules.Grant;
import io.firn.catalog.AccessRules.Grantee;
import io.firn.catalog.AccessRules.Target;
import io.firn.catalog.AccessRules.Token;
import io.firn.core.Caller;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Right;
import io.firn.core.Securable;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The rules at one moment, with the names that their objects had then. It asks no database. */
public final class AccessPolicy {
  /** A token and the name of its user. */
  public record Holder(String user, Token token) {}

  private final AccessRules rules;
  private final Map<Target, Securable> names;
  private final Map<String, Holder> byTokenHash = new HashMap<>();
  private final Map<String, Caller> callers = new ConcurrentHashMap<>();

  AccessPolicy(AccessRules rules, Map<Target, Securable> names) {
    this.rules = rules;
    this.names = Map.copyOf(names);
    rules
        .principals()
        .forEach(
            (name, each) ->
                each.tokens()
                    .forEach(
                        token -> byTokenHash.put(token.hash(), new Holder(name.name(), token))));
  }

  /** A token is long and random, so a fast hash is as good as a slow one. */
  public static String hash(String token) {
    return Hashing.sha256().hashString(token, UTF_8).toString();
  }

  public AccessRules rules() {
    return rules;
  }

  /** A table that is dropped, but can be brought back, keeps its grants and has no name here. */
  public Map<Target, Securable> names() {
    return names;
  }

  public Optional<Holder> holder(String tokenHash) {
    return Optional.ofNullable(byTokenHash.get(tokenHash));
  }

  /** The same object until the policy changes. Empty for a user who is unknown or disabled. */
  public Optional<Caller> caller(String user) {
    Grantee name = Grantee.user(user);
    return rules
        .find(name)
        .filter(found -> !found.isDisabled())
        .map(
            found ->
                callers.computeIfAbsent(name.name(), any -> newCaller(name, found.createdAt())));
  }

  /** A caller of an earlier policy as this one has them. The built-in ones stay as they are. */
  public Caller renewed(Caller earlier) {
    return earlier.roles().contains(Grantee.PUBLIC.name())
        ? caller(earlier.name())
            .filter(now -> now.user().equals(earlier.user()))
            .orElseThrow(
                () ->
                    new FirnException(
                        ErrorCode.UNAUTHORIZED, "User " + earlier + " was dropped or disabled"))
        : earlier;
  }

  private Caller newCaller(Grantee user, Instant createdAt) {
    Set<Grantee> grantees = rules.standsFor(user);
    Map<Securable, Set<Right>> rights = new HashMap<>();
    for (Grant grant : rules.grants()) {
      Securable on = names.get(grant.on());
      if (on != null && grantees.contains(grant.to())) {
        rights.computeIfAbsent(on, any -> EnumSet.noneOf(Right.class)).add(grant.right());
      }
    }
    return new Caller(
        new Caller.User(user.name(), createdAt),
        grantees.stream().filter(Grantee::isRole).map(Grantee::name).toList(),
        rights);
  }
}
