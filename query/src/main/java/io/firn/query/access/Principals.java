package io.firn.query.access;

import com.google.common.collect.Maps;
import io.firn.catalog.AccessRules;
import io.firn.catalog.AccessRules.Grantee;
import io.firn.catalog.AccessRules.Principal;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.query.sql.AccessStatement;
import io.firn.query.sql.SqlError;
import io.firn.query.sql.Statement.IfExists;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** CREATE, ALTER and DROP of users and roles. */
final class Principals {
  private Principals() {}

  static Outcome create(AccessRules rules, AccessStatement.Create create, Instant now) {
    Grantee name = create.name();
    if (rules.find(name).isPresent() && create.ifExists() != IfExists.REPLACE) {
      if (create.ifExists() == IfExists.FAIL) {
        throw new FirnException(ErrorCode.ALREADY_EXISTS, name.label() + " already exists");
      }
      return new Outcome(rules, name.label() + " already exists.");
    }
    return new Outcome(
        rules.without(notBuiltIn(name)).with(name, set(Principal.blank(now), create.options())),
        name.label() + " created.");
  }

  static Outcome alter(AccessRules rules, AccessStatement.Alter alter) {
    Grantee name = alter.name();
    return alter.ifExists() && rules.find(name).isEmpty()
        ? new Outcome(rules, absent(name))
        : new Outcome(
            rules.with(name, set(require(rules, name), alter.options())),
            name.label() + " altered.");
  }

  static Outcome drop(AccessRules rules, AccessStatement.Drop drop) {
    Grantee name = drop.name();
    if (drop.ifExists() && rules.find(name).isEmpty()) {
      return new Outcome(rules, absent(name));
    }
    require(rules, name);
    return new Outcome(rules.without(notBuiltIn(name)), name.label() + " dropped.");
  }

  private static Principal set(Principal old, Map<String, String> given) {
    Map<String, String> options = new HashMap<>(old.options());
    options.putAll(given);
    return old.withOptions(Maps.filterValues(options, value -> !value.isEmpty()));
  }

  private static Grantee notBuiltIn(Grantee name) {
    if (name.isBuiltIn()) {
      throw SqlError.invalid(name.label() + " is built in, and cannot be dropped or replaced");
    }
    return name;
  }

  private static String absent(Grantee name) {
    return name.label() + " does not exist.";
  }

  /** It suggests no name, since whoever has ADMIN on one table gets here. */
  static Principal require(AccessRules rules, Grantee name) {
    Grantee other = new Grantee(!name.isRole(), name.name());
    return rules
        .find(name)
        .orElseThrow(
            () ->
                new FirnException(
                    ErrorCode.NOT_FOUND,
                    absent(name)
                        + (rules.find(other).isPresent()
                            ? " Did you mean " + other.kind() + " " + other.name() + "?"
                            : "")));
  }
}
