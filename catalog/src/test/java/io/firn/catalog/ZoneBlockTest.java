package io.firn.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.firn.core.Bounds;
import io.firn.core.ColumnZone;
import io.firn.core.ErrorCode;
import io.firn.core.Trait;
import java.math.BigInteger;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ZoneBlockTest {
  static Stream<Bounds> bounds() {
    return Stream.of(
        new Bounds.Longs(Long.MIN_VALUE, Long.MAX_VALUE),
        new Bounds.Longs(-1, -1),
        new Bounds.Doubles(-0.0, Double.NaN),
        new Bounds.Decimals(BigInteger.TEN.pow(38).negate(), BigInteger.ZERO),
        new Bounds.Texts("", "\0\uD83D\uDE00", false),
        new Bounds.Texts("a", "\uFFFD", true),
        new Bounds.Unknown());
  }

  @ParameterizedTest
  @MethodSource("bounds")
  void aZoneIsReadBackAlone(Bounds bounds) {
    Map<Integer, ColumnZone> zones = new HashMap<>();
    for (int id = 1; id < 600; id += 2) {
      Trait trait = List.of(Trait.values()).get(id / 2 % Trait.values().length);
      zones.put(
          id,
          new ColumnZone(id, Long.MAX_VALUE, 0, bounds, EnumSet.complementOf(EnumSet.of(trait))));
    }
    ZoneBlock block = new ZoneBlock(ZoneBlock.encode(zones));

    for (int id = 0; id <= 600; id++) {
      assertThat(block.zone(id)).isEqualTo(zones.get(id));
    }
  }

  @Test
  void aLaterVersionIsRefused() {
    byte[] bytes = ZoneBlock.encode(Map.of());
    bytes[0]++;
    CatalogFixture.assertFails(ErrorCode.NEWER_FORMAT, () -> new ZoneBlock(bytes));
  }
}
