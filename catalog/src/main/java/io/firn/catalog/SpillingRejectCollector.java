package io.firn.catalog;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Reject;
import io.firn.storage.ObjectStore;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps rejects in memory until one does not fit, and streams that one and the rest to an object.
 */
final class SpillingRejectCollector implements RejectCollector {
  static final int INLINE_REJECTS = 1000;
  static final int INLINE_CHARACTERS = 1 << 20;

  private final ObjectStore store;
  private final Supplier<String> newKey;
  private final List<Reject> inline = new ArrayList<>();
  private long inlineCharacters;
  private @Nullable Spill spill;

  SpillingRejectCollector(ObjectStore store, Supplier<String> newKey) {
    this.store = store;
    this.newKey = newKey;
  }

  @Override
  public void add(Reject reject) {
    try {
      if (spill == null) {
        inlineCharacters += (long) reject.record().length() + reject.error().length();
        if (inline.size() < INLINE_REJECTS && inlineCharacters <= INLINE_CHARACTERS) {
          inline.add(reject);
          return;
        }
        String key = newKey.get();
        spill = new Spill(key, store.create(key));
      }
      RejectFormat.write(spill.out, reject);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public RejectSet finish() {
    if (spill == null) {
      return inline.isEmpty() ? RejectSet.NONE : new RejectSet(inline, List.of());
    }
    try {
      spill.finish();
    } catch (IOException e) {
      throw failure(e);
    }
    return new RejectSet(inline, List.of(spill.key));
  }

  @Override
  public void discard() {
    inline.clear();
    inlineCharacters = 0;
    Spill discarded = spill;
    spill = null;
    if (discarded != null) {
      discarded.abandon();
      store.delete(discarded.key);
    }
  }

  private static FirnException failure(IOException cause) {
    return new FirnException(
        ErrorCode.STORAGE_UNAVAILABLE, "Cannot store rejects: " + cause, cause);
  }

  private static final class Spill {
    private static final int LEVEL = 1;

    final String key;
    final DataOutputStream out;
    private final ObjectStore.Upload upload;

    /** Once set, closing the compressor only frees it. */
    private boolean over;

    Spill(String key, ObjectStore.Upload upload) throws IOException {
      this.key = key;
      this.upload = upload;
      this.out =
          new DataOutputStream(
              new BufferedOutputStream(
                  new ZstdOutputStreamNoFinalizer(new ToUpload(), LEVEL).setChecksum(true)));
      RejectFormat.writeStart(out);
    }

    void finish() throws IOException {
      if (!over) {
        RejectFormat.writeEnd(out);
        out.close();
        upload.finish();
        upload.close();
        over = true;
      }
    }

    void abandon() {
      over = true;
      try (upload) {
        out.close();
      } catch (IOException e) {
        throw failure(e);
      }
    }

    private final class ToUpload extends OutputStream {
      @Override
      public void write(int single) {
        write(new byte[] {(byte) single}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) {
        if (!over) {
          upload.write(ByteBuffer.wrap(bytes, offset, length));
        }
      }
    }
  }
}
