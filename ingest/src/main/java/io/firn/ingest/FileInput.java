package io.firn.ingest;

import io.firn.core.TableName;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A file of the inbox or of a stage as an input.
 *
 * @param destination empty for the inbox
 * @param changed when an inbox file was last written or moved
 * @param retryWith the options of a RETRY of an inbox file
 */
record FileInput(
    StagedFile file,
    TableName table,
    Optional<Destination> destination,
    Instant changed,
    Optional<Map<String, String>> retryWith)
    implements Input {
  static FileInput ofInbox(LocalFile file, TableName table, Instant changed) {
    return new FileInput(file, table, Optional.empty(), changed, Optional.empty());
  }

  static FileInput retried(LocalFile file, TableName table, Map<String, String> options) {
    return new FileInput(file, table, Optional.empty(), Instant.EPOCH, Optional.of(options));
  }

  static FileInput ofStage(StagedFile file, Destination destination) {
    return new FileInput(
        file, destination.table().name(), Optional.of(destination), Instant.MIN, Optional.empty());
  }

  @Override
  public Upload.File identity() {
    return new Upload.File(file.url(), file.name());
  }

  @Override
  public Recipe recipe(Transaction transaction) {
    if (destination.isEmpty()) {
      // FORCE is for one upload; here it would load a file again at every listing.
      Map<String, String> options = new HashMap<>(retryWith.orElse(Map.of()));
      options.put("FORCE", "FALSE");
      Recipe recipe = transaction.recipe(options);
      return retryWith.isPresent() ? recipe.retrying() : recipe;
    }
    if (destination.get().table().id() != transaction.table().id()) {
      throw Transaction.tableDropped(table);
    }
    return Recipe.forStage(destination.get(), file.size()).forFile(file);
  }

  @Override
  public Content content() {
    return new FileContent(file);
  }

  @Override
  public boolean isRemote() {
    return false;
  }

  @Override
  public boolean mayGrow() {
    return file.mayGrow();
  }

  @Override
  public boolean isLiveLog() {
    return file.isLiveLog();
  }

  @Override
  public String stamp() {
    return file.stamp();
  }

  /** The files of a dropped table do not bring it back. A new one in the inbox does. */
  @Override
  public boolean createsTable(Optional<Instant> droppedAt) {
    // File times run behind the clock by up to a timer tick.
    return destination.isEmpty()
        && droppedAt.map(dropped -> changed.plusMillis(10).isAfter(dropped)).orElse(true);
  }

  @Override
  public void keepForRereading() {}

  @Override
  public void confirm(boolean cut) {
    file.confirm(cut);
  }

  @Override
  public void close() {}
}
