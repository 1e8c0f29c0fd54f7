package io.firn.query.shape;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firn.core.DeclaredColumn;
import io.firn.core.FirnException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ledger hashes what is stored, so these spellings must not change. */
class StoredColumnTest {
  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BIGINT        | 8999999999999999999           | 8999999999999999999
          BIGINT        | 9223372036854775807           | 9223372036854775807
          BIGINT        | 9223372036854775808           |
          BIGINT        | 10000000000000000000          |
          BIGINT        | -0                            | 0
          BIGINT        | 1e2                           | 100
          BIGINT        | "007"                         | 7
          BIGINT        | "1."                          | 1
          BIGINT        | "."                           |
          BIGINT        | "1.2.3"                       |
          DECIMAL(3,0)  | 999                           | 999
          DECIMAL(3,0)  | 1000                          |
          DECIMAL(3,1)  | 12                            | 12.0
          DOUBLE        | ".5"                          | 0.5
          BOOLEAN       | false                         | false
          BOOLEAN       | 2                             | true
          DATE          | "0001-01-01T23:00"            | "0001-01-01"
          TIMESTAMP     | "2024-05-01"                  | "2024-05-01T00:00:00"
          TIMESTAMP     | "2024-05-01 10:20:30"         | "2024-05-01T10:20:30"
          TIMESTAMP     | "2024-05-01T10:20:00.100"     | "2024-05-01T10:20:00.1"
          TIMESTAMP_TZ  | "2024-05-01T10:20:30.0000109" | "2024-05-01T10:20:30.00001Z"
          """)
  void spellsAValueOrRefusesIt(String type, String json, String stored) {
    StoredColumn column = new StoredColumn(new DeclaredColumn("c", type, true));
    if (stored == null) {
      assertThatThrownBy(() -> column.stored(json))
          .isInstanceOf(FirnException.class)
          .hasMessageContaining("cannot be converted");
    } else {
      assertThat(column.stored(json)).isEqualTo(stored);
    }
  }
}
