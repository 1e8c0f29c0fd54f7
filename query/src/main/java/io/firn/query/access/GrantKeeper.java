package io.firn.query.access;

import io.firn.catalog.Access;
import io.firn.catalog.AccessRules.Grant;
import io.firn.catalog.AccessRules.Target;
import io.firn.catalog.Container;
import io.firn.core.FirnException;
import io.firn.core.Securable;
import io.firn.core.TableName;
import io.firn.query.exec.Answer;
import io.firn.query.sql.External;
import io.firn.query.sql.GrantParser;
import io.firn.query.sql.Recall;
import io.firn.query.sql.Statement;
import io.firn.query.sql.TableChange;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the grants in step with statements that make, drop or rename objects. */
public record GrantKeeper(Access access) {
  private static final Logger LOG = LoggerFactory.getLogger(GrantKeeper.class);

  public Answer around(String sql, Statement statement, Supplier<Answer> work) {
    if (statement instanceof Statement.Changes
        || statement instanceof Statement.Lists
        || access.policy().rules().grants().stream()
            .allMatch(grant -> grant.on().kind() == Target.Kind.PLACE)) {
      return work.get();
    }
    Optional<Securable> name =
        created(statement).filter(any -> GrantParser.copiesGrants(sql)).map(Securable::of);
    Optional<Target> replaced = name.flatMap(access::target);
    List<Grant> copied =
        access.policy().rules().grants().stream()
            .filter(grant -> replaced.equals(Optional.of(grant.on())))
            .toList();
    try {
      Answer answer = work.get();
      if (!copied.isEmpty()) {
        name.flatMap(access::target).ifPresent(target -> copy(copied, target));
      }
      return answer;
    } finally {
      refresh();
    }
  }

  private void copy(List<Grant> grants, Target target) {
    access.change(
        rules ->
            rules.withGrants(
                grants.stream()
                    .filter(grant -> rules.find(grant.to()).isPresent())
                    .map(grant -> new Grant(grant.to(), grant.right(), target))
                    .toList()));
  }

  /** The statement is committed, so this may not fail it; the server tries again each second. */
  private void refresh() {
    try {
      access.refresh();
    } catch (FirnException e) {
      LOG.warn("The grants could not be read again: {}", e.getMessage());
    }
  }

  private static Optional<TableName> created(Statement statement) {
    if (statement instanceof Statement.ChangesTable changes
        && changes.change() instanceof TableChange.Creation creation) {
      return created(creation.create());
    }
    if (statement instanceof Statement.Recalls recalls
        && recalls.recall() instanceof Recall.CloneTable clone) {
      return Optional.of(clone.name());
    }
    if (statement instanceof Statement.OnExternal external
        && external.statement() instanceof External.Create create) {
      return Optional.of(create.table().name());
    }
    return statement instanceof Statement.CreateTable create
        ? Optional.of(create.table())
        : Optional.empty();
  }

  /** For a database or schema that is dropped. */
  public void forget(Container place) {
    List<String> path = place.securable().folded().path();
    Predicate<Grant> inside =
        grant ->
            grant.on().kind() == Target.Kind.PLACE
                && Collections.indexOfSubList(grant.on().path(), path) == 0;
    access.refresh();
    if (access.policy().rules().grants().stream().anyMatch(inside)) {
      access.change(rules -> rules.withoutGrants(inside));
    }
  }
}
