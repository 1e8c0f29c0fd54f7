package io.firn.pipes.files;

import com.google.common.base.Throwables;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.storage.AwsClients;
import javax.net.ssl.SSLException;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

/** Words a failed request for a user. */
final class AwsFailures {
  private AwsFailures() {}

  static FirnException explained(String what, Exception failure) {
    if (!(failure instanceof AwsServiceException refusal)) {
      String cause = Throwables.getRootCause(failure).toString();
      boolean isTls =
          Throwables.getCausalChain(failure).stream().anyMatch(SSLException.class::isInstance);
      return new FirnException(
          ErrorCode.INPUT_UNAVAILABLE,
          what
              + ": "
              + (cause.contains("credentials from any of the providers")
                  ? "the stage has no CREDENTIALS, and the server's environment has none either"
                  : cause)
              + (isTls ? "; if the ENDPOINT speaks plain HTTP, start it with http://" : ""));
    }
    int status = refusal.statusCode();
    String message = what + ": " + AwsClients.describe(refusal);
    return switch (status) {
      case 401, 403 ->
          new FirnException(
              ErrorCode.FORBIDDEN,
              message + "; check the stage's credentials and what they may do");
      case 404 -> new FirnException(ErrorCode.NOT_FOUND, message);
      case 301, 400 ->
          new FirnException(
              ErrorCode.INPUT_UNAVAILABLE,
              message + "; check the address, the REGION and the credentials");
      default -> new FirnException(ErrorCode.INPUT_UNAVAILABLE, message);
    };
  }
}
