package io.firn.typeinfer.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.ErrorReportConfiguration;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.JsonReadContext;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.UTF8StreamJsonParser;
import com.fasterxml.jackson.core.sym.ByteQuadsCanonicalizer;
import com.fasterxml.jackson.core.util.BufferRecycler;
import io.firn.core.ByteSearch;
import java.io.IOException;
import java.util.Arrays;

/**
 * Jackson's parser, able to start at any byte of an array and to give strings as UTF-8 slices of
 * it. That saves a parser for each record, and a round trip through chars for each string.
 */
public final class SliceParser extends UTF8StreamJsonParser {
  private static final int FEATURES =
      JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS.mappedFeature().getMask();

  /** Jackson holds a key several times over. */
  static final int MAX_KEY_BYTES = 1 << 20;

  private static final int KEPT_SCRATCH_BYTES = 1 << 20;

  private static final ByteQuadsCanonicalizer NO_SYMBOLS = ByteQuadsCanonicalizer.createRoot();

  private final JsonReadContext root;
  private final int maxNesting;
  private int valueStart;
  private byte[] unescaped = new byte[256];
  private boolean stringHadEscapes;
  private int stringStart;
  private int stringEnd;
  private boolean sawLoneSurrogate;
  private int lastPairEnd;

  /** Nesting past {@code maxNesting} fails with a StreamConstraintsException. */
  public SliceParser(int maxNesting) {
    super(context(maxNesting), FEATURES, null, null, newSymbolTable(), new byte[0], 0, 0, 0, false);
    root = _parsingContext;
    this.maxNesting = maxNesting;
  }

  /** For records that met the nesting limit of their day, whatever it was. */
  public static SliceParser forAcceptedRecords() {
    return new SliceParser(Integer.MAX_VALUE - 1);
  }

  private static IOContext context(int maxNesting) {
    StreamReadConstraints constraints =
        StreamReadConstraints.builder()
            .maxNestingDepth(maxNesting + 1) // values are read inside an imagined array
            .maxNameLength(MAX_KEY_BYTES)
            .maxNumberLength(Integer.MAX_VALUE)
            .maxStringLength(Integer.MAX_VALUE)
            .build();
    return new IOContext(
        constraints,
        StreamWriteConstraints.defaults(),
        ErrorReportConfiguration.builder().maxErrorTokenLength(40).build(),
        new BufferRecycler(),
        ContentReference.redacted(),
        false);
  }

  /**
   * It is never released into the root, so no input's keys are kept for the life of the process.
   */
  private static ByteQuadsCanonicalizer newSymbolTable() {
    return NO_SYMBOLS.makeChild(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES.getMask());
  }

  @Override
  protected void _releaseBuffers() {}

  /** Returns the first token of the value at {@code start}, whatever was being read before. */
  public JsonToken startValue(byte[] text, int start, int end) throws IOException {
    moveTo(text, start, end);
    valueStart = ByteSearch.skipWhitespace(text, start, end);
    return tokenAt(start);
  }

  private JsonToken tokenAt(int start) throws IOException {
    _inputPtr = start;
    _currToken = null;
    _tokenIncomplete = false;
    if (start < _inputEnd && ByteSearch.isCloser(_inputBuffer[start])) {
      throw _constructError(
          "Unexpected '" + (char) _inputBuffer[start] + "', which closes nothing");
    }
    // At its root Jackson wants whitespace after a number, which an array's element does not have.
    _parsingContext = root.createChildArrayContext(1, 1);
    if (start < _inputEnd && _inputBuffer[start] == '{') {
      // As nextToken would, which is too large to be inlined once for each record.
      _parsingContext = _parsingContext.createChildObjectContext(1, 1);
      _inputPtr++;
      _currToken = JsonToken.START_OBJECT;
      return JsonToken.START_OBJECT;
    }
    return nextToken();
  }

  /** Where the value of the last {@link #startValue} starts. */
  public int valueStart() {
    return valueStart;
  }

  /** Moves past a value that the caller has read. */
  public void endValue(int end, JsonToken first) {
    _inputPtr = end;
    _currToken = first;
    _tokenIncomplete = false;
    releaseString();
  }

  /** Lets go of the room that a huge string needed. */
  void releaseString() {
    if (unescaped.length > KEPT_SCRATCH_BYTES) {
      unescaped = new byte[0];
    }
  }

  /** Makes the NaN or infinity at {@code start} the current token. */
  public void readNonFinite(int start) throws IOException {
    if (!tokenAt(start).isNumeric() || !isNaN()) {
      throw _constructError("Expected a number");
    }
  }

  /**
   * Reads a bad value again, token by token, to put its fault into words. Gives the fault that was
   * {@code noticed} if the value is well-formed.
   */
  public IOException faultOfValue(int start, IOException noticed) {
    int noticedAt = _inputPtr;
    try {
      JsonToken token = startValue(_inputBuffer, start, _inputEnd);
      while (true) {
        if (token == JsonToken.VALUE_STRING) {
          readString();
        }
        if (_parsingContext.getNestingDepth() == 1) {
          _inputPtr = noticedAt;
          return noticed;
        }
        token = nextToken();
      }
    } catch (IOException fault) {
      return fault;
    }
  }

  public int maxNesting() {
    return maxNesting;
  }

