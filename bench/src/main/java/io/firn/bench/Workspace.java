package io.firn.bench;

import com.github.luben.zstd.ZstdInputStream;
import io.firn.bench.data.Census;
import io.firn.bench.data.DataSet;
import io.firn.bench.data.FileFormat;
import io.firn.bench.engine.Folders;
import io.firn.bench.generate.Generator;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A scratch folder for inputs and engines. It goes at exit, and so does any engine still running.
 */
final class Workspace {
  static final Path CHECKOUT = Path.of(System.getProperty("firn.root", ".")).toAbsolutePath();

  private final Path folder;

  Workspace(Path parent) throws IOException {
    folder = Files.createTempDirectory(Files.createDirectories(parent), "run-").toAbsolutePath();
    Runtime.getRuntime().addShutdownHook(new Thread(this::cleanUp));
  }

  static String nameOf(Path file) {
    return file.getFileName().toString().replaceFirst("(\\.((nd)?jsonl?|xml|csv))?(\\.zst)?$", "");
  }

  Path folder() {
    return folder;
  }

  Path newFolder() throws IOException {
    return Files.createTempDirectory(folder, "part-");
  }

  List<DataSet> dataSets(List<Path> files, Set<Generator> generators, long seed, long size)
      throws IOException {
    List<DataSet> dataSets = new ArrayList<>();
    for (Path file : files) {

      System.err.println("Reading " + file);
      DataSet data = Census.take(nameOf(file), unpacked(file));
      if (data.records() == 0) {
        throw new IOException(file + " has no records");
      }
      dataSets.add(data);
    }
    for (Generator generator : generators) {
      System.err.println("Generating " + generator);
      dataSets.add(Census.take(generator.toString(), generate(generator, seed, size).file()));
    }
    return dataSets;
  }

  /** A generated file whose records are counted, but not read back. */
  DataSet generate(Generator generator, long seed, long bytes) throws IOException {
    Path file = newFolder().resolve(generator + ".ndjson");
    long records;
    try (OutputStream output = Files.newOutputStream(file)) {
      records = generator.write(seed, bytes, output);
    }
    Folders.sync(file); // or the first engine to sync would wait for it
    return new DataSet(generator.toString(), file, Files.size(file), records, 0, List.of());
  }

  Path unpacked(Path file) throws IOException {
    if (!file.toString().endsWith(".zst")) {
      return file;
    }
    Path plain = newFolder().resolve(FileFormat.of(file).inputName());
    try (InputStream input = new ZstdInputStream(Files.newInputStream(file))) {
      Files.copy(input, plain);
    }
    Folders.sync(plain);
    return plain;
  }

  private void cleanUp() {
    ProcessHandle.current()
        .children()
        .forEach(
            child -> {
              child.destroyForcibly();
              child.onExit().join();
            });
    try {
      Folders.delete(folder);
    } catch (IOException e) {
      System.err.println("Could not remove " + folder + ": " + e);
    }
  }
}
