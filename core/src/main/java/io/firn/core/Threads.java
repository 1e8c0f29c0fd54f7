package io.firn.core;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Threads that never keep the process alive. */
public final class Threads {
  private Threads() {}

  /** Each thread's name ends in its number. */
  public static ThreadFactory named(String name) {
    return new ThreadFactoryBuilder().setNameFormat(name + "-%d").setDaemon(true).build();
  }

  public static ThreadFactory named(String name, int priority) {
    return new ThreadFactoryBuilder().setThreadFactory(named(name)).setPriority(priority).build();
  }

  public static ThreadPoolExecutor pool(String name, int threads) {
    return pool(named(name), threads);
  }

  /** It costs nothing while there is no work. */
  public static ThreadPoolExecutor pool(ThreadFactory factory, int threads) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads, threads, 30, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), factory);
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  public static Thread start(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
