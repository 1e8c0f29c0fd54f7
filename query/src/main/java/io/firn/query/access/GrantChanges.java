package io.firn.query.access;

import com.google.common.collect.Sets;
import io.firn.catalog.Access;
import io.firn.catalog.AccessRules;
import io.firn.catalog.AccessRules.Grant;
import io.firn.catalog.AccessRules.Grantee;
import io.firn.catalog.AccessRules.Principal;
import io.firn.catalog.AccessRules.Target;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Securable;
import io.firn.query.sql.AccessStatement;
import io.firn.query.sql.SqlError;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** GRANT and REVOKE, of roles and of rights. */
final class GrantChanges {
  private GrantChanges() {}

  static Outcome membership(AccessRules rules, AccessStatement.Membership change) {
    Grantee member = change.member();
    Principal old = Principals.require(rules, member);
    for (Grantee role : change.roles()) {
      Principals.require(rules, role);
      if (role.equals(Grantee.PUBLIC)) {
        throw SqlError.invalid("Every user has role PUBLIC, always");
      }
      if (change.grants() && rules.standsFor(role).contains(member)) {
        throw SqlError.invalid(member.label() + " would hold itself through role " + role.name());
      }
      if (!change.grants()
          && role.equals(Grantee.ADMIN_ROLE)
          && member.equals(Grantee.ADMIN_USER)) {
        throw SqlError.invalid("User ADMIN always has role ADMIN");
      }
    }
    Set<String> names =
        change.roles().stream().map(Grantee::name).collect(Collectors.toCollection(TreeSet::new));
    Set<String> roles =
        change.grants() ? Sets.union(old.roles(), names) : Sets.difference(old.roles(), names);
    if (!change.grants() && roles.equals(old.roles())) {
      return new Outcome(
          rules,
          "Nothing was revoked: that was not granted to "
              + member.kind()
              + " "
              + member.name()
              + " itself.");
    }
    return new Outcome(
        rules.with(member, old.withRoles(roles)),
        done(change.grants(), "ROLE " + String.join(", ", names), member));
  }

  static Outcome rights(AccessRules rules, AccessStatement.Rights change, Target target) {
    Grantee grantee = change.grantee();
    Principals.require(rules, grantee);
    List<Grant> named =
        change.rights().stream()
            .map(right -> new Grant(grantee, right, target))
            .filter(grant -> change.grants() || rules.grants().contains(grant))
            .toList();
    if (named.isEmpty()) {
      return new Outcome(
          rules,
          change.rights().isEmpty()
              ? "Nothing was done." + change.note()
              : "Nothing was revoked: that was not granted to %s %s on %s itself."
                  .formatted(grantee.kind(), grantee.name(), change.on()));
    }
    if (!change.grants() && named.contains(Grant.BUILT_IN)) {
      throw SqlError.invalid("Role ADMIN always has ADMIN on the account");
    }
    String what =
        named.stream().map(grant -> grant.right().name()).collect(Collectors.joining(", "))
            + " on "
            + change.on();
    return new Outcome(
        change.grants() ? rules.withGrants(named) : rules.withoutGrants(named::contains),
        done(change.grants(), what, grantee) + change.note());
  }

  static Target target(Access access, Securable on) {
    return access
        .target(on)
        .orElseThrow(
            () ->
                on.kind() == Securable.Kind.STAGE
                    ? new FirnException(
                        ErrorCode.NOT_FOUND, "Stage " + on.name() + " does not exist")
                    : new FirnException(
                        ErrorCode.UNKNOWN_TABLE,
                        "There is no table or view "
                            + on.name()
                            + "; create it first, or grant the right on its schema"));
  }

  private static String done(boolean grants, String what, Grantee grantee) {
    return (grants ? "Granted " + what + " to " : "Revoked " + what + " from ")
        + grantee.kind()
        + " "
        + grantee.name()
        + ".";
  }
}
