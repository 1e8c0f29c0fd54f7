package io.firn.storage;

import static io.firn.storage.AzureCalls.call;
import static io.firn.storage.AzureCalls.run;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;

import com.azure.core.http.HttpClient;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.core.http.policy.ExponentialBackoffOptions;
import com.azure.core.http.policy.RetryOptions;
import com.azure.core.http.rest.PagedResponse;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.BlobServiceVersion;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobItemProperties;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRange;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.DeleteSnapshotsOptionType;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.options.BlobInputStreamOptions;
import com.azure.storage.blob.specialized.BlobInputStream;
import com.azure.storage.blob.specialized.BlockBlobClient;
import com.azure.storage.common.StorageSharedKeyCredential;
import com.google.common.io.BaseEncoding;
import com.google.common.primitives.Ints;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A container of Azure Blob Storage. */
public final class AzureBucket implements Bucket {
  /** The JDK's client, as the SDK's default would bring a second Netty. It cannot be closed. */
  private static final HttpClient HTTP =
      new JdkHttpClientBuilder()
          .connectionTimeout(Duration.ofSeconds(5))
          .responseTimeout(Duration.ofMinutes(2))
          .readTimeout(Duration.ofSeconds(30))
          .build();

  private static final RetryOptions THREE_TRIES =
      new RetryOptions(
          new ExponentialBackoffOptions()
              .setMaxRetries(2)
              .setBaseDelay(Duration.ofMillis(100))
              .setMaxDelay(Duration.ofSeconds(5)));
  private static final String ABSENT = "BlobNotFound";
  private static final int PAGE_BLOBS = 1000;

  private final BlobContainerClient container;

  private AzureBucket(BlobContainerClient container) {
    this.container = container;
  }

  /** Contacts nothing. */
  public static Bucket open(BucketUrl url, AzureAccess access) {
    String account = url.host().substring(0, url.host().indexOf('.'));
    BlobServiceClientBuilder service =
        new BlobServiceClientBuilder()
            .endpoint(
                access
                    .endpoint()
                    .map(endpoint -> endpoint.resolve("/" + account))
                    .map(URI::toString)
                    .orElse("https://" + url.host()))
            // The SDK's newest version is not always served in every region yet.
            .serviceVersion(BlobServiceVersion.V2025_01_05)
            .httpClient(HTTP)
            .retryOptions(THREE_TRIES);
    access.sasToken().ifPresent(token -> service.sasToken(token.reveal()));
    access
        .accountKey()
        .ifPresent(
            key -> service.credential(new StorageSharedKeyCredential(account, key.reveal())));
    return new AzureBucket(service.buildClient().getBlobContainerClient(url.bucket()));
  }

  @Override
  public void probe(String prefix) {
    var unused = page(new ListBlobsOptions().setPrefix(prefix).setMaxResultsPerPage(1), null);
  }

  @Override
  public void list(String prefix, Consumer<List<Entry>> pages) {
    list(prefix, new BlobListDetails(), pages);
  }

  private void list(String prefix, BlobListDetails details, Consumer<List<Entry>> pages) {
    ListBlobsOptions options =
        new ListBlobsOptions()
            .setPrefix(prefix)
            .setDetails(details.setRetrieveMetadata(true))
            .setMaxResultsPerPage(PAGE_BLOBS);
    String next = null;
    do {
      PagedResponse<BlobItem> page = page(options, next);
      pages.accept(
          page.getValue().stream()
              .filter(blob -> !isFolder(blob.getMetadata()))
              .map(AzureBucket::entry)
              .toList());
      next = page.getContinuationToken();
    } while (next != null && !next.isEmpty());
  }

  private PagedResponse<BlobItem> page(ListBlobsOptions options, @Nullable String token) {
    return call(() -> container.listBlobs(options, token, null).iterableByPage().iterator().next());
  }

  /** An account with a hierarchical namespace shows each folder as an empty blob. */
  private static boolean isFolder(@Nullable Map<String, String> metadata) {
    return metadata != null && Boolean.parseBoolean(metadata.get("hdi_isfolder"));
  }

