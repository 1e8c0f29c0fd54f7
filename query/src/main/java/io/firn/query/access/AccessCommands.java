package io.firn.query.access;

import static java.util.Objects.requireNonNull;

import io.firn.catalog.Access;
import io.firn.catalog.AccessPolicy;
import io.firn.catalog.AccessRules;
import io.firn.catalog.AccessRules.Target;
import io.firn.catalog.AccessRules.Token;
import io.firn.catalog.Catalog;
import io.firn.catalog.Container;
import io.firn.config.Settings;
import io.firn.core.Caller;
import io.firn.core.Namespace;
import io.firn.core.Secret;
import io.firn.core.Securable;
import io.firn.core.TableName;
import io.firn.query.exec.Answer;
import io.firn.query.sql.AccessStatement;
import io.firn.query.sql.SqlError;
import io.firn.query.system.Inventory;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Changes users, roles, tokens and grants. Each change is logged with who made it. */
public final class AccessCommands {
  private static final Logger LOG = LoggerFactory.getLogger(AccessCommands.class);

  private final Settings settings;
  private final Catalog catalog;
  private final Clock clock;
  private final Caller caller;
  private final Access access;
  private final Instant now;

  public AccessCommands(Settings settings, Catalog catalog, Clock clock, Caller caller) {
    this.settings = settings;
    this.catalog = catalog;
    this.clock = clock;
    this.caller = caller;
    this.access = catalog.access();
    this.now = clock.instant().truncatedTo(ChronoUnit.MICROS);
  }

  public Answer run(AccessStatement statement) {
    if (statement instanceof AccessStatement.Show show) {
      access.refresh();
      return new AccessListings(access, access.policy(), clock, caller).run(show);
    }
    if (statement instanceof AccessStatement.AddToken add) {
      return addToken(add);
    }
    if (statement instanceof AccessStatement.Rights rights) {
      Target target = target(rights);
      return Answer.status(change(rules -> GrantChanges.rights(rules, rights, target)).status());
    }
    return Answer.status(change(rules -> apply(rules, statement)).status());
  }

  private Outcome apply(AccessRules rules, AccessStatement statement) {
    if (statement instanceof AccessStatement.Create create) {
      return Principals.create(rules, create, now);
    }
    if (statement instanceof AccessStatement.Alter alter) {
      return Principals.alter(rules, alter);
    }
    if (statement instanceof AccessStatement.Drop drop) {
      return Principals.drop(rules, drop);
    }
    return statement instanceof AccessStatement.RemoveToken remove
        ? TokenChanges.remove(rules, remove)
        : GrantChanges.membership(rules, (AccessStatement.Membership) statement);
  }

  private Answer addToken(AccessStatement.AddToken add) {
    String secret = add.secret().map(Secret::reveal).orElseGet(TokenChanges::newSecret);
    Token token =
        new Token(
            add.name(), AccessPolicy.hash(secret), now, add.life().map(now::plus), add.comment());
    Outcome outcome =
        change(rules -> TokenChanges.add(rules, add, token, settings.auth().adminToken()));
    String shown =
        add.secret().isEmpty() && TokenChanges.isInUse(outcome.rules(), token) ? secret : null;
    return new Answer(
        List.of(Answer.text("token_name"), Answer.text("token_secret"), Answer.text("status")),
        sink -> sink.row(add.name(), shown, outcome.status()));
  }

  private Outcome change(Function<AccessRules, Outcome> step) {
    AtomicReference<Outcome> last = new AtomicReference<>();
    access.change(
        rules -> {
          Outcome next = step.apply(rules);
          String note = next.rules().enforced() == rules.enforced() ? "" : turnOn(next.rules());
          last.set(new Outcome(next.rules(), next.status() + note));
          return next.rules();
        });
    Outcome outcome = requireNonNull(last.get());
    LOG.info("By {}: {}", caller, outcome.status());
    return outcome;
  }

  /** The first token or key closes the server, which must leave somebody able to run it. */
  private String turnOn(AccessRules rules) {
    if (settings.auth().adminToken().isPresent()) {
      return "";
    }
    if (rules.principals().entrySet().stream()
        .noneMatch(
            each ->
                each.getValue().hasCredential()
                    && !each.getValue().isDisabled()
                    && rules.isAdmin(each.getKey()))) {
      throw SqlError.invalid(
          "The first token or key turns access control on, so it must be an admin's; start with ALTER USER admin ADD TOKEN first");
    }
    return " Access control is on from now.";
  }

  private Target target(AccessStatement.Rights rights) {
    Securable on = rights.on();
    if (on.kind() == Securable.Kind.DATABASE || on.kind() == Securable.Kind.SCHEMA) {
      Container place =
          new Inventory(catalog, caller)
              .require(new Container(on.path().get(0), on.path().stream().skip(1).findFirst()));
      if (place.schema().filter(TableName::isBuiltInSchema).isPresent()) {
        throw SqlError.invalid(
            place.label() + " takes no grants; it shows each user what they may read");
      }
      // One that exists only through its tables would otherwise vanish, and leave its grants.
      if (rights.grants() && !place.holds(Container.of(Namespace.DEFAULT))) {
        catalog.tables().containers().create(place, Optional.empty());
      }
    }
    return GrantChanges.target(access, on);
  }
}
