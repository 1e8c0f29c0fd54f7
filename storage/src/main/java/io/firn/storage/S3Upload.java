package io.firn.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.firn.core.FirnException;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;

/** One PUT, or parts if the object outgrows one. A part is sent while the next is being filled. */
final class S3Upload implements ObjectStore.Upload {
  private static final Logger LOG = LoggerFactory.getLogger(S3Upload.class);
  private static final int PART_BYTES = 16 << 20;
  private static final String CONTENT_TYPE = "application/octet-stream";

  private static final ExecutorService SENDERS =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("firn-upload-%d").build());

  private final S3Bucket bucket;
  private final String key;
  private final List<CompletableFuture<CompletedPart>> parts = new ArrayList<>();
  private byte[] buffer = new byte[0];
  private int filled;
  private @Nullable String uploadId;
  private boolean mayExist;
  private boolean settled;

  S3Upload(S3Bucket bucket, String key) {
    this.bucket = bucket;
    this.key = key;
  }

  @Override
  public void write(ByteBuffer bytes) {
    while (bytes.hasRemaining()) {
      if (filled == PART_BYTES) {
        sendPart();
      }
      int count = Math.min(bytes.remaining(), PART_BYTES - filled);
      if (filled + count > buffer.length) {
        int wanted = parts.isEmpty() ? Math.max(filled + count, 2 * buffer.length) : PART_BYTES;
        buffer = Arrays.copyOf(buffer, Math.min(wanted, PART_BYTES));
      }
      bytes.get(buffer, filled, count);
      filled += count;
    }
  }

  @Override
  public void finish() {
    if (uploadId == null) {
      RequestBody body = takeBuffer();
      mayExist = true;
      bucket.call(
          "write",
          key,
          s3 ->
              s3.putObject(
                  request ->
                      request
                          .bucket(bucket.name())
                          .key(bucket.fullKey(key))
                          .serverSideEncryption(bucket.encryption())
                          .ssekmsKeyId(bucket.kmsKeyId()),
                  body));
    } else {
      sendPart();
      List<CompletedPart> sent = parts.stream().map(S3Upload::whenSent).toList();
      mayExist = true;
      bucket.call(
          "write",
          key,
          s3 ->
              s3.completeMultipartUpload(
                  request ->
                      request
                          .bucket(bucket.name())
                          .key(bucket.fullKey(key))
                          .uploadId(uploadId)
                          .multipartUpload(upload -> upload.parts(sent))));
    }
    settled = true;
  }

  @Override
  public void close() {
    if (settled) {
      return;
    }
    settled = true;
    try {
      if (uploadId != null) {
        // A part that arrived after the abort would be kept.
        parts.forEach(part -> part.handle((sent, failure) -> true).join());
        bucket.abort(key, uploadId);
      }
      if (mayExist) {
        bucket.delete(key);
      }
    } catch (FirnException e) {
      LOG.warn("An abandoned upload stays until after the next start. {}", e.getMessage());
    }
  }

  private void sendPart() {
    if (uploadId == null) {
      uploadId =
          bucket
              .call(
                  "write",
                  key,
                  s3 ->
                      s3.createMultipartUpload(
                          request ->
                              request
                                  .bucket(bucket.name())
                                  .key(bucket.fullKey(key))
                                  .serverSideEncryption(bucket.encryption())
                                  .ssekmsKeyId(bucket.kmsKeyId())))
              .uploadId();
    } else {
      whenSent(parts.get(parts.size() - 1));
    }
    int number = parts.size() + 1;
    RequestBody body = takeBuffer();
    parts.add(CompletableFuture.supplyAsync(() -> send(number, body), SENDERS));
  }

  private CompletedPart send(int number, RequestBody body) {
    String tag =
        bucket
            .call(
                "write",
                key,
                s3 ->
                    s3.uploadPart(
                        request ->
                            request
                                .bucket(bucket.name())
                                .key(bucket.fullKey(key))
                                .uploadId(uploadId)
                                .partNumber(number),
                        body))
            .eTag();
    return CompletedPart.builder().partNumber(number).eTag(tag).build();
  }

  private RequestBody takeBuffer() {
    byte[] bytes = buffer;
    int length = filled;
    buffer = new byte[0];
    filled = 0;
    return RequestBody.fromContentProvider(
        () -> new ByteArrayInputStream(bytes, 0, length), length, CONTENT_TYPE);
  }

  private static CompletedPart whenSent(CompletableFuture<CompletedPart> part) {
    try {
      return part.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw e;
    }
  }
}
