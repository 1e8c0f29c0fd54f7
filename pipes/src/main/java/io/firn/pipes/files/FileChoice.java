package io.firn.pipes.files;

import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Threads;
import io.firn.pipes.files.FileSource.Version;
import io.firn.query.load.StagedFiles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Finds the files that a statement means. */
final class FileChoice {
  private FileChoice() {}

  /**
   * In order of their names.
   *
   * @param wanted narrows each page of a listing
   */
  static List<Version> of(
      FileSource source, StagedFiles files, UnaryOperator<List<Version>> wanted, Runnable check) {
    Selection selection = new Selection(files.path(), files.pattern());
    List<Version> chosen = new ArrayList<>();
    if (files.names().isEmpty()) {
      source.list(
          selection.location(),
          page -> {
            check.run();
            chosen.addAll(
                wanted.apply(
                    page.stream()
                        .filter(file -> selection.isData(file.name()))
                        .filter(file -> selection.statementMatches(source, file.name()))
                        .toList()));
          });
    } else {
      List<String> paths = files.names().stream().map(selection::below).distinct().toList();
      chosen.addAll(wanted.apply(inParallel(paths, path -> named(source, path, check))));
    }
    chosen.sort(Comparator.comparing(Version::name));
    return chosen;
  }

  private static Version named(FileSource source, String path, Runnable check) {
    check.run();
    if (("/" + path + "/").contains("/../")) {
      throw new FirnException(ErrorCode.FORBIDDEN, "A name in FILES can have no '..': " + path);
    }
    return source
        .look(path)
        .orElseThrow(
            () ->
                new FirnException(
                    ErrorCode.NOT_FOUND,
                    "There is no file " + source.url() + path + "; nothing was loaded"));
  }

  static <T, R> List<R> inParallel(List<T> items, Function<T, R> request) {
    ExecutorService pool = Threads.pool("firn-fetch", FileLoads.FETCHES_AT_ONCE);
    try {
      List<CompletableFuture<R>> replies =
          items.stream()
              .map(item -> CompletableFuture.supplyAsync(() -> request.apply(item), pool))
              .toList();
      return replies.stream().map(CompletableFuture::join).toList();
    } catch (CompletionException e) {
      throw Trouble.explained(e);
    } finally {
      pool.shutdownNow();
    }
  }
}
