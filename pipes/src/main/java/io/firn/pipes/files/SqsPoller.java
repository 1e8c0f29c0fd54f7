package io.firn.pipes.files;

import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.core.FirnException;
import io.firn.core.TableName;
import io.firn.core.Threads;
import io.firn.storage.AwsClients;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.Message;

/** Takes S3 events from an SQS queue: with one long poll while it is quiet, and more when not. */
final class SqsPoller implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SqsPoller.class);
  private static final int BATCH = 10;
  private static final int LONG_POLL_SECONDS = 20;
  private static final int MAX_HELPERS = 15;

  /** Queueing takes a moment, and a message that went to a broken poll should come back soon. */
  private static final int HIDDEN_SECONDS = 5;

  private final AwsClients clients;
  private final SqsClient client;
  private final String queueUrl;
  private final Consumer<List<S3Events.Created>> enqueue;
  private final Trouble trouble;
  private final Semaphore helpers = new Semaphore(MAX_HELPERS);
  private final CountDownLatch closed = new CountDownLatch(1);

  /** {@code enqueue} returns once the files are durably queued. */
  SqsPoller(
      TableName pipe, AwsClients clients, URI queueUrl, Consumer<List<S3Events.Created>> enqueue) {
    this.clients = clients;
    client = clients.sqs(queueUrl);
    this.queueUrl = queueUrl.toString();
    this.enqueue = enqueue;
    trouble = new Trouble(pipe);
  }

  void start() {
    Threads.start("firn-sqs", this::run);
  }

  Optional<String> error() {
    return trouble.message();
  }

  private void run() {
    Duration rest = Duration.ZERO;
    while (!Uninterruptibles.awaitUninterruptibly(closed, rest)) {
      try {
        // A short poll after a failure shows sooner that it is over.
        int messages = poll(error().isPresent() ? 1 : LONG_POLL_SECONDS);
        trouble.recovered();
        // Not every server waits when it is asked to.
        rest = Duration.ofMillis(messages == 0 ? 100 : 0);
      } catch (RuntimeException | OutOfMemoryError e) {
        if (closed.getCount() > 0) {
          rest =
              trouble.failed(
                  e instanceof SdkException aws
                      ? BucketFailures.explained(
                          "Cannot use the queue " + queueUrl, AwsClients.failure(aws))
                      : e);
        }
      }
    }
  }

  private void help() {
    try {
      int messages;
      do {
        messages = poll(1);
      } while (messages > 0 && closed.getCount() > 0);
    } catch (RuntimeException e) {
      LOG.debug("An extra poll of {} failed; the main one reports what lasts", queueUrl);
    } finally {
      helpers.release();
    }
  }

  private int poll(int waitSeconds) {
    List<Message> messages =
        client
            .receiveMessage(
                request ->
                    request
                        .queueUrl(queueUrl)
                        .maxNumberOfMessages(BATCH)
                        .visibilityTimeout(HIDDEN_SECONDS)
                        .waitTimeSeconds(waitSeconds))
            .messages();
    if (messages.isEmpty()) {
      return 0;
    }
    if (messages.size() >= BATCH / 2 && helpers.tryAcquire()) {
      Threads.start("firn-sqs", this::help);
    }
    enqueue.accept(messages.stream().flatMap(this::created).toList());
    // One that fails to be deleted comes again, which does no harm.
    List<DeleteMessageBatchRequestEntry> receipts =
        IntStream.range(0, messages.size())
            .mapToObj(
                i ->
                    DeleteMessageBatchRequestEntry.builder()
                        .id("m" + i)
                        .receiptHandle(messages.get(i).receiptHandle())
                        .build())
            .toList();
    client.deleteMessageBatch(request -> request.queueUrl(queueUrl).entries(receipts));
    return messages.size();
  }

  private Stream<S3Events.Created> created(Message message) {
    try {
      return S3Events.parse(message.body()).stream();
    } catch (FirnException e) {
      LOG.warn("Dropped message {} of {}. {}", message.messageId(), queueUrl, e.getMessage());
      return Stream.empty();
    }
  }

  /** Closing the client ends a poll that is waiting. */
  @Override
  public void close() {
    closed.countDown();
    clients.close();
  }
}
