package io.firn.ingest;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.TableName;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/** An inbox file as it was at one look: only that many bytes are read, and only if they stay. */
final class InboxFile implements Input {
  /** What the file system says about a file. {@code changed} is the last write, move or chmod. */
  record State(long size, Instant modified, Instant changed, String inode, boolean regular) {
    static State of(Path file) throws IOException {
      boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
      Map<String, Object> read =
          Files.readAttributes(
              file,
              unix ? "unix:size,lastModifiedTime,ctime,ino,isRegularFile" : "*",
              LinkOption.NOFOLLOW_LINKS);
      return new State(
          (Long) requireNonNull(read.get("size")),
          ((FileTime) requireNonNull(read.get("lastModifiedTime"))).toInstant(),
          ((FileTime) requireNonNull(read.get(unix ? "ctime" : "creationTime"))).toInstant(),
          String.valueOf(read.get("ino")),
          Boolean.TRUE.equals(read.get("isRegularFile")));
    }
  }

  private final Path file;
  private final TableName table;
  private final Upload.File identity;
  private final State state;
  private final boolean writerMayReturn;
  private final List<CheckedInputStream> passes = new ArrayList<>();

  /**
   * Describes the file at {@code relative} below the inbox.
   *
   * @param writerMayReturn whether it changed so lately that a cut end means "not finished yet"
   */
  InboxFile(Path inbox, Path relative, State state, boolean writerMayReturn) {
    this.file = inbox.resolve(relative);
    this.table = TableName.parse(relative.getName(0).toString());
    // Not the absolute path: the data folder may be moved or restored elsewhere.
    String url = "inbox:/" + Joiner.on('/').join(relative);
    this.identity =
        new Upload.File(url, Joiner.on('/').join(relative.subpath(1, relative.getNameCount())));
    this.state = state;
    this.writerMayReturn = writerMayReturn;
  }

  @Override
  public TableName table() {
    return table;
  }

  @Override
  public Upload.File identity() {
    return identity;
  }

  @Override
  public Map<String, String> options() {
    // FORCE is for one upload; here it would load a growing file again and again.
    return Map.of("FORCE", "FALSE");
  }

  @Override
  public FormatHint hint() {
    return FormatHint.ofFileName(identity.name());
  }

  @Override
  public OptionalLong length() {
    return OptionalLong.of(state.size());
  }

  @Override
  public long decodedLimit() {
    return Long.MAX_VALUE;
  }

  @Override
  public boolean isRemote() {
    return false;
  }

  @Override
  public boolean mayGrow() {
    return true;
  }

  @Override
  public String stamp() {
    return state.size() + " " + state.modified() + " " + state.changed() + " " + state.inode();
  }

  /** The files of a dropped table do not bring it back. A new one does. */
  @Override
  public boolean createsTable(Optional<Instant> droppedAt) {
    // File times run behind the clock by up to a timer tick.
    return droppedAt.map(dropped -> state.changed().plusMillis(10).isAfter(dropped)).orElse(true);
  }

  @Override
  public InputStream open() {
    CheckedInputStream pass = openChecked();
    passes.add(pass);
    return new FetchedStream(pass);
  }

  private CheckedInputStream openChecked() {
    if (!state.regular()) {
      throw new FirnException(
          ErrorCode.UNSUPPORTED_FORMAT,
          "It is not a regular file; symbolic links are not followed");
    }
    try {
      InputStream bytes = Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS);
      return new CheckedInputStream(
          BoundedInputStream.builder().setInputStream(bytes).setMaxCount(state.size()).get(),
          new CRC32C());
    } catch (AccessDeniedException e) {
      throw new FirnException(
          ErrorCode.UNSUPPORTED_FORMAT, "The server's user has no permission to read the file", e);
    } catch (IOException e) {
      throw new Interrupted(e);
    }
  }

  @Override
  public void keepForRereading() {}

  @Override
  public void confirm(boolean cut) {
    try {
      State now = State.of(file);
      if ((cut && writerMayReturn) || !(now.equals(state) || (!cut && startsAsItDid()))) {
        throw new FirnException(ErrorCode.CONCURRENT_CHANGE, "The file is still being written");
      }
    } catch (IOException e) {
      throw new Interrupted(e);
    }
  }

  /** Whether a file that has changed was only added to, as a log is. */
  private boolean startsAsItDid() throws IOException {
    try (CheckedInputStream again = openChecked()) {
      return again.transferTo(OutputStream.nullOutputStream()) == state.size()
          && passes.stream()
              .allMatch(pass -> pass.getChecksum().getValue() == again.getChecksum().getValue());
    }
  }

  @Override
  public void close() {}
}
