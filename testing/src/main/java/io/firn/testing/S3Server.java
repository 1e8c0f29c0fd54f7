package io.firn.testing;

import com.google.common.base.Suppliers;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationTargetException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.blobstore.BlobStore;
import org.gaul.s3proxy.nio2blob.FilesystemNio2BlobStore;
import org.gaul.s3proxy.nio2blob.TransientNio2BlobStore;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;

/** S3Proxy, which checks signatures against the keys in {@link Loopback} and sends no events. */
public final class S3Server implements AutoCloseable {
  /** Each part of an upload is a PUT, and its start and end are POSTs. A listing is no GET. */
  public enum Method {
    GET,
    PUT,
    POST,
    DELETE,
    LIST
  }

  /** One GET, and its Range header. */
  public record Read(String bucket, String key, @Nullable String range) {}

  private static final Map<String, Method> METHODS =
      Map.of(
          "getBlob", Method.GET,
          "putBlob", Method.PUT,
          "uploadMultipartPart", Method.PUT,
          "initiateMultipartUpload", Method.POST,
          "completeMultipartUpload", Method.POST,
          "removeBlob", Method.DELETE,
          "removeBlobs", Method.DELETE,
          "abortMultipartUpload", Method.DELETE,
          "list", Method.LIST,
          "listV1", Method.LIST);

  private static final Supplier<S3Server> SHARED =
      Suppliers.memoize(() -> new S3Server(new TransientNio2BlobStore()));

  private final BlobStore store;
  private final S3Client client;
  private final Multiset<Method> requests = ConcurrentHashMultiset.create();
  private final AtomicInteger buckets = new AtomicInteger();
  private final int port = Loopback.freePort();
  private volatile Consumer<Read> readListener = read -> {};
  private @Nullable S3Proxy proxy;

  private S3Server(BlobStore objects) {
    store =
        Reflection.newProxy(
            BlobStore.class,
            (self, method, arguments) -> {
              if (method.getName().equals("close")) {
                return null; // The objects outlive a stop.
              }
              observe(method.getName(), arguments);
              try {
                return method.invoke(objects, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
    client =
        Loopback.aimedAt(endpoint(), S3Client.builder())
            .forcePathStyle(true)
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .build();
    start();
  }

  /** The one server of this JVM, which keeps its objects in memory. Do not close it. */
  public static S3Server shared() {
    return SHARED.get();
  }

  /** A server of its own, for more data than fits in memory. */
  public static S3Server inFolder(Path folder) {
    return new S3Server(new FilesystemNio2BlobStore(folder.toString()));
  }

  public int port() {
    return port;
  }

  public URI endpoint() {
    return Loopback.http(port);
  }

  /** For a test's own requests, which are counted too. Do not close it. */
  public S3Client client() {
    return client;
  }

  public String newBucket() {
    String name = "bucket-" + buckets.incrementAndGet();
    store.createContainer(name);
    return name;
  }

  /** The settings of a Firn that keeps its tables below {@code firn/} in the bucket. */
  public Map<String, String> storageSettings(String bucket) {
    return Map.of(
        "storage.url",
        "s3://" + bucket + "/firn",
        "storage.endpoint",
        endpoint().toString(),
        "storage.region",
        Loopback.REGION,
        "storage.access_key",
        Loopback.ACCESS_KEY,
        "storage.secret_key",
        Loopback.SECRET_KEY);
  }

  public void put(String bucket, String key, byte[] content) {
    client.putObject(request -> request.bucket(bucket).key(key), RequestBody.fromBytes(content));
  }

  /** How many requests have been let in since the server was made. */
  public long requests(Method method) {
    return requests.count(method);
  }

  /** Replaces the listener that hears of each GET, on its thread and before it is answered. */
  public void onRead(Consumer<Read> listener) {
    readListener = listener;
  }

  /** Starts again after {@link #stop}, with the same port and objects. */
  public synchronized void start() {
    if (proxy == null) {
      S3Proxy next =
          S3Proxy.builder()
              .blobStore(store)
              .endpoint(endpoint())
              .awsAuthentication(
                  AuthenticationType.AWS_V2_OR_V4, Loopback.ACCESS_KEY, Loopback.SECRET_KEY)
              .stopTimeout(0)
              .build();
      try {
        next.start();
      } catch (Exception e) {
        throw new IllegalStateException("Cannot start S3 on port " + port, e);
      }
      proxy = next;
    }
  }

  public synchronized void stop() {
    if (proxy != null) {
      try {
        proxy.stop();
      } catch (Exception e) {
        throw new IllegalStateException("Cannot stop S3 on port " + port, e);
      }
      proxy = null;
    }
  }

  @Override
  public void close() {
    client.close();
    stop();
  }

  private void observe(String operation, Object @Nullable [] arguments) {
    Method method = METHODS.get(operation);
    if (method != null) {
      requests.add(method);
    }
    if (arguments != null && arguments[0] instanceof GetObjectRequest get) {
      readListener.accept(new Read(get.bucket(), get.key(), get.range()));
    }
  }
}
