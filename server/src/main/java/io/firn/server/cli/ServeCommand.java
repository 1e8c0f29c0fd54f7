package io.firn.server.cli;

import com.google.common.net.HostAndPort;
import io.firn.config.Settings;
import io.firn.config.SettingsLoader;
import io.firn.server.FirnServer;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Runs the server in the foreground, until it is signalled.")
final class ServeCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The folder for the inbox and the tables.")
  private Optional<String> data = Optional.empty();

  @Option(names = "--port", paramLabel = "N", description = "The HTTP port; 0 picks a free one.")
  private Optional<String> port = Optional.empty();

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Settings as YAML; config/firn.example.yaml has them all.")
  private Optional<Path> config = Optional.empty();

  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      description = "Any setting, such as query.timeout=30s.")
  private Map<String, String> flags = new LinkedHashMap<>();

  ServeCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws InterruptedException {
    data.ifPresent(folder -> flags.put("data", folder));
    port.ifPresent(number -> flags.put("http.port", number));
    Settings settings = SettingsLoader.load(config, System.getenv(), flags);

    FirnServer server = FirnServer.start(settings);
    Thread stop = new Thread(server::close, "firn-stop");
    Runtime.getRuntime().addShutdownHook(stop);
    terminal.print(
        """
        Firn is ready.
          API    http://%s
          Inbox  %s/<table>/
          Data   %s
        """
            .formatted(
                HostAndPort.fromParts(settings.http().host(), server.port()),
                settings.inbox(),
                settings.data()));
    new CountDownLatch(1).await(); // the JVM ends when the hook has run
    return 0;
  }
}
