package io.firn.ingest;

import io.firn.catalog.Table;
import io.firn.config.Settings;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.typeinfer.BatchBuilder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Loads the files of one statement in one commit, or none of them if one fails. */
final class AtomicLoad implements AutoCloseable {
  private final Services services;
  private final Executor workers;
  private final Replacing replacing;
  private final Transaction transaction;
  private BatchBuilder builder;
  private boolean wroteRows;

  AtomicLoad(Services services, Executor workers, Replacing replacing, Table table) {
    this.replacing = replacing;
    this.services = services;
    this.workers = workers;
    transaction = new Transaction(services, table);
    builder = transaction.newBatch(0);
  }

  List<LoadResult> load(List<FileInput> files, BooleanSupplier cancelled) {
    Function<Input, Earlier> ledger = Earlier.lookUp(services, transaction.table(), files);
    Set<String> urls = new HashSet<>();
    List<Conclusion> conclusions = new ArrayList<>();
    Runnable checkWanted =
        () -> {
          services.checkRunning();
          if (cancelled.getAsBoolean()) {
            throw new FirnException(
                ErrorCode.QUERY_CANCELLED, "The COPY was cancelled; nothing was loaded");
          }
        };
    for (FileInput file : files) {
      checkWanted.run();
      Conclusion conclusion =
          urls.add(file.file().url())
              ? read(file, ledger.apply(file), checkWanted)
              : Conclusion.SETTLED;
      if (conclusion.result().status() == LoadResult.Status.LOAD_FAILED) {
        transaction.commit(List.of(conclusion), false);
        throw new FirnException(
            ErrorCode.MALFORMED_INPUT,
            "File '%s', %s. Nothing was loaded; mend the file, or set ON_ERROR to SKIP_FILE or CONTINUE"
                .formatted(file.file().name(), conclusion.result().firstError().orElse("")));
      }
      conclusions.add(conclusion);
    }
    transaction.append(builder, !wroteRows);
    replacing.commit(transaction, conclusions, checkWanted);
    return conclusions.stream().map(Conclusion::result).toList();
  }

  private Conclusion read(FileInput file, Earlier earlier, Runnable checkWanted) {
    Settings.Ingest settings = services.settings().ingest();
    if (builder.rawBytes() >= settings.rowGroupBytes()) {
      writeBatch();
    }
    Optional<Conclusion> small =
        SmallRead.suits(file, settings)
            ? SmallRead.into(builder, new Loading(services, transaction, file, earlier), services)
            : Optional.empty();
    return small.orElseGet(
        () -> {
          writeBatch();
          return SegmentPipeline.run(
              services,
              workers,
              transaction,
              new Loading(services, transaction, file, earlier),
              checkWanted);
        });
  }

  private void writeBatch() {
    transaction.append(builder, false);
    wroteRows = true;
    builder.close();
    builder = transaction.newBatch(0);
  }

  @Override
  public void close() {
    builder.close();
    transaction.close();
  }
}
