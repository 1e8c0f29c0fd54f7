package io.firn.catalog;

import com.google.common.collect.Comparators;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.config.NodeSettings;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.NodeRole;
import io.firn.core.TableName;
import io.firn.core.Threads;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One thread renews this node's lease and watches the others', on a connection of its own, so that
 * no queue of commits can hold it up. A second passes on what the others have done.
 */
final class SqlNodes implements Nodes, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SqlNodes.class);
  private static final Duration LONGEST_BEAT = Duration.ofSeconds(1);
  private static final int BEATS_PER_LEASE = 5;
  private static final Duration FEED_INTERVAL = Duration.ofMillis(250);
  private static final Duration POLL = Duration.ofMillis(25);

  private record Listener(Event event, Runnable action) {}

  private final Database database;
  private final Leases leases;
  private final Host host;
  private final TableFeed tables;
  private final Scrubber scrubber;
  private final Clock clock;
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private final ScheduledExecutorService threads =
      Executors.newScheduledThreadPool(2, Threads.named("firn-nodes"));

  private volatile Optional<Node> self = Optional.empty();
  private volatile List<Node> seen = List.of();
  private volatile List<Node> others = List.of();

  // For the feed's thread.
  private List<Long> announcedIds = List.of();
  private Map<Counter, Long> counters = Map.of();

  SqlNodes(
      Database database,
      Leases leases,
      Host host,
      TableFeed tables,
      Scrubber scrubber,
      Clock clock) {
    this.database = database;
    this.leases = leases;
    this.host = host;
    this.tables = tables;
    this.scrubber = scrubber;
    this.clock = clock;
  }

  @Override
  public boolean mayBeSeveral() {
    return !database.isSqlite() && host.keeping().sharesStore();
  }

  @Override
  public void join(NodeSettings settings) {
    Instant now = Micros.toInstant(Micros.now(clock));
    Node node =
        new Node(
            leases.current().id(),
            // The name can take a look-up in DNS, which a lone server's start need not wait for.
            settings.name().orElseGet(() -> mayBeSeveral() ? machineName() : ""),
            settings.roles(),
            now,
            now,
            settings.lease(),
            true,
            0,
            Map.of());
    self = Optional.of(node);
    seen = List.of(node);
    if (!mayBeSeveral()) {
      return;
    }
    byte[] keyCheck = host.cipher().sealCheck();
    leases.enlist(
        settings.lease(),
        (handle, lease) -> NodeRows.enlist(handle, lease, node, database.sessionTag(), keyCheck));
    see(list());
    Duration beat = Comparators.min(LONGEST_BEAT, settings.lease().dividedBy(BEATS_PER_LEASE));
    Takeover takeover = new Takeover(database, beat.multipliedBy(2), clock);
    repeat(beat, () -> watch(takeover));
    requireSameKey();
    repeat(FEED_INTERVAL, this::feed);
  }

  private static String machineName() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      return "unnamed";
    }
  }

  /** A node with another key may have died, so it counts only once it shows life. */
  private void requireSameKey() {
    Map<Long, byte[]> checks =
        database.read(handle -> NodeRows.earlierKeyChecks(handle, leases.current()));
    for (Node other : others) {
      byte[] check = checks.get(other.id());
      if (check != null && !host.cipher().opensCheck(check) && showsLife(other)) {
        throw new FirnException(
            ErrorCode.INVALID_SETTING,
            "Node %s uses this catalog with another secret key; give every node the same catalog.secret_key, which may be the text of the first node's secret.key"
                .formatted(other.name()));
      }
    }
  }

  private boolean showsLife(Node node) {
    while (true) {
      Optional<Node> now = list().stream().filter(each -> each.id() == node.id()).findAny();
      if (now.isEmpty() || !now.get().heartbeatAt().equals(node.heartbeatAt())) {
        return now.isPresent();
      }
      Uninterruptibles.sleepUninterruptibly(FEED_INTERVAL);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A run throws nothing.
  private void repeat(Duration interval, Runnable work) {
    threads.scheduleWithFixedDelay(
        () -> {
          try {
            work.run();
          } catch (RuntimeException | OutOfMemoryError e) {
            LOG.debug("Cannot look at the other nodes; will try again", e);
          }
        },
        0,
        interval.toMillis(),
        TimeUnit.MILLISECONDS);
  }

  private void watch(Takeover takeover) {
    if (leases.heartbeat()) {
      takeover.look(othersOf(database.aside(handle -> NodeRows.live(handle, leases.current()))));
    } else {
      takeover.startOver();
    }
  }

  private void see(List<Node> nodes) {
    seen = nodes;
    others = othersOf(nodes);
  }

  private static List<Node> othersOf(List<Node> nodes) {
    return nodes.stream().filter(node -> !node.isSelf()).toList();
  }

  private void feed() {
    Map<Counter, Long> before = counters;
    Map<Counter, Long> now = database.read(Counter::all);
    Predicate<Counter> raised = counter -> !Objects.equals(before.get(counter), now.get(counter));
    see(list());
    List<Long> ids = seen.stream().map(Node::id).toList();
    // The counter also tells of a node that has come and gone between two looks.
    boolean changed = !ids.equals(announcedIds) || raised.test(Counter.LEASE);
    if (changed || !others.isEmpty()) {
      tables.poll(changed);
      fire(Event.NODES_CHANGED, changed);
      fire(Event.DEFINITIONS_CHANGED, changed || raised.test(Counter.REVISION));
      fire(Event.FILES_QUEUED, changed || raised.test(Counter.GENERATION));
      if (raised.test(Counter.ERASURE)) {
        scrubber.scrub();
      }
    }
    announcedIds = ids;
    counters = now;
  }

  private void fire(Event event, boolean happened) {
    listeners.stream()
        .filter(listener -> happened && listener.event() == event)
        .forEach(listener -> listener.action().run());
  }

  @Override
  public void on(Event event, Runnable listener) {
    listeners.add(new Listener(event, listener));
  }

  @Override
  public List<Node> list() {
    return mayBeSeveral()
        ? database.read(handle -> NodeRows.live(handle, leases.current()))
        : self.stream().map(this::heardNow).toList();
  }

  private Node heardNow(Node node) {
    return new Node(
        node.id(),
        node.name().isEmpty() ? machineName() : node.name(),
        node.roles(),
        node.startedAt(),
        Micros.toInstant(Micros.now(clock)),
        node.lease(),
        true,
        0,
        Map.of());
  }

  @Override
  public List<Node> others() {
    return others;
  }

  private Stream<Node> maintainers() {
    return seen.stream().filter(node -> node.roles().contains(NodeRole.MAINTENANCE));
  }

  @Override
  public boolean leads() {
    return self.isEmpty() || maintainers().findFirst().filter(Node::isSelf).isPresent();
  }

  /** By rendezvous hashing, so a node that comes or goes moves no table between two others. */
  @Override
  public boolean maintains(Table table) {
    if (others.isEmpty()) {
      return leads();
    }
    return maintainers()
        .max(Comparator.comparingLong(node -> weight(node, table)))
        .filter(Node::isSelf)
        .isPresent();
  }

  private static long weight(Node node, Table table) {
    return Hashing.murmur3_128().newHasher().putLong(node.id()).putLong(table.id()).hash().asLong();
  }

  @Override
  public long definitionsRevision() {
    return database.read(Counter.REVISION::last);
  }

  @Override
  public void reportPipes(long revision, Map<TableName, String> errors) {
    if (mayBeSeveral()) {
      database.aside(
          handle -> {
            NodeRows.report(handle, leases.current(), revision, errors);
            return true;
          });
    }
  }

  @Override
  public void awaitPipes(long revision) {
    long start = System.nanoTime();
    // A silent node is off the list after one lease; twice that is for one whose pipe hangs.
    Predicate<Node> awaited =
        node ->
            node.roles().contains(NodeRole.INGEST)
                && node.pipesRevision() < revision
                && System.nanoTime() - start < 2 * node.lease().toNanos();
    while (mayBeSeveral() && othersOf(list()).stream().anyMatch(awaited)) {
      Uninterruptibles.sleepUninterruptibly(POLL);
    }
  }

  @Override
  public void close() {
    threads.shutdown();
    if (!Uninterruptibles.awaitTerminationUninterruptibly(threads, LONGEST_BEAT)) {
      LOG.debug("A look at the other nodes is still waiting for the catalog");
    }
  }
}
