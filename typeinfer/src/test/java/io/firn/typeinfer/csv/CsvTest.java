package io.firn.typeinfer.csv;

import static io.firn.typeinfer.WrittenOptions.options;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firn.core.FirnException;
import io.firn.core.Format;
import io.firn.typeinfer.FormatDetector;
import io.firn.typeinfer.format.BadRecord;
import io.firn.typeinfer.format.FormatHint;
import io.firn.typeinfer.format.Layout;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the tables ¶ is a line feed, ← a carriage return, → a tab and ¤ a byte order mark. */
class CsvTest {
  private static final List<String> CLEAN =
      List.of("{\"id\":1,\"name\":\"Zoë\",\"n\":1.5}", "{\"id\":2,\"name\":\"Bo\",\"n\":-2}");

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '║',
      quoteCharacter = '`',
      textBlock =
          """
      clean               ║ id,name,n¶1,Zoë,1.5¶2,Bo,-2¶ ║
      no final line end   ║ id,name,n¶1,Zoë,1.5¶2,Bo,-2 ║
      CRLF and a mark     ║ ¤id,name,n←¶1,Zoë,1.5←¶2,Bo,-2←¶ ║
      CR                  ║ id,name,n←1,Zoë,1.5←2,Bo,-2← ║
      semicolons          ║ id;name;n¶1;Zoë;1.5¶2;Bo;-2¶ ║
      tabs                ║ id→name→n¶1→Zoë→1.5¶2→Bo→-2¶ ║
      spaced bars         ║ id | name | n¶1 | Zoë | 1.5¶2 | Bo | -2¶ ║
      space after commas  ║ id, name, n¶1, "Zoë", 1.5¶2,"Bo", -2¶ ║
      spaces in names     ║ id , name,n ¶1,Zoë,1.5¶2,Bo,-2¶ ║
      all quoted          ║ "id","name","n"¶"1","Zoë","1.5"¶"2","Bo","-2"¶ ║
      single quotes       ║ 'id','name','n'¶1,'Zoë',1.5¶2,'Bo',-2¶ ║
      sep line            ║ sep=:¶id:name:n¶1:Zoë:1.5¶2:Bo:-2¶ ║
      title               ║ Sales, by name¶¶id;name;n¶1;Zoë;1.5¶2;Bo;-2¶ ║
      padded title        ║ Sales,,¶Made,2024-01-01,¶,,¶id,name,n¶1,Zoë,1.5¶2,Bo,-2¶ ║
      comments            ║ # a, b, c, d¶# e¶id,name,n¶1,Zoë,1.5¶2,Bo,-2¶ ║
      empty rows          ║ ¶id,name,n¶¶1,Zoë,1.5¶  ¶,,¶2,Bo,-2¶,,¶¶ ║
      trailing delimiters ║ id,name,n,¶1,Zoë,1.5,¶2,Bo,-2,¶ ║
      only on the rows    ║ id,name,n¶1,Zoë,1.5,¶2,Bo,-2,¶ ║
      only on the header  ║ id,name,n,¶1,Zoë,1.5¶2,Bo,-2¶ ║
      joined files        ║ ¤id,name,n¶1,Zoë,1.5¶¤id,name,n¶2,Bo,-2¶ ║
      skipped header      ║ Sales¶id,name,n¶no,,EUR¶1,Zoë,1.5¶2,Bo,-2¶ ║ SKIP_HEADER=3
      header after skip   ║ a,b,c¶id,name,n¶1,Zoë,1.5¶2,Bo,-2¶ ║ SKIP_HEADER=1 PARSE_HEADER=TRUE
      footer              ║ id,name,n¶1,Zoë,1.5¶2,Bo,-2¶Total,,-0.5¶¶(2 rows)¶¶ ║ SKIP_FOOTER=2
      decimal comma       ║ id;name;n¶1;Zoë;1,5¶2;Bo;-2¶ ║ DECIMAL_MARK=,
      long delimiters     ║ id¦¦name¦¦n~~1¦¦Zoë¦¦1.5~~2¦¦Bo¦¦-2 ║ FIELD_DELIMITER=¦¦ RECORD_DELIMITER=~~
      coded delimiter     ║ id^name^n¶1^Zoë^1.5¶2^Bo^-2¶ ║ FIELD_DELIMITER=\\136
      trimmed             ║ id,name,n¶ 1 , "Zoë" ,1.5¶2,Bo ,-2¶ ║ TRIM_SPACE=TRUE
      """)
  void readsAsTheCleanFile(String why, String input, String options) throws IOException {
    Rows rows = read(input, options);
    assertThat(rows.problems()).isEmpty();
    assertThat(rows.json()).isEqualTo(CLEAN);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '║',
      quoteCharacter = '`',
      textBlock =
          """
      no header        ║ 1,a¶2,b¶ ║ ║ {"c1":1,"c2":"a"} {"c1":2,"c2":"b"}
      words alone      ║ a,b¶x,y¶ ║ ║ {"a":"x","b":"y"}
      as in Snowflake  ║ a,b¶x,\\N¶ ║ TYPE=CSV SKIP_HEADER=0 ║ {"c1":"a","c2":"b"} {"c1":"x","c2":null}
      only a header    ║ a,b¶ ║ ║
      years as names   ║ k,2019,2020¶x,1,2000¶y,3,4¶ ║ ║ {"k":"x","2019":1,"2020":2000} {"k":"y","2019":3,"2020":4}
      odd names        ║ a,a,,A,a_2¶1,2,3,4,5¶ ║ ║ {"a":1,"a_3":2,"c3":3,"A":4,"a_2":5}
      one column       ║ a¶x¶a¶""¶"y,z"¶ ║ ║ {"a":"x"} {"a":"a"} {"a":""} {"a":"y,z"}
      no delimiter     ║ a¶x, y¶ ║ FIELD_DELIMITER=NONE ║ {"a":"x, y"}
      commas in values ║ 1,5;2,5¶3,5;4,5¶ ║ ║ {"c1":"1,5","c2":"2,5"} {"c1":"3,5","c2":"4,5"}
      quoted line ends ║ a,b¶"x←¶""y\""",1¶ ║ ║ {"a":"x\\r\\n\\"y\\"","b":1}
      quotes as text   ║ a,b¶5" nail,"Big" Jim¶ ║ ║ {"a":"5\\" nail","b":"\\"Big\\" Jim"}
      no quoting       ║ a,b¶"x,1¶ ║ FIELD_OPTIONALLY_ENCLOSED_BY=NONE ║ {"a":"\\"x","b":1}
      backslashed      ║ a,b¶"x \\"y\\", z",1¶ ║ ║ {"a":"x \\"y\\", z","b":1}
      Windows folder   ║ a,b¶"C:\\",1¶ ║ ║ {"a":"C:\\\\","b":1}
      escaped comma    ║ a,b¶x\\,y,1¶ ║ ESCAPE_UNENCLOSED_FIELD=\\ ║ {"a":"x,y","b":1}
      empty fields     ║ a,b,c¶,"",1¶ ║ ║ {"a":null,"b":"","c":1}
      all quoted       ║ "a","b"¶"","1"¶ ║ ║ {"a":null,"b":1}
      empty as text    ║ a,b¶,1¶ ║ EMPTY_FIELD_AS_NULL=FALSE ║ {"a":"","b":1}
      null texts       ║ a,b,c,d¶NA,"",it's,1¶ ║ NULL_IF=('NA','','it''s') ║ {"a":null,"b":null,"c":null,"d":1}
      ragged, allowed  ║ a,b¶1¶1,2,3¶ ║ ERROR_ON_COLUMN_COUNT_MISMATCH=FALSE ║ {"a":1,"b":null} {"a":1,"b":2,"c3":3}
      empty rows kept  ║ a,b¶1,2¶,¶ ║ SKIP_BLANK_LINES=FALSE ║ {"a":1,"b":2} {"a":null,"b":null}
      total as a row   ║ a,b¶x,1¶Total,1¶ ║ SKIP_FOOTER=0 ║ {"a":"x","b":1} {"a":"Total","b":1}
      digits as dates  ║ a,b¶20240301,20240301¶20240302,7¶ ║ DATE_FORMAT=YYYYMMDD ║ {"a":"2024-03-01","b":20240301} {"a":"2024-03-02","b":7}
      lines            ║ a,"b¶¶12←¶ ║ TYPE=LINES ║ {"line":"a,\\"b"} {"line":""} {"line":"12"}
      some lines       ║ a¶b¶¶c¶ ║ TYPE=LINES SKIP_HEADER=1 SKIP_BLANK_LINES=TRUE ║ {"line":"b"} {"line":"c"}
      """)
  void givesRows(String why, String input, String options, String expected) throws IOException {
    Rows rows = read(input, options);
    assertThat(rows.problems()).isEmpty();
    assertThat(String.join(" ", rows.json())).isEqualTo(Objects.toString(expected, ""));
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '║',
      quoteCharacter = '`',
      textBlock =
          """
      0501        ║ ║ "0501"
      1e5         ║ ║ "1e5"
      1e-05       ║ ║ 1e-05
      +1          ║ ║ "+1"
      1.          ║ ║ "1."
      1.50        ║ ║ 1.50
      true        ║ ║ true
      TRUE        ║ ║ "TRUE"
      ` 12`       ║ ║ " 12"
      NULL        ║ ║ "NULL"
      1,234       ║ ║ "1,234"
      03/04/2024  ║ ║ "03/04/2024"
      03/04/2024  ║ DATE_FORMAT=DD/MM/YYYY ║ "2024-04-03"
      31/04/2024  ║ DATE_FORMAT=DD/MM/YYYY ║ "31/04/2024"
      3.4.2024/07:05 ║ TIMESTAMP_FORMAT=DD.MM.YYYY/HH24:MI ║ "2024-04-03T07:05:00"
      -1,234.5    ║ THOUSANDS_SEPARATOR=, ║ -1234.5
      37,77       ║ THOUSANDS_SEPARATOR=, ║ "37,77"
      1.234       ║ THOUSANDS_SEPARATOR=. ║ 1234
      1.25        ║ DECIMAL_MARK=, ║ "1.25"
      1.234       ║ DECIMAL_MARK=, THOUSANDS_SEPARATOR=_ ║ "1.234"
      1.234,5     ║ DECIMAL_MARK=, THOUSANDS_SEPARATOR=. ║ 1234.5
      """)
  void typesValues(String value, String options, String expected) throws IOException {
    assertThat(read("a;b¶1;" + value + "¶2;x¶", options).json().get(0))
        .isEqualTo("{\"a\":1,\"b\":" + expected + "}");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '║',
      quoteCharacter = '`',
      textBlock =
          """
      too many       ║ a,b¶1,2¶3,4,5¶6,7¶ ║ ║ 3: The record has 3 fields, but the table has 2
      shifted        ║ a,b¶1,2¶3,4,¶6,7¶ ║ ║ 3: The record has 3 fields
      too few        ║ a,b¶1,2¶3¶6,7¶ ║ ║ 3: The record has 1 field, but
      never closed   ║ a,b¶1,2¶"3,4¶6,7¶ ║ ║ 3: A quote is never closed
      closed by next ║ a,b¶1,2¶"3,4¶"6",7¶ ║ ║ 3: A quoted field has a stray quote
      inner quotes   ║ a,b¶1,2¶"x "y" z",4¶6,7¶ ║ ║ 3: A quoted field has a stray quote
      one line only  ║ a,b¶1,2¶"3,4¶6,7¶ ║ MULTI_LINE=FALSE ║ 3: A quote is not closed on its line
      total          ║ a,b¶1,2¶6,7¶Total,9¶ ║ ║ 4: This looks like a total
      padded note    ║ a,b¶1,2¶6,7¶¶Made today,¶ ║ ║ 5: This looks like a total or a note
      """)
  void rejectsOnlyTheBadRecord(String why, String input, String options, String problem)
      throws IOException {
    Rows rows = read(input, options);
    assertThat(rows.json()).containsExactly("{\"a\":1,\"b\":2}", "{\"a\":6,\"b\":7}");
    assertThat(rows.problems()).singleElement().asString().startsWith(problem);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '║',
      quoteCharacter = '`',
      textBlock =
          """
      two delimiters  ║ a,b;c¶x,y;z¶ ║ ║ FIELD_DELIMITER
      a word recurs   ║ Ann,Oslo¶Bo,Oslo¶ ║ ║ PARSE_HEADER
      a lone word     ║ Staff,,¶a,b,c¶x,y,z¶ ║ ║ SKIP_HEADER
          half and half   ║ x1,5¶12,6¶13,7¶ ║ ║ PARSE_HEADER
      details above   ║ Made,2024-01-01¶By,Ann¶¶a,b¶x,1¶ ║ ║ SKIP_HEADER=4
      units           ║ a,b¶s,kg¶1,2¶3,4¶ ║ ║ SKIP_HEADER=2
      an underline    ║ id,name¶--,----¶1,a¶2,b¶ ║ ║ SKIP_HEADER=2
      columns swapped ║ a,b¶1,2¶b,a¶2,1¶ ║ ║ line 3: the header comes again
      an error page   ║ <!DOCTYPE html><html></html> ║ ║ an HTML page
      same characters ║ a ║ FIELD_DELIMITER=" FIELD_OPTIONALLY_ENCLOSED_BY=" ║ must differ
      a broken list   ║ a ║ NULL_IF=('a'b) ║ give one value
      epochs          ║ a ║ TIMESTAMP_FORMAT=EPOCH_SECOND ║ pin the column
      another type    ║ a ║ TYPE=JSON SKIP_HEADER=1 ║ for TYPE=JSON
      """)
  void refusesAndNamesTheCause(String why, String input, String options, String message) {
    assertThatThrownBy(() -> read(input, options))
        .isInstanceOf(FirnException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '║',
      quoteCharacter = '`',
      textBlock =
          """
      f.txt ║ a,b¶1,2¶ ║ CSV
      f     ║ a→b¶x→y¶ ║ CSV
      f     ║ 1;2¶3;4¶ ║ CSV
      f     ║ a,b¶1,"{""k"":1}"¶ ║ CSV
      f     ║ oops,¶{"a":1,"b":2}¶{"a":1,"b":2}¶ ║ JSON
      f     ║ "a":1,"b":2}¶"a":1,"b":2}¶ ║ JSON
      f     ║ [1,2]¶[3,4]¶ ║ JSON
      f     ║ 1,¶2,¶]¶ ║ JSON
      f     ║ Dear all, hello¶Well then, goodbye¶ ║ JSON
      f.txt ║ 2024-01-01 10:00:00,123 INFO a¶2024-01-01 10:00:01,124 INFO b¶ ║ JSON
      f.log ║ a,b¶1,2¶ ║ LINES
      f.log ║ {"a":1}¶ ║ JSON
      f.csv ║ {"a":1,"b":2}¶ ║ JSON
      f.csv ║ [¶{"a":1}] ║ JSON
      f.csv ║ <rows>¶<r/></rows> ║ XML
      f.csv ║ <ticker>,<date>¶A,1¶ ║ CSV
      f.csv ║ [id],[name]¶1,a¶ ║ CSV
      """)
  void detectsTheFormat(String name, String input, Format expected) throws IOException {
    assertThat(
            FormatDetector.detect(
                text(input).getBytes(UTF_8), options(""), FormatHint.ofFileName(name)))
        .isEqualTo(expected);
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '║',
      quoteCharacter = '`',
      textBlock =
          """
      1,"a¶b",¶ ║ TYPE=CSV ║ {"c1":1,"c2":"a\\nb","c3":null}
      a;b¶1;2   ║ TYPE=CSV FIELD_DELIMITER=; PARSE_HEADER=TRUE ║ {"a":1,"b":2}
      1,2¶3,4   ║ TYPE=CSV ║ The value has more than one record
      1,"2      ║ TYPE=CSV ║ A quote is never closed
      ``        ║ TYPE=CSV ║ The value is empty
      a¶→b¶     ║ TYPE=LINES ║ {"line":"a\\n\\tb"}
      """)
  void readsMessages(String value, String options, String expected) throws IOException {
    assertThat(Rows.ofMessage(text(value), options, Optional.empty())).startsWith(expected);
  }

  @Test
  void readsRejectsAgainByTheLayoutAndNewOptions() throws IOException {
    Rows rows = read("Title¶¶a;\"b,%\"¶1;2¶3¶\"4;5¶6;7¶", "");
    Optional<Layout> layout = Optional.of(rows.layout());
    assertThat(Rows.ofMessage(rows.rejected().get(0), "", layout)).startsWith("The record has 1");
    assertThat(
            Rows.ofMessage(rows.rejected().get(0), "ERROR_ON_COLUMN_COUNT_MISMATCH=FALSE", layout))
        .isEqualTo("{\"a\":3,\"b,%\":null}");
    assertThat(Rows.ofMessage(rows.rejected().get(1), "FIELD_OPTIONALLY_ENCLOSED_BY=NONE", layout))
        .isEqualTo("{\"a\":\"\\\"4\",\"b,%\":5}");
  }

  @Test
  void takesTheEncodingFromAMarkOrTheOptionAndNeverGuesses() throws IOException {
    String text = text("id,name,n¶1,Zoë,1.5¶2,Bo,-2¶");
    assertThat(read(text.getBytes(UTF_16), "").json()).isEqualTo(CLEAN);
    assertThat(read(text.getBytes(ISO_8859_1), "ENCODING=ISO-8859-1").json()).isEqualTo(CLEAN);
    assertThat(read(text.getBytes(ISO_8859_1), "").problems())
        .singleElement()
        .asString()
        .contains("2: Byte 0xEB", "ENCODING");
    assertThatThrownBy(() -> read("é,b\n1,2\n".getBytes(ISO_8859_1), ""))
        .hasMessageContaining("ENCODING");
    assertThatThrownBy(() -> read(text.getBytes(UTF_16LE), "")).hasMessageContaining("UTF-16LE");
  }

  @Test
  void aFileThatIsBeingWrittenNeverGivesACutRow() throws IOException {
    byte[] whole = text("id,note←¶12,\"a¶b,c\"←¶345,Zoë←¶6,78←¶").getBytes(UTF_8);
    List<String> all = read(whole, "").json();
    for (int length = "id,note".length(); length <= whole.length; length++) {
      Rows rows = Rows.of(Arrays.copyOf(whole, length), "f.csv", "", 1 << 20, true);
      assertThat(rows.json()).isEqualTo(all.subList(0, rows.json().size()));
      assertThat(rows.bad()).allMatch(BadRecord::cut);
    }
    assertThat(all).hasSize(3);
  }

  @Test
  void aSegmentsRawTextStaysNearTheTargetWhenRowsTurnShort() throws IOException {
    String input =
        "a".repeat(200) + ",b\n" + ("x".repeat(999) + ",1\n").repeat(100) + ",1\n".repeat(50_000);
    Rows rows = Rows.of(input.getBytes(UTF_8), "f.csv", "", 1 << 20, false);
    assertThat(rows.json()).hasSize(50_100);
    assertThat(rows.largestRaw()).isLessThan(3 << 20);
  }

  @Test
  void readsATableWiderThanTheHeadAndTheCaps() throws IOException {
    String header =
        IntStream.range(0, 9000).mapToObj(i -> "column_" + i).collect(Collectors.joining(","));
    Rows rows = Rows.of(header + "\n" + "7,".repeat(8999) + "8\n", "");
    assertThat(rows.json()).singleElement().asString().endsWith("\"column_8999\":8}");
    assertThat(rows.columns()).isEqualTo(rows.columnsOfJson());
  }

  private static Rows read(byte[] input, String options) throws IOException {
    return Rows.of(input, "f.csv", options, 1 << 20, false);
  }

  private static Rows read(String input, String options) throws IOException {
    return Rows.of(text(input), Objects.toString(options, ""));
  }

  private static String text(String written) {
    return written.replace('¶', '\n').replace('←', '\r').replace('→', '\t').replace('¤', '\ufeff');
  }

  @Test
  void aNarrowerTableAboveIsNotTakenForTitles() throws IOException {
    String wider = "¶a,b,c,d,e¶1,2,3,4,5¶6,7,8,9,0¶1,2,3,4,5¶6,7,8,9,0¶";
    assertThatThrownBy(() -> read("id,name¶1,Bo¶2,Al¶" + wider, ""))
        .hasMessageContaining("line 1: a table starts here, and a wider one at line 5");
    assertThat(read("Account,Main¶From,2024-01-01¶" + wider, "").rejected()).isEmpty();
  }
}
