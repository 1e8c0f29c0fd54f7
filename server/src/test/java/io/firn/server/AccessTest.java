package io.firn.server;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What users see of each other, and what becomes of tokens and grants. */
class AccessTest extends GuardedServerTest {
  private static final String GRANT = "grant_type=urn:ietf:params:oauth:grant-type:jwt-bearer";
  private static String analyst = "";

  @BeforeAll
  static void createObjects() {
    load("sales", "{\"id\":1}\nbad");
    load("hidden_table", "{\"hidden_key\":1}\nhidden");
    admin(
        """
        CREATE TABLE hidden_db.hidden_schema.t;
        CREATE TABLE hidden_gone; DROP TABLE hidden_gone;
        CREATE VIEW hidden_view AS SELECT 1 AS one;
        CREATE STAGE hidden_stage URL = 'FILES/';
        CREATE FILE FORMAT hidden_db.public.hidden_format TYPE = JSON;
        CREATE EXTERNAL TABLE hidden_external LOCATION = @hidden_stage;
        COPY INTO hidden_table FROM @hidden_stage;
        CREATE PIPE hidden_pipe AS COPY INTO hidden_table FROM @hidden_stage;
        CREATE SCHEMA own;
        CREATE USER hidden_user; CREATE ROLE hidden_role;
        ALTER USER hidden_user ADD TOKEN hidden_token""");
    analyst = user("analyst", "READ ON sales", "ADMIN ON SCHEMA own");
  }

  static Stream<String> listings() {
    return Stream.of(
            Stream.of(
                    "TABLES",
                    "TABLES HISTORY",
                    "VIEWS",
                    "EXTERNAL TABLES",
                    "STAGES",
                    "FILE FORMATS",
                    "PIPES",
                    "SCHEMAS",
                    "DATABASES",
                    "USERS",
                    "ROLES",
                    "TOKENS")
                .map("SHOW "::concat),
            Stream.of(
                    "loads",
                    "copy_history",
                    "rejects",
                    "partitions",
                    "columns",
                    "schema_changes",
                    "pipes",
                    "queries")
                .map("SELECT * FROM system."::concat),
            Stream.of(
                    "databases",
                    "tables",
                    "views",
                    "external_tables",
                    "columns",
                    "stages",
                    "pipes",
                    "load_history")
                .map("SELECT * FROM information_schema."::concat))
        .flatMap(each -> each);
  }

  @ParameterizedTest
  @MethodSource("listings")
  void aListingLeavesOutWhatTheUserMayNotSee(String sql) {
    assertThat(rows(ADMIN, sql)).containsIgnoringCase("hidden");
    assertThat(rows(user("viewer", "READ ON sales"), sql)).doesNotContainIgnoringCase("hidden");
  }

