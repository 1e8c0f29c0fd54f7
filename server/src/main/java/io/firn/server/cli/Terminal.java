package io.firn.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/**
 * A command's standard streams. Results go to {@code out}, everything else to {@code err}.
 *
 * @param interactive whether a person is typing and watching
 */
record Terminal(InputStream in, OutputStream out, PrintStream err, boolean interactive) {

  // System.out would hide a full disk. From Java 22 the launcher keeps console() null for pipes.
  @SuppressWarnings("SystemConsoleNull")
  static Terminal system() {
    return new Terminal(
        System.in,
        new FileOutputStream(FileDescriptor.out),
        new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
        System.console() != null);
  }

  /** Throws {@link OutputFailure}, so that it is never mistaken for the server's failure. */
  void write(byte[] bytes, int offset, int length) {
    try {
      out.write(bytes, offset, length);
    } catch (IOException e) {
      throw new OutputFailure(e);
    }
  }

  void print(CharSequence text) {
    byte[] bytes = text.toString().getBytes(UTF_8);
    write(bytes, 0, bytes.length);
  }

  void complain(String message) {
    err.println("firn: " + Text.harmlessLines(message));
  }

  /** Standard output cannot be written. */
  static final class OutputFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    OutputFailure(IOException cause) {
      super("Cannot write the output: " + cause.getMessage(), cause);
    }
  }
}
