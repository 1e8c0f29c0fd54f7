package io.firn.core;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Eight bytes as one number, with the first of them lowest. */
public final class Words {
  /** Times a byte, this is that byte eight times. */
  public static final long ONES = 0x0101010101010101L;

  public static final long HIGH_BITS = 0x8080808080808080L;

  private static final VarHandle VIEW =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Words() {}

  public static long at(byte[] bytes, int index) {
    return (long) VIEW.get(bytes, index);
  }

  public static void put(byte[] bytes, int index, long word) {
    VIEW.set(bytes, index, word);
  }
}
