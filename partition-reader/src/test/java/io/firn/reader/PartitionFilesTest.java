package io.firn.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.firn.catalog.Snapshot;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartitionFilesTest {
  private static final int FILE_BYTES = 100_000;

  @TempDir Path data;

  @Test
  void theCacheOutgrowsItsBoundOnlyForPinnedFiles() {
    try (ReaderFixture fixture = new ReaderFixture(data)) {
      List<String> contents =
          IntStream.range(0, 10).mapToObj(n -> String.valueOf(n).repeat(FILE_BYTES)).toList();
      fixture.addStored(contents.get(0).getBytes(UTF_8), 1);
      contents.subList(1, 10).forEach(content -> fixture.addInline(content.getBytes(UTF_8), 1));
      PartitionFiles files = new PartitionFiles(fixture.settings, fixture.store, 2 * FILE_BYTES);

      try (Snapshot snapshot = fixture.snapshot()) {
        PartitionFiles.Pinned held =
            files.locate(
                snapshot,
                new PartitionFiles.Columns(ReaderFixture.all(snapshot), Set.of()),
                Optional.empty());
        PartitionFiles.Pinned closedTwice =
            files.locate(
                snapshot,
                new PartitionFiles.Columns(ReaderFixture.all(snapshot), Set.of()),
                Optional.empty());
        assertThat(closedTwice.paths()).isEqualTo(held.paths());
        closedTwice.close();
        closedTwice.close();
        assertThat(held.paths())
            .zipSatisfy(contents, (path, content) -> assertThat(path).hasContent(content));

        held.close();
        assertThat(held.paths().subList(1, 10)).filteredOn(Files::exists).hasSize(2);
        try (PartitionFiles.Pinned again =
            files.locate(
                snapshot,
                new PartitionFiles.Columns(ReaderFixture.all(snapshot), Set.of()),
                Optional.empty())) {
          assertThat(again.paths())
              .zipSatisfy(contents, (path, content) -> assertThat(path).hasContent(content));
        }
      }
    }
  }

  @Test
  void aNewStartEmptiesTheCacheAndReusesNoName() {
    try (ReaderFixture fixture = new ReaderFixture(data)) {
      fixture.addInline(new byte[1], 1);
      List<Path> paths = new ArrayList<>();
      for (int start = 0; start < 2; start++) {
        try (Snapshot snapshot = fixture.snapshot();
            PartitionFiles.Pinned pinned =
                new PartitionFiles(fixture.settings, fixture.store)
                    .locate(
                        snapshot,
                        new PartitionFiles.Columns(ReaderFixture.all(snapshot), Set.of()),
                        Optional.empty())) {
          paths.addAll(pinned.paths());
        }
      }
      assertThat(paths.get(0)).doesNotExist();
      assertThat(paths.get(1)).exists();
    }
  }
}
