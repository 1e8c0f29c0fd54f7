package io.firn.query.access;

import static io.firn.query.exec.Answer.flag;
import static io.firn.query.exec.Answer.text;
import static io.firn.query.exec.Answer.time;

import io.firn.catalog.Access;
import io.firn.catalog.AccessPolicy;
import io.firn.catalog.AccessRules.Grant;
import io.firn.catalog.AccessRules.Grantee;
import io.firn.catalog.AccessRules.Principal;
import io.firn.catalog.AccessRules.Target;
import io.firn.catalog.AccessRules.Token;
import io.firn.core.Caller;
import io.firn.core.Securable;
import io.firn.query.exec.Answer;
import io.firn.query.exec.ResultColumn;
import io.firn.query.exec.RowSource;
import io.firn.query.sql.AccessStatement;
import io.firn.query.sql.NamePattern;
import io.firn.query.sql.Option;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** SHOW USERS, ROLES, TOKENS and GRANTS. */
record AccessListings(Access access, AccessPolicy policy, Clock clock, Caller caller) {
  private static final List<ResultColumn> GRANTS =
      List.of(
          text("privilege"),
          text("granted_on"),
          text("name"),
          text("granted_to"),
          text("grantee_name"));

  Answer run(AccessStatement.Show show) {
    if (show instanceof AccessStatement.ShowPrincipals principals) {
      return principals.roles() ? roles(principals.like()) : users(principals.like());
    }
    if (show instanceof AccessStatement.ShowTokens tokens) {
      return tokens(tokens.user().map(this::existing));
    }
    if (show instanceof AccessStatement.ShowGrantsOn on) {
      Target target = GrantChanges.target(access, on.on());
      return new Answer(GRANTS, sink -> rights(grant -> grant.on().equals(target), sink));
    }
    if (show instanceof AccessStatement.ShowGrantsOf of) {
      String role = existing(of.role()).name();
      return new Answer(GRANTS, sink -> memberships((member, each) -> each.equals(role), sink));
    }
    Grantee grantee =
        ((AccessStatement.ShowGrantsTo) show)
            .grantee()
            .map(this::existing)
            .orElse(Grantee.user(caller.name()));
    Set<Grantee> all = policy.rules().standsFor(grantee);
    return new Answer(
        GRANTS,
        sink -> {
          memberships((member, role) -> all.contains(member), sink);
          rights(grant -> all.contains(grant.to()), sink);
        });
  }

  private Grantee existing(Grantee name) {
    Principals.require(policy.rules(), name);
    return name;
  }

  private void memberships(BiPredicate<Grantee, String> wanted, RowSource.Sink sink) {
    policy
        .rules()
        .principals()
        .forEach(
            (member, principal) ->
                principal.roles().stream()
                    .filter(role -> wanted.test(member, role))
                    .forEach(
                        role -> sink.row("USAGE", "ROLE", role, member.kind(), member.name())));
  }

  private void rights(Predicate<Grant> wanted, RowSource.Sink sink) {
    for (Grant grant : policy.rules().grants()) {
      Securable on = policy.names().get(grant.on());
      if (on != null && wanted.test(grant)) {
        String kind =
            grant.on().kind() == Target.Kind.PLACE ? on.kind().name() : grant.on().kind().name();
        sink.row(
            grant.right().name(),
            kind,
            on.path().isEmpty() ? null : on.name(),
            grant.to().kind(),
            grant.to().name());
      }
    }
  }

  /** Others than admins see themselves and their own roles. */
  private void each(boolean roles, String like, BiConsumer<String, Principal> action) {

    policy
        .rules()
        .principals()
        .forEach(
            (name, principal) -> {
              if (name.isRole() == roles
                  && NamePattern.matches(like, name.name())
                  && (roles
                      ? caller.isAdmin() || caller.roles().contains(name.name())
                      : caller.actsFor(name.name()))) {
                action.accept(name.name(), principal);
              }
            });
  }

  private Answer users(String like) {
    return new Answer(
        List.of(
            text("name"),
            time("created_on"),
            flag("disabled"),
            text("roles"),
            Answer.integer("tokens"),
            flag("has_rsa_public_key"),
            text("comment")),
        sink ->
            each(
                false,
                like,
                (name, user) ->
                    sink.row(
                        name,
                        user.createdAt(),
                        user.isDisabled(),
                        String.join(", ", user.roles()),
                        (long) user.tokens().size(),
                        !user.keys().isEmpty(),
                        user.options().get(Option.COMMENT))));
  }

  private Answer roles(String like) {
    return new Answer(
        List.of(text("name"), time("created_on"), text("roles"), text("comment")),
        sink ->
            each(
                true,
                like,
                (name, role) ->
                    sink.row(
                        name,
                        role.createdAt(),
                        String.join(", ", role.roles()),
                        role.options().get(Option.COMMENT))));
  }

  private Answer tokens(Optional<Grantee> only) {
    return new Answer(
        List.of(
            text("name"),
            text("user_name"),
            text("status"),
            time("expires_at"),
            time("created_on"),
            text("comment")),
        sink ->
            each(
                false,
                "%",
                (name, user) -> {
                  if (only.map(wanted -> wanted.name().equals(name)).orElse(true)) {
                    user.tokens()
                        .forEach(
                            token ->
                                sink.row(
                                    token.name(),
                                    name,
                                    status(user, token),
                                    token.expiresAt().orElse(null),
                                    token.createdAt(),
                                    token.comment().orElse(null)));
                  }
                }));
  }

  private String status(Principal user, Token token) {
    if (token.hasExpired(clock)) {
      return "EXPIRED";
    }
    return user.isDisabled() ? "DISABLED" : "ACTIVE";
  }
}
