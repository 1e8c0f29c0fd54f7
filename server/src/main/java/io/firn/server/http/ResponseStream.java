package io.firn.server.http;

import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/**
 * A successful reply, written by a thread that may block. Nothing is sent until a piece is full, so
 * a short reply goes out in one write and an early failure can still choose the status.
 */
final class ResponseStream extends OutputStream {
  private static final int PIECE_BYTES = 256 << 10;

  private final HttpServerRequest request;
  private final HttpServerResponse response;
  private final String contentType;
  private final Context eventLoop;
  private Buffer piece = Buffer.buffer();
  private CompletableFuture<?> lastWrite = CompletableFuture.completedFuture(null);

  ResponseStream(HttpServerRequest request, String contentType, Context eventLoop) {
    this.request = request;
    this.response = request.response();
    this.contentType = contentType;
    this.eventLoop = eventLoop;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value});
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      if (piece.length() == PIECE_BYTES) {
        sendPiece();
      }
      int count = Math.min(length - done, PIECE_BYTES - piece.length());
      piece.appendBytes(bytes, offset + done, count);
      done += count;
    }
  }

  /** One piece is filled while the one before it is on its way, and no more. */
  private void sendPiece() throws IOException {
    try {
      lastWrite.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting for the client");
    } catch (ExecutionException e) {
      throw new IOException("The client has gone", e);
    }
    Buffer full = piece;
    piece = Buffer.buffer(PIECE_BYTES);
    lastWrite =
        CompletableFuture.supplyAsync(
                () -> {
                  if (!response.headWritten()) {
                    Sockets.resetOnClose(request, true);
                    response.setChunked(true).putHeader(HttpHeaders.CONTENT_TYPE, contentType);
                  }
                  return response.write(full).toCompletionStage();
                },
                task -> eventLoop.runOnContext(ignored -> task.run()))
            .thenCompose(written -> written);
  }

  /** Completes the reply. For the event loop, once the writing thread is done. */
  void end() {
    if (response.closed()) {
      return;
    }
    if (response.headWritten()) {
      // A reset discards what the socket has not sent yet, so a complete result must not end in
      // one.
      Sockets.resetOnClose(request, false);
    } else {
      response.putHeader(HttpHeaders.CONTENT_TYPE, contentType);
    }
    response.end(piece);
  }
}
