package io.firn.query.access;

import io.firn.catalog.AccessPolicy;
import io.firn.catalog.AccessRules;
import io.firn.catalog.AccessRules.Grantee;
import io.firn.catalog.AccessRules.Principal;
import io.firn.catalog.AccessRules.Token;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Secret;
import io.firn.query.sql.AccessStatement;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** ADD TOKEN and REMOVE TOKEN. */
final class TokenChanges {
  private static final int TOKEN_BYTES = 24;

  private TokenChanges() {}

  static Outcome add(
      AccessRules rules, AccessStatement.AddToken add, Token token, Optional<Secret> adminToken) {
    Principal user = Principals.require(rules, add.user());
    String subject = subject(add.name(), add.user());
    if (user.tokens().stream().anyMatch(each -> each.name().equals(add.name()))) {
      if (!add.ifNotExists()) {
        throw new FirnException(ErrorCode.ALREADY_EXISTS, subject + " already exists");
      }
      return new Outcome(rules, subject + " already exists.");
    }
    if (adminToken
            .map(Secret::reveal)
            .map(AccessPolicy::hash)
            .filter(token.hash()::equals)
            .isPresent()
        || isInUse(rules, token)) {
      throw new FirnException(ErrorCode.ALREADY_EXISTS, "Another token has this SECRET");
    }
    List<Token> tokens = Stream.concat(user.tokens().stream(), Stream.of(token)).toList();
    return new Outcome(rules.with(add.user(), user.withTokens(tokens)), subject + " added.");
  }

  static boolean isInUse(AccessRules rules, Token token) {
    return rules.principals().values().stream()
        .flatMap(each -> each.tokens().stream())
        .anyMatch(each -> each.hash().equals(token.hash()));
  }

  static Outcome remove(AccessRules rules, AccessStatement.RemoveToken remove) {
    Principal user = Principals.require(rules, remove.user());
    List<Token> kept =
        user.tokens().stream().filter(each -> !each.name().equals(remove.name())).toList();
    if (kept.size() < user.tokens().size()) {
      return new Outcome(
          rules.with(remove.user(), user.withTokens(kept)),
          subject(remove.name(), remove.user()) + " removed.");
    }
    // Without the name, which may be a secret that was pasted in its place.
    String status = remove.user().label() + " has no token of this name; SHOW TOKENS lists them.";
    if (!remove.ifExists()) {
      throw new FirnException(ErrorCode.NOT_FOUND, status);
    }
    return new Outcome(rules, status);
  }

  static String newSecret() {
    byte[] bytes = new byte[TOKEN_BYTES];
    new SecureRandom().nextBytes(bytes);
    return "firn_" + HexFormat.of().formatHex(bytes);
  }

  private static String subject(String token, Grantee user) {
    return "Token " + token + " of user " + user.name();
  }
}
