package io.firn.storage;

import io.firn.config.Settings;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import java.io.UncheckedIOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchUploadException;
import software.amazon.awssdk.services.s3.model.ServerSideEncryption;

/**
 * The part of a bucket that holds a store, and how objects are written there.
 *
 * @param prefix empty, or ends with a slash
 */
record S3Bucket(
    S3Client client,
    String name,
    String prefix,
    @Nullable ServerSideEncryption encryption,
    @Nullable String kmsKeyId) {

  static S3Bucket of(S3Client client, Settings.Storage settings) {
    String path = settings.url().orElseThrow().substring("s3://".length()) + "/";
    int slash = path.indexOf('/');
    ServerSideEncryption encryption =
        switch (settings.encryption()) {
          case NONE -> null;
          case AES256 -> ServerSideEncryption.AES256;
          case KMS -> ServerSideEncryption.AWS_KMS;
        };
    return new S3Bucket(
        client,
        path.substring(0, slash),
        path.substring(slash + 1),
        encryption,
        settings.kmsKeyId().orElse(null));
  }

  String fullKey(String key) {
    return prefix + ObjectKeys.checked(key);
  }

  <T> T call(String verb, String key, Function<S3Client, T> request) {
    try {
      return request.apply(client);
    } catch (SdkException | UncheckedIOException e) {
      throw failure(verb, key, e);
    }
  }

  FirnException failure(String verb, String key, Exception cause) {
    String message =
        "Cannot %s s3://%s/%s%s: %s".formatted(verb, name, prefix, key, AwsClients.describe(cause));
    // A refusal's own text would reach the log with the cause.
    return cause instanceof AwsServiceException
        ? new FirnException(ErrorCode.STORAGE_UNAVAILABLE, message)
        : new FirnException(ErrorCode.STORAGE_UNAVAILABLE, message, cause);
  }

  /** Does nothing if the upload has ended. */
  void abort(String key, String uploadId) {
    try {
      client.abortMultipartUpload(
          request -> request.bucket(name).key(fullKey(key)).uploadId(uploadId));
    } catch (NoSuchUploadException expected) {
      // It was finished or abandoned, and the reply was lost.
    } catch (SdkException e) {
      throw failure("abandon the upload of", key, e);
    }
  }

  void delete(String key) {
    call("delete", key, s3 -> s3.deleteObject(request -> request.bucket(name).key(fullKey(key))));
  }
}
