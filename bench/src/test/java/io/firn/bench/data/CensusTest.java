package io.firn.bench.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CensusTest {
  @Test
  void probesOnlyPathsThatEveryEngineReadsAlike(@TempDir Path folder) throws IOException {
    String records =
        """
        {"n": 5, "a": {"b": {"deep": -2}, "text": "😂\\u00e9"}, "mixed": 1, "day": "2024-05-01", "it's": 1}
        {"n": null, "a": {"text": "\\n"}, "mixed": "one", "fraction": 1.5, "list": [1]}
        {"n": 7, "huge": 9007199254740993}
        """;

    DataSet data = Census.take("sample", Files.writeString(folder.resolve("sample"), records));

    assertThat(data.records()).isEqualTo(3);
    assertThat(data.paths()).isEqualTo(9);
    assertThat(data.probes())
        .containsExactly(
            new Probe(List.of("n"), Probe.Kind.INTEGER, 2, 12),
            new Probe(List.of("a", "b", "deep"), Probe.Kind.INTEGER, 1, -2),
            new Probe(List.of("a", "text"), Probe.Kind.STRING, 2, 3));
  }
}
