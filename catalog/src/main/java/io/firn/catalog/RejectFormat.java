package io.firn.catalog;

import io.firn.core.Reject;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Predicate;

/** Rejects as a stream: a version byte, then each reject after a byte 1, then a byte 0. */
final class RejectFormat {
  private static final int VERSION = 1;

  private RejectFormat() {}

  static void writeStart(DataOutputStream out) throws IOException {
    out.writeByte(VERSION);
  }

  static void write(DataOutputStream out, Reject reject) throws IOException {
    out.writeBoolean(true);
    out.writeLong(reject.line());
    out.writeLong(reject.column());
    writeText(out, reject.error());
    writeText(out, reject.record());
  }

  static void writeEnd(DataOutputStream out) throws IOException {
    out.writeBoolean(false);
  }

  static byte[] encode(List<Reject> rejects) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      writeStart(out);
      for (Reject reject : rejects) {
        write(out, reject);
      }
      writeEnd(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Returns false as soon as the visitor does. */
  static boolean read(InputStream stream, Predicate<Reject> visitor) throws IOException {
    DataInputStream in = new DataInputStream(stream);
    Migrations.requireKnown("The version of a set of rejects", in.readUnsignedByte(), VERSION);
    while (in.readBoolean()) {
      if (!visitor.test(new Reject(in.readLong(), in.readLong(), readText(in), readText(in)))) {
        return false;
      }
    }
    return true;
  }

  private static void writeText(DataOutputStream out, String text) throws IOException {
    byte[] bytes = StoredText.encode(text);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static String readText(DataInputStream in) throws IOException {
    int length = in.readInt();
    byte[] bytes = in.readNBytes(Math.max(0, length));
    if (bytes.length != length) {
      throw new EOFException("a reject is cut short");
    }
    return StoredText.decode(bytes);
  }
}
