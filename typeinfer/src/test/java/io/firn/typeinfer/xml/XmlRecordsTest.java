package io.firn.typeinfer.xml;

import static io.firn.typeinfer.WrittenOptions.options;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firn.core.Reject;
import io.firn.typeinfer.format.BadRecord;
import io.firn.typeinfer.format.Layout;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class XmlRecordsTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      children | <d v="1"><a/><!-- <x/> --><b>1</b></d> | `` | <a/> <b>1</b> |
      no children | <?xml version="1.0"?><d xmlns="u"></d> | `` | `` |
      no input | `` | RECORD_PATH=a | `` | a
      named type | <d><a/></d> | TYPE=XML | <d><a/></d> |
      stripped | <d><a/></d> | TYPE=XML STRIP_OUTER_ELEMENT=TRUE | <a/> |
      a root of attributes | <e id="1"/> | `` | <e id="1"/> |
      a root of text | <a>one<b/>two</a> | `` | <a>one<b/>two</a> |
      two documents | <?xml version="1.0"?><d><a/></d><?xml version="1.0"?><d><b/></d> | `` | <a/> <b/> |
      two bare documents | <d><a/><a/></d><d><a/></d> | `` | <a/> <a/> <a/> |
      fragments | <e><a>1</a></e><e><a>2</a></e> | `` | <e><a>1</a></e> <e><a>2</a></e> |
      RSS | <rss><channel><title>t</title><item/><item/></channel></rss> | `` | <item/> <item/> | channel/item
      RSS with no items | <rss><channel/></rss> | `` | <rss><channel/></rss> |
      RSS 1.0 | <rdf:RDF xmlns="http://purl.org/rss/1.0/"><channel/><item/></rdf:RDF> | `` | <item/> | item
      Atom | <a:feed><a:id/><a:entry/></a:feed> | `` | <a:entry/> | entry
      not Atom | <feed><product/></feed> | `` | <product/> |
      a feed and another | <feed><entry/></feed><?xml version="1.0"?><d><a/></d> | `` | <entry/> <a/> | entry
      an article | <article><front><article-meta/></front></article> | `` | <article><front><article-meta/></front></article> |
      below the root | <d>x<g><a/><b/></g><a>1</a><g><a/></g></d> | RECORD_PATH=g/a | <a/> <a/> | g/a
      with the root | <d><g><a/></g></d> | RECORD_PATH=d/g/a | <a/> | d/g/a
      below a namesake | <d><d/></d> | RECORD_PATH=d | <d/> | d
      absolute | <d><d/></d> | RECORD_PATH=/d | <d><d/></d> | /d
      any name | <d><g><a/></g><h><b/></h></d> | RECORD_PATH=*/* | <a/> <b/> | */*
      any depth | <d><a><a/></a><g><a/></g></d> | RECORD_PATH=//a | <a><a/></a> <a/> | //a
      """)
  void findsTheRecords(
      String why, String xml, String options, String sources, @Nullable String path)
      throws IOException {
    Read read = Read.of(xml, options);
    assertThat(read.problems()).isEmpty();
    assertThat(String.join(" ", read.sources())).isEqualTo(sources);
    Layout layout = read.layouts().get(0);
    assertThat(layout.recordPath()).isEqualTo(Optional.ofNullable(path));
    assertThat(
            Read.of(xml.getBytes(UTF_8), "RECORD_PATH=other", 2, Optional.of(layout.detail()))
                .sources())
        .isEqualTo(read.sources());
  }

  @Test
  void aPathThatMatchesNothingIsAnError() {
    assertThatThrownBy(() -> Read.of("<d><g><a/></g></d>", "RECORD_PATH=a"))
        .hasMessage("RECORD_PATH 'a' matches no element; the input starts with /d, /d/g, /d/g/a");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      <r><a>é</b></r> | 3:10 Unexpected close tag </b>; expected </a>
      <r><a>1</r> | 3:10 Unexpected close tag </r>; expected </a>
      <r><a>1</a> | 3:11 Unexpected EOF; was expecting a close tag for element <r>
      <r><a>1</a></x> | 3:14 Unexpected close tag </x>
      <r>A & B</r> | 3:7 Unexpected character ' ' (code 32) (missing name?); a plain ampersand is written &amp;
      <r>a <b and c</r> | 3:13 Unexpected character 'c'
      <r a="1/> | 3:9 Unexpected EOF in attribute value
      <r a="<b>x</b>"/> | 3:7 Unexpected character '<'
      <r a="1" a="2"/> | 3:16 Duplicate attribute 'a'
      <r>&nbsp;</r> | 3:9 The entity &nbsp; has no text in the document
      r><a>1</a></r> | 3:1 Text stands between the records of <d>
      junk | 3:1 Text stands between the records of <d>
      </x> | 3:1 The end tag </x> has no start tag
      """)
  void aBadRecordSparesItsNeighbours(String bad, String problem) throws IOException {
    for (int segmentBytes : new int[] {2, 1 << 20}) {
      byte[] xml = ("<d>\n<r>1</r>\n" + bad + "\n<r>2</r>\n<r>3</r>\n</d>").getBytes(UTF_8);
      Read read = Read.of(xml, "", segmentBytes, Optional.empty());
      assertThat(read.sources()).containsExactly("<r>1</r>", "<r>2</r>", "<r>3</r>");
      assertThat(read.rejected()).containsExactly(bad);
      assertThat(read.problems().get(0)).startsWith(problem);
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      records that nest | <d><r/><r><r/><r><r/></r></d>
      a root closed early | <d><r/></d><r><a/></r></d>
      """)
  void theChildrenOfABadRecordAreNoRows(String why, String xml) throws IOException {
    Read read = Read.of(xml, "STRIP_OUTER_ELEMENT=TRUE");
    assertThat(read.sources()).containsExactly("<r/>");
    assertThat(read.bad()).isNotEmpty();
  }

  @Test
  void aBrokenLineOfFragmentsSparesTheLinesAfterIt() throws IOException {
    Read read = Read.of("<e>1</e>\n<e><a>2\n<e>3</e>\n", "");
    assertThat(read.sources()).containsExactly("<e>1</e>", "<e>3</e>");
    assertThat(read.rejected()).containsExactly("<e><a>2");
  }

  @Test
  void everyPrefixOfADocumentIsCut() throws IOException {
    String xml =
        "<?xml version='1.0'?><!DOCTYPE d [<!ENTITY e 'x'>]><d><r a='1'>&e;<![CDATA[x]]></r><!-- c --><r/></d>";
    for (int length = 1; length < xml.length(); length++) {
      Read read = Read.of(xml.substring(0, length), "");
      assertThat(read.bad()).as(xml.substring(0, length)).singleElement().matches(BadRecord::cut);
    }
  }

  @ParameterizedTest(name = "{0} declared as {1}, mark {2}")
  @CsvSource({
    "UTF-8, , true",
    "UTF-8, utf-16, false",
    "UTF-8, utf-16, true",
    "UTF-8, ISO-8859-1, true",
    "UTF-8, US-ASCII, false",
    "ISO-8859-1, ISO-8859-1, false",
    "windows-1252, Windows-1252, false",
    "GB18030, GB18030, false",
    "UTF-16LE, UTF-16, true",
    "UTF-16BE, UTF-8, true",
    "UTF-16LE, UTF-16, false",
    "UTF-16BE, UTF-16, false",
    "UTF-16LE, , false",
    "UTF-16BE, , false",
    "UTF-32LE, UTF-32, true",
    "UTF-32LE, UTF-32, false",
    "UTF-32BE, UTF-32, false"
  })
  void readsEncodings(String actual, @Nullable String declared, boolean mark) throws IOException {
    String declaration =
        declared == null ? "" : "<?xml version=\"1.0\" encoding=\"" + declared + "\"?>";
    byte[] xml =
        ((mark ? "\uFEFF" : "") + declaration + "<d><r>café</r></d>")
            .getBytes(Charset.forName(actual));
    assertThat(Read.of(xml, "", 64, Optional.empty()).sources()).containsExactly("<r>café</r>");
    Read message = new Read();
    assertThat(scan(xml, "", message)).isNull();
    assertThat(message.rows()).containsExactly("{\"@\":\"d\",\"r\":\"café\"}");
  }

  @Test
  void encodingsThatCannotBeRightAreNamed() throws IOException {
    byte[] undeclared = "<d><r>café</r><r/></d>".getBytes(Charset.forName("windows-1252"));
    assertThat(Read.of(undeclared, "", 64, Optional.empty()).problems())
        .singleElement()
        .asString()
        .startsWith("1:10 Byte 0xE9 is not valid UTF-8");
    assertThat(Read.of(undeclared, "ENCODING=windows-1252", 64, Optional.empty()).sources())
        .contains("<r>café</r>");
    String latin = "<?xml version='1.0' encoding='ISO-8859-1'?><d><r>5 €</r></d>";
    assertThat(
            Read.of(latin.getBytes(Charset.forName("windows-1252")), "", 64, Optional.empty())
                .sources())
        .containsExactly("<r>5 €</r>");
    assertThatThrownBy(() -> Read.of(latin, "")).hasMessageContaining("looks like UTF-8");
    assertThatThrownBy(() -> Read.of("<?xml version='1.0' encoding='ANSI'?><d/>", ""))
        .hasMessageContaining("unknown encoding (ANSI)");
    assertThatThrownBy(
            () ->
                Read.of("<?xml version='1.0' encoding='latin1'?><d/><?xml version='1.0'?><d/>", ""))
        .hasMessageContaining("different encodings");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      <?xml version="1.0"?> <e><a>1</a></e> | `` | {"@":"e","a":1}
      <Envelope><Body><e id="1"/></Body></Envelope> | RECORD_PATH=Body/* | {"@":"e","@id":1}
      <e/><e/> | `` | The value holds more than one record
      `` | `` | The value holds no record
      <e><a></e> | `` | Unexpected close tag </e>; expected </a>.
      <e> | `` | The input ends before </e>
      {"a":1} | `` | Text stands outside any element
      """)
  void aMessageIsOneRecord(String value, String options, String outcome) throws IOException {
    Read read = new Read();
    Reject reject = scan(value.getBytes(UTF_8), options, read);
    assertThat(reject == null ? read.rows().get(0) : reject.error()).isEqualTo(outcome);
  }

  private static @Nullable Reject scan(byte[] value, String options, Read into) throws IOException {
    return new XmlFormat()
        .messages(options("TYPE=XML " + options), Read.LIMITS, Optional.empty())
        .scan(value, 0, value.length, into.new Collector(), 1);
  }
}
