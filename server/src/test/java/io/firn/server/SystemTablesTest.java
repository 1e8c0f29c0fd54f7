package io.firn.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.firn.query.system.SystemTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SystemTablesTest extends SharedServerTest {
  private static final Path MANUAL = Path.of("../docs/system-tables.md");

  @BeforeAll
  static void load() {
    api.send(
        "PUT",
        "/v1/tables/events/files?url=a&name=a.json",
        "{\"x\":1,\"o\":{\"a.b\":true}}\n{\"x\":2}\n");
    api.load("events", "{\"x\":\"three\"}\n{oops}\n");
    api.load("web.other", "{\"y\":1}");
    api.query("SELECT nothing FROM events");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          file_name, status, rows_loaded, rows_rejected, change, first_error LIKE 'line 2%', finished_at IS NULL FROM system.loads WHERE table_name = 'events' ORDER BY load_id \
          | [["a.json","LOADED",2,0,"NEW",null,false],[null,"PARTIALLY_LOADED",1,1,"NEW",true,false]]
          count(*) FROM events e JOIN system.loads l ON l.load_id = e.METADATA$LOAD_ID AND l.load_time = e.METADATA$LOAD_TIME | [[3]]
          table_name, line, column, record FROM system.rejects | [["events",2,2,"{oops}"]]
          table_name, sum(row_count) FROM system.partitions WHERE stored_bytes > 0 GROUP BY 1 ORDER BY 1 | [["events",3],["firn.web.other",1]]
          count(*) FROM system.loads WHERE table_name = 'events' OR rows_loaded = 1 | [[3]]
          count(*) FROM system.loads a, system.loads b WHERE a.table_name = 'firn.web.other' | [[3]]
          type, value_count FROM system.columns WHERE path = 'x' ORDER BY 1 | [["BIGINT",2],["VARCHAR",1]]
          path FROM system.columns WHERE depth = 2 | [["o.\\"a.b\\""]]
          type, change, file_name FROM system.schema_changes WHERE path = 'x' ORDER BY load_id | [["BIGINT","NEW_PATH","a.json"],["VARCHAR","NEW_TYPE",null]]
          * FROM system.pipes | []
          status, error_code FROM system.queries WHERE query_id = 1 | [["FAILED","UNKNOWN_COLUMN"]]
          """)
  void showWhatHappened(String select, String rows) {
    assertThat(api.rows("SELECT " + select)).isEqualTo(rows);
  }

  @ParameterizedTest
  @EnumSource(SystemTable.class)
  void theManualNamesEveryColumn(SystemTable table) throws IOException {
    String name = "system." + table.tableName();
    String section = Files.readString(MANUAL).split("## " + name, 2)[1].split("\n## ", 2)[0];
    List<String> columns =
        Api.json(api.query("SELECT * FROM " + name)).get("columns").findValuesAsText("name");
    assertThat(columns)
        .isNotEmpty()
        .allSatisfy(column -> assertThat(section).contains("`" + column + "`"));
  }

  @Test
  void theManualsExamplesRun() throws IOException {
    assertThat(Pattern.compile("```sql\n([^`]*)```").matcher(Files.readString(MANUAL)).results())
        .isNotEmpty()
        .allSatisfy(example -> assertThat(api.rows(example.group(1))).startsWith("["));
  }
}