  @Test
  void aListingHasWhatTheUserMaySee() {
    assertThat(rows(analyst, "SELECT table_name, record FROM system.rejects"))
        .isEqualTo("[[sales,bad]]");
    assertThat(rows(analyst, "SHOW TABLES")).contains("sales");
    String sender = user("sender", "WRITE ON sales");
    assertThat(rows(sender, "SHOW TABLES")).startsWith("[[sales,firn,public,null,null,null,");
    assertThat(rows(analyst, "SHOW TABLES LIKE 'sales'")).doesNotContain("public,null");
    assertThat(rows(sender, "SELECT * FROM system.rejects")).isEqualTo("[]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM own.hiden_table",
        "DROP VIEW own.hiden_view",
        "DROP EXTERNAL TABLE own.hiden_external",
        "DESCRIBE STAGE hiden_stage",
        "DESCRIBE PIPE hiden_pipe",
        "DESCRIBE FILE FORMAT hiden_format",
        "USE DATABASE hiden_db"
      })
  void aSuggestionNamesNothingHidden(String sql) {
    assertThat(query(ADMIN, sql).body()).contains("hidden");
    assertThat(query(analyst, sql).body()).contains("error").doesNotContain("hidden");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "SELECT * FROM %s | hidden_table",
        "SELECT * FROM %s | hidden_view",
        "SELECT * FROM %s | hidden_gone",
        "DROP TABLE IF EXISTS %s | hidden_table",
        "DESCRIBE STAGE %s | hidden_stage",
        "SELECT GET_DDL('PIPE', '%s') | hidden_pipe",
        "SELECT SYSTEM$PIPE_STATUS('%s') | hidden_pipe",
        "SELECT * FROM %s.information_schema.tables | hidden_db"
      })
  void aRefusalDoesNotTellWhetherTheObjectExists(String sql, String name) {
    String absent = "x".repeat(name.length());
    assertThat(query(analyst, sql.formatted(name)).body())
        .contains("error")
        .isEqualTo(query(analyst, sql.formatted(absent)).body().replace(absent, name));
  }

  @Test
  void aGrantStaysWithItsObject() {
    admin("CREATE TABLE a; CREATE TABLE b; CREATE VIEW av AS SELECT 1 AS one");
    String token = user("follower", "READ ON a", "READ ON av");
    Map<String, String> steps = new LinkedHashMap<>();
    steps.put("ALTER TABLE a RENAME TO c; CREATE TABLE a", "av c");
    steps.put("ALTER TABLE c SWAP WITH b", "av b");
    steps.put("DROP TABLE b; DROP VIEW av; CREATE VIEW av AS SELECT 2 AS two", "");
    steps.put("UNDROP TABLE b", "b");
    steps.put("CREATE OR REPLACE TABLE a CLONE b", "b");
    steps.put("CREATE OR REPLACE TABLE b COPY GRANTS AS SELECT 1 AS one", "b");
    steps.put("CREATE OR REPLACE TABLE b", "");
    steps.forEach(
        (script, readable) -> {
          admin(script);
          assertThat(
                  Stream.of("a", "av", "b", "c")
                      .filter(name -> query(token, "DESCRIBE " + name).statusCode() != 403)
                      .collect(Collectors.joining(" ")))
              .as(script)
              .isEqualTo(readable);
        });
  }

  @Test
  void aGrantOnASchemaCoversNewTablesUntilTheSchemaIsDropped() {
    admin("CREATE SCHEMA feed; CREATE SCHEMA feed2");
    String token = user("collector", "WRITE ON SCHEMA feed", "READ ON SCHEMA feed2");
    assertThat(send(token, "POST", "/v1/tables/FEED.new/rows", "{}").statusCode()).isEqualTo(200);
    assertThat(send(token, "POST", "/v1/tables/feed2.new/rows", "{}").statusCode()).isEqualTo(403);
    admin("DROP SCHEMA feed; CREATE SCHEMA feed");
    assertThat(rows(token, "SHOW GRANTS")).isEqualTo("[[READ,SCHEMA,firn.feed2,USER,COLLECTOR]]");
  }

  @Test
  void rolesNestAndARevocationHoldsForTheSameStatement() {
    admin(
        "CREATE HYBRID TABLE kv (k INT PRIMARY KEY); CREATE ROLE low; CREATE ROLE high; GRANT ROLE low TO ROLE high; GRANT SELECT ON kv TO low; GRANT SELECT ON sales TO low");
    String token = user("member", "ROLE high");
    List<String> repeated =
        List.of(
            "{\"sql\":\"SELECT * FROM kv WHERE k = ?\",\"params\":[1]}", "SELECT id FROM sales");
    for (int round = 0; round < 3; round++) {
      repeated.forEach(sql -> rows(token, sql));
      assertThat(rows(token, "SELECT CURRENT_USER(), CURRENT_ROLE()")).isEqualTo("[[MEMBER,HIGH]]");
      assertThat(rows(analyst, "SELECT CURRENT_USER(), CURRENT_ROLE()"))
          .isEqualTo("[[ANALYST,PUBLIC]]");
    }
    admin("DROP ROLE low; CREATE ROLE low; GRANT READ ON ACCOUNT TO low");
    repeated.forEach(sql -> assertThat(Api.failure(query(token, sql))).isEqualTo("403 FORBIDDEN"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "GRANT SELECT, INSERT, REFERENCES ON TABLE sales TO hidden_role | Granted READ, WRITE on TABLE firn.public.sales to ROLE HIDDEN_ROLE. Firn has no REFERENCES",
        "GRANT USAGE ON DATABASE firn TO ROLE hidden_role | Nothing was done",
        "GRANT USAGE ON WAREHOUSE w TO ROLE hidden_role | Nothing was done",
        "REVOKE READ ON SCHEMA public FROM USER analyst | Nothing was revoked",
        "GRANT ALL ON SCHEMA public TO ROLE hidden_role | name the right",
        "GRANT SELECT ON FUTURE TABLES IN SCHEMA public TO ROLE hidden_role | Write ON SCHEMA",
        "GRANT RAED ON sales TO hidden_role | Expected READ, WRITE",
        "GRANT READ ON sale TO hidden_role | There is no table or view",
        "GRANT READ ON SCHEMA pubic TO hidden_role | Did you mean public?",
        "GRANT READ ON sales TO hidden_user | Did you mean USER HIDDEN_USER?",
        "GRANT ROLE hidden_role TO ROLE hidden_role | would hold itself",
        "REVOKE ROLE admin FROM USER admin | always has",
        "REVOKE ALL ON ACCOUNT FROM admin | always has",
        "DROP ROLE public | built in",
        "CREATE OR REPLACE USER admin | built in",
        "CREATE USER u PASSWORD = 'p' | no passwords",
        "CREATE USER u RSA_PUBLIC_KEY = 'MII' | not an RSA public key",
        "ALTER USER analyst ADD TOKEN first | already exists",
        "ALTER USER analyst ADD PAT t DAYS_TO_EXPIRY = 0 | whole number",
        "ALTER USER analyst ADD PAT t ROLE_RESTRICTION = 'r' | Unknown option",
        "ALTER USER analyst ADD TOKEN t SECRET = 'short' | at least 20",
        "ALTER USER analyst ADD TOKEN t SECRET = '" + ADMIN + "' | Another token"
      })
  void aStatementSaysWhatItDid(String sql, String answer) {
    assertThat(query(ADMIN, sql).body()).contains(answer);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER USER %s REMOVE TOKEN first",
        "ALTER USER %s SET DISABLED = TRUE",
        "DROP USER %s",
        "CREATE OR REPLACE USER %s"
      })
  void aTokenEndsWithAllThatWasExchangedForIt(String sql) {
    String token = user("leaver");
    String scoped = send(token, "POST", "/oauth/token", GRANT).body();
    assertThat(send(scoped, "GET", "/v2/streaming/hostname", "").statusCode()).isEqualTo(200);
    assertThat(query(scoped, "SELECT 1").statusCode()).isEqualTo(401);
    admin(sql.formatted("leaver"));
    assertThat(query(token, "SELECT 1").statusCode()).isEqualTo(401);
    assertThat(send(scoped, "GET", "/v2/streaming/hostname", "").statusCode()).isEqualTo(401);
  }

  @Test
  void aKeyPairSignsInEverywhereUntilItIsUnset() throws GeneralSecurityException {
    Keys keys = Keys.generate();
    admin(
        "CREATE USER signer RSA_PUBLIC_KEY_2 = '%s'; GRANT READ ON sales TO USER signer"
            .formatted(keys.publicKey()));
    long now = Instant.now().getEpochSecond();
    String jwt = keys.token("RS256", keys.issuer("ACME.SIGNER"), "ACME.SIGNER", now, now + 600);
    assertThat(rows(jwt, "SELECT CURRENT_USER() FROM sales")).isEqualTo("[[SIGNER]]");
    assertThat(
            query(
                    keys.token("RS256", keys.issuer("ACME.ADMIN"), "ACME.ADMIN", now, now + 600),
                    "SELECT 1")
                .statusCode())
        .isEqualTo(401);
    admin("ALTER USER signer UNSET RSA_PUBLIC_KEY_2");
    assertThat(query(jwt, "SELECT 1").statusCode()).isEqualTo(401);
  }

  private static HttpResponse<String> submit(String token, String parameters, String sql) {
    return send(
        token, "POST", "/api/v2/statements" + parameters, "{\"statement\":\"" + sql + "\"}");
  }

  @Test
  void pointingAnIcebergTableElsewhereTakesARightOnItsStage() {
    for (String name : List.of("granted", "withheld")) {
      LakeTable.create(
          files.resolve("lake").resolve(name),
          new Schema(optional(1, name, Types.IntegerType.get())),
          PartitionSpec.unpartitioned(),
          2);
    }
    admin(
        """
        CREATE STAGE lake URL = 'FILES/lake/';
        CREATE ICEBERG TABLE iced EXTERNAL_VOLUME = 'lake' BASE_LOCATION = 'granted'""");
    String keeper = user("keeper", "ADMIN ON iced");
    String elsewhere = "ALTER ICEBERG TABLE iced REFRESH 'withheld'";

    assertThat(query(keeper, elsewhere).body()).contains("lacks READ on STAGE");
    assertThat(rows(keeper, "ALTER ICEBERG TABLE iced REFRESH")).contains("granted/");
    admin("GRANT READ ON STAGE lake TO USER keeper");
    assertThat(rows(keeper, elsewhere)).contains("withheld/");
    admin("DROP EXTERNAL TABLE iced; DROP STAGE lake");
  }

  @Test
  void aPollReplacesOnlyItsUsersOwnReads() {
    for (String token : List.of(ADMIN, analyst, analyst)) {
      rows(token, "/* poll */ SELECT * FROM sales");
      rows(token, "/* poll */ DROP TABLE IF EXISTS own.polled");
    }
    assertThat(
            rows(
                ADMIN,
                "SELECT user_name, substr(query_text, 12, 4), count(*) FROM system.queries WHERE query_text LIKE '/* poll */%' GROUP BY 1, 2 ORDER BY 1, 2"))
        .isEqualTo("[[ADMIN,DROP,1],[ADMIN,SELE,1],[ANALYST,DROP,2],[ANALYST,SELE,1]]");
  }

  @Test
  void aQueryAndItsResultAreItsUsersAlone() {
    String owner = user("runner");
    String endless =
        "SELECT sum(a.n * b.n) FROM (SELECT SEQ8() n FROM TABLE(GENERATOR(ROWCOUNT => 1000000))) a, (SELECT SEQ8() n FROM TABLE(GENERATOR(ROWCOUNT => 1000000))) b";
    String path =
        "/api/v2/statements/"
            + Api.json(submit(owner, "?async=true", endless)).get("statementHandle").asText();
    await().until(() -> send(owner, "GET", "/v1/queries", "").body().contains("RUNNER"));
    String id = Api.json(send(owner, "GET", "/v1/queries", "")).at("/queries/0/id").asText();

    assertThat(send(analyst, "GET", "/v1/queries", "").body()).doesNotContain("GENERATOR");
    assertThat(send(analyst, "POST", "/v1/queries/" + id + "/cancel", "").statusCode())
        .isEqualTo(404);
    assertThat(rows(analyst, "SELECT SYSTEM$CANCEL_QUERY(" + id + ")")).contains("not currently");
    assertThat(send(analyst, "POST", path + "/cancel", "").body()).contains("000709");
    assertThat(send(analyst, "GET", path, "").body()).contains("000709");
    assertThat(send(owner, "GET", path, "").statusCode()).isEqualTo(202);
    assertThat(send(ADMIN, "POST", "/v1/queries/" + id + "/cancel", "").statusCode())
        .isEqualTo(200);
    assertThat(submit(owner, "", "SELECT * FROM sales").body()).contains("003001");
  }

  @Test
  void aNewUserOfAnOldNameInheritsNoStatement() {
    String sql = "SELECT 'of the first'";
    String path =
        "/api/v2/statements/"
            + Api.json(submit(user("twice"), "?requestId=r", sql)).get("statementHandle").asText();
    String second = user("twice");
    assertThat(rows(second, "SELECT query_text FROM system.queries")).doesNotContain("first");
    assertThat(send(second, "GET", path, "").body()).contains("000709");
    assertThat(path)
        .doesNotContain(
            Api.json(submit(second, "?requestId=r&retry=true", sql))
                .get("statementHandle")
                .asText());
    assertThat(send(ADMIN, "GET", path, "").body()).contains("of the first");
  }

  @Test
  void theManualsStatementsRun() throws IOException {
    String manual = Files.readString(Path.of("../docs/access.md"));
    int start = manual.indexOf("```sql") + "```sql".length();
    admin(manual.substring(start, manual.indexOf("```", start)));
    assertThat(rows(ADMIN, "SHOW GRANTS TO USER grafana"))
        .isEqualTo("[[USAGE,ROLE,ANALYST,USER,GRAFANA],[READ,SCHEMA,firn.logs,ROLE,ANALYST]]");
  }

  @Test
  void noTokenIsEverShownAgain() {
    String made = user("keeper");
    String chosen = "chosen_secret_0123456789";
    List<String> replies =
        Stream.of(
                "ALTER USER keeper ADD TOKEN second SECRET = '" + chosen + "'",
                "ALTER USER keeper ADD TOKEN third SECRET " + chosen,
                "ALTER USER keeper REMOVE TOKEN " + made,
                "ALTER USER keeper REMOVE TOKEN " + chosen,
                "SHOW TOKENS",
                "SELECT * FROM system.queries")
            .map(sql -> query(ADMIN, sql).body())
            .toList();
    assertThat(String.join("", replies)).doesNotContainIgnoringCase(made, chosen, ADMIN);
    assertThat(rows(chosen, "SELECT CURRENT_USER()")).isEqualTo("[[KEEPER]]");
    assertThat(submit(ADMIN, "", "ALTER USER keeper ADD TOKEN kept").body())
        .contains("shown only once");
  }
}
