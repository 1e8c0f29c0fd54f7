package io.firn.core;

import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Who made a request, and what they may do. It never changes, and a check asks no database. */
public final class Caller {
  /** The built-in user, and the built-in role that holds ADMIN on the account. */
  public static final String ADMIN_NAME = "ADMIN";

  /** The server itself, and everybody on a server without access control. */
  public static final Caller ADMIN = unrestricted(ADMIN_NAME);

  /** A user who is dropped and created again is another one, who inherits nothing. */
  public record User(String name, Instant createdAt) {}

  private final User user;
  private final List<String> roles;
  private final Map<Securable, Set<Right>> rights = new HashMap<>();

  /** All that has a right on it or in it. */
  private final Set<Securable> entered = new HashSet<>();

  private final boolean admin;

  public Caller(User user, List<String> roles, Map<Securable, Set<Right>> granted) {
    this.user = user;
    this.roles = List.copyOf(roles);
    granted.forEach(
        (on, given) -> {
          rights.computeIfAbsent(on.folded(), key -> EnumSet.noneOf(Right.class)).addAll(given);
          entered.addAll(on.coveredBy());
        });
    admin = rights.getOrDefault(Securable.ACCOUNT, Set.of()).contains(Right.ADMIN);
  }

  /** One with every right, for whom the catalog need have no user. */
  public static Caller unrestricted(String name) {
    return new Caller(
        new User(name, Instant.EPOCH),
        List.of(ADMIN_NAME),
        Map.of(Securable.ACCOUNT, Set.of(Right.ADMIN)));
  }

  public User user() {
    return user;
  }

  public String name() {
    return user.name();
  }

  public List<String> roles() {
    return roles;
  }

  /** Whether they hold ADMIN on the account. */
  public boolean isAdmin() {
    return admin;
  }

  /** Whether they may see and cancel what that user runs. */
  public boolean actsFor(User other) {
    return admin || user.equals(other);
  }

  /** Whether they may see the tokens and grants of the user who has this name now. */
  public boolean actsFor(String name) {
    return admin || name().equals(name);
  }

  public boolean may(Right right, TableName table) {
    return admin || may(right, Securable.of(table));
  }

  /** Whether the right was granted on it, or on something that holds it. */
  public boolean may(Right right, Securable on) {
    if (admin) {
      return true;
    }
    for (Securable holder : on.coveredBy()) {
      Set<Right> held = rights.get(holder);
      if (held != null && (held.contains(right) || held.contains(Right.ADMIN))) {
        return true;
      }
    }
    return false;
  }

  /** Whether they may know that it exists: they have a right on it, or on something in it. */
  public boolean sees(Securable on) {
    return may(Right.READ, on) || may(Right.WRITE, on) || entered.contains(on.folded());
  }

  public boolean sees(TableName table) {
    return admin || sees(Securable.of(table));
  }

  public void require(Right right, TableName table) {
    if (!admin) {
      require(right, Securable.of(table));
    }
  }

  /** Fails with FORBIDDEN, in words that do not tell whether the object exists. */
  public void require(Right right, Securable on) {
    if (!may(right, on)) {
      throw new FirnException(
          ErrorCode.FORBIDDEN,
          "User %s lacks %s on %s; check the name, or ask an admin for a GRANT"
              .formatted(name(), right, on));
    }
  }

  public void requireAdmin() {
    require(Right.ADMIN, Securable.ACCOUNT);
  }

  @Override
  public String toString() {
    return name();
  }
}