  private static Entry entry(BlobItem blob) {
    BlobItemProperties known = blob.getProperties();
    // A blob that has only uncommitted blocks lacks these.
    return Entry.of(
        blob.getName(),
        Objects.requireNonNullElse(known.getContentLength(), 0L),
        known.getETag(),
        known.getLastModified() == null ? Instant.EPOCH : known.getLastModified().toInstant());
  }

  private static Entry entry(String key, BlobProperties blob) {
    if (isFolder(blob.getMetadata())) {
      throw BucketFailure.refused(HTTP_NOT_FOUND, ABSENT);
    }
    return Entry.of(key, blob.getBlobSize(), blob.getETag(), blob.getLastModified().toInstant());
  }

  @Override
  public Entry look(String key) {
    return entry(key, call(() -> blob(key).getProperties()));
  }

  @Override
  public Download read(String key, long offset, long end, Optional<String> ifTag) {
    BlobInputStreamOptions options =
        new BlobInputStreamOptions()
            .setRange(new BlobRange(offset, end == END ? null : end - offset))
            .setRequestConditions(condition(ifTag));
    BlobInputStream blocks = call(() -> blob(key).openInputStream(options));
    return new Download(
        entry(key, blocks.getProperties()), offset, new AzureCalls.Body(blocks), blocks::close);
  }

  @Override
  public void delete(String key, Optional<String> ifTag) {
    try {
      run(
          () ->
              blob(key)
                  .deleteWithResponse(
                      DeleteSnapshotsOptionType.INCLUDE, condition(ifTag), null, Context.NONE));
    } catch (BucketFailure e) {
      if (!e.hasCode(ABSENT)) {
        throw e;
      }
    }
  }

  @Override
  public void write(String key, byte[] bytes, int length) {
    run(() -> blob(key).upload(body(bytes, length), true));
  }

  /** Blocks belong to the blob's name, so there is nothing to ask for. */
  @Override
  public Unfinished begin(String key) {
    return new Unfinished(key, "");
  }

  @Override
  public String writePart(Unfinished upload, int number, byte[] bytes, int length) {
    String block = BaseEncoding.base64().encode(Ints.toByteArray(number));
    run(() -> blob(upload.key()).stageBlock(block, body(bytes, length)));
    return block;
  }

  @Override
  public void complete(Unfinished upload, List<String> receipts) {
    run(() -> blob(upload.key()).commitBlockList(receipts, true));
  }

  /** Committing none of the blocks discards them all. */
  @Override
  public void abandon(Unfinished upload) {
    complete(upload, List.of());
    delete(upload.key(), Optional.empty());
  }

  /** A listing does not tell these from empty blobs. */
  @Override
  public List<Unfinished> unfinished(String prefix) {
    List<Unfinished> uploads = new ArrayList<>();
    list(
        prefix,
        new BlobListDetails().setRetrieveUncommittedBlobs(true),
        page ->
            page.stream()
                .filter(blob -> blob.size() == 0)
                .forEach(blob -> uploads.add(begin(blob.key()))));
    return uploads;
  }

  @Override
  public void close() {}

  private BlockBlobClient blob(String key) {
    // Azure takes a backslash for a slash and resolves dots, which could lead out of a stage.
    if (("/" + key.replace('\\', '/') + "/").contains("/../")) {
      throw BucketFailure.refused(HTTP_NOT_FOUND, ABSENT);
    }
    return container.getBlobClient(key).getBlockBlobClient();
  }

  private static BlobRequestConditions condition(Optional<String> ifTag) {
    return new BlobRequestConditions().setIfMatch(ifTag.map(tag -> '"' + tag + '"').orElse(null));
  }

  private static BinaryData body(byte[] bytes, int length) {
    return BinaryData.fromByteBuffer(ByteBuffer.wrap(bytes, 0, length).slice());
  }
}