  /** The index in {@link #input} where the text ends. */
  public int limit() {
    return _inputEnd;
  }

  /** Continues the containers of a trail after one of the innermost's values, at {@code start}. */
  void resume(Trail trail, byte[] text, int start, int end) {
    moveTo(text, start, end);
    _parsingContext = contextOf(trail);
    _currToken = JsonToken.END_ARRAY;
  }

  private JsonReadContext contextOf(Trail trail) {
    JsonReadContext outer = trail.isTop() ? root : contextOf(trail.leave());
    JsonReadContext context =
        trail.isArray()
            ? outer.createChildArrayContext(1, 1)
            : outer.createChildObjectContext(1, 1);
    context.expectComma();
    return context;
  }

  private void moveTo(byte[] text, int start, int end) {
    _inputBuffer = text;
    _inputPtr = start;
    _inputEnd = end;
    _currToken = null;
    _nextToken = null;
    _tokenIncomplete = false;
    sawLoneSurrogate = false;
    lastPairEnd = 0;
  }

  /** Whether a key or string of this value has half a surrogate pair, which UTF-8 cannot hold. */
  public boolean sawLoneSurrogate() {
    return sawLoneSurrogate;
  }

  /** Jackson would refuse a key with a lone surrogate. */
  @Override
  protected char _decodeEscaped() throws IOException {
    int backslash = _inputPtr - 1;
    int codePoint = Escapes.codePoint(_inputBuffer, backslash, _inputEnd);
    if (Character.isSupplementaryCodePoint(codePoint)) {
      lastPairEnd = backslash + 2 * Escapes.UNICODE_LENGTH;
    }
    char decoded = super._decodeEscaped();
    if (Escapes.isSurrogate(codePoint) && _inputPtr != lastPairEnd) {
      sawLoneSurrogate = true;
      return '\ufffd';
    }
    return decoded;
  }

  public byte[] input() {
    return _inputBuffer;
  }

  /** The index in {@link #input} after the current token, once a string has been read. */
  public int position() {
    return _inputPtr;
  }

  /** Reads the current string into {@link #stringBytes}. */
  public void readString() throws IOException {
    readString(_inputPtr, ByteSearch.stringBreak(_inputBuffer, _inputPtr, _inputEnd));
  }

  /** Reads the string that starts after its quote, and has its first break at {@code stop}. */
  public void readString(int start, int stop) throws IOException {
    if (stop < _inputEnd && _inputBuffer[stop] == '"') {
      endString(false, start, stop, stop);
    } else {
      unescapeString(start, stop);
    }
  }

  /** Reads the key that starts after its quote into {@link #stringBytes}. */
  public void readKey(int start) throws IOException {
    readString(start, ByteSearch.stringBreak(_inputBuffer, start, _inputEnd));
    _streamReadConstraints.validateNameLength(stringEnd - stringStart);
  }

  public String string() {
    return new String(stringBytes(), stringStart, stringEnd - stringStart, UTF_8);
  }

  public byte[] stringBytes() {
    return stringHadEscapes ? unescaped : _inputBuffer;
  }

  public int stringStart() {
    return stringStart;
  }

  public int stringEnd() {
    return stringEnd;
  }

  private void unescapeString(int start, int firstStop) throws IOException {
    byte[] text = _inputBuffer;

    int length = 0;
    int from = start;
    for (int stop = firstStop; ; stop = nextBreak(from)) {
      int needed = length + stop - from + Integer.BYTES;
      if (needed > unescaped.length) {
        // No escape is shorter than what it stands for, so this is room for all the rest.
        int rest = ByteSearch.afterString(text, stop, _inputEnd) - stop;
        unescaped = Arrays.copyOf(unescaped, needed + rest);
      }
      if (stop > from) {
        System.arraycopy(text, from, unescaped, length, stop - from);
      }
      length += stop - from;
      if (stop < _inputEnd && text[stop] == '"') {
        endString(true, 0, length, stop);
        return;
      }
      int character =
          stop + 1 < _inputEnd && text[stop] == '\\' ? Escapes.simple(text[stop + 1]) : -1;
      if (character >= 0) {
        from = stop + 2;
      } else {
        character = Escapes.codePoint(text, stop, _inputEnd);
        if (character < 0) {
          throw malformedString(stop);
        }
        from = stop + Escapes.UNICODE_LENGTH * Character.charCount(character);
        sawLoneSurrogate |= Escapes.isSurrogate(character);
      }
      length = Escapes.putUtf8(character, unescaped, length);
    }
  }

  /** In most scripts, one escape is followed by another. */
  private int nextBreak(int from) {
    return from < _inputEnd && _inputBuffer[from] == '\\'
        ? from
        : ByteSearch.stringBreak(_inputBuffer, from, _inputEnd);
  }

  /** Has Jackson read on from the fault, and so put it into words. */
  private IOException malformedString(int fault) throws IOException {
    _inputPtr = fault;
    _skipString();
    return _constructError("Malformed string");
  }

  private void endString(boolean hadEscapes, int start, int end, int closingQuote) {
    stringHadEscapes = hadEscapes;
    stringStart = start;
    stringEnd = end;
    _inputPtr = closingQuote + 1;
    _tokenIncomplete = false;
  }
}
