package io.firn.core;

/** Text that must never reach a log, a reply or the disk as it is. */
public record Secret(String reveal) {
  @Override
  public String toString() {
    return "****";
  }
}
