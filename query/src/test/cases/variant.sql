load events
{"id":1,"at":"2024-05-01T10:00:00Z","actor":{"login":"ann","age":30},"payload":{"commits":[{"sha":"a1","n":1},{"sha":"a2","n":2}],"ref":"main"}}
{"id":2,"at":"2024-05-02T10:00:00Z","actor":{"login":"bob"},"payload":{"commits":[]}}

load events
{"id":3,"at":"2024-05-03T10:00:00Z","actor":{"login":"\u0061nn","age":31},"payload":{"size":1.50}}

> SELECT actor.login, e.Actor.AGE, _raw:actor.login, _raw:actor.login::string, _raw:actor.Login, _raw:actor.age::int + 1, _raw:at::timestamp, payload:commits[1].sha
> FROM events e WHERE id = 1
"ann", 30, "ann", "ann", null, 31, "2024-05-01T10:00:00", "a2"
types: VARCHAR, BIGINT, VARIANT, VARCHAR, VARIANT, BIGINT, TIMESTAMP, VARIANT
raw: 0

> SELECT actor FROM events WHERE id = 2
{"login":"bob"}
raw: 1

# Only the partition that holds a fraction needs raw for its spelling.
> SELECT payload:size FROM events ORDER BY id
null
null
1.50
raw: 1

> SELECT actor.logn FROM events
error: UNKNOWN_COLUMN line 1, column 14: Unknown path actor.logn. Did you mean login?

> SELECT payload.commits.sha FROM events
error: UNKNOWN_COLUMN payload.commits is an array: use LATERAL FLATTEN

> WITH x AS (SELECT payload, actor FROM events), y AS (SELECT * FROM x) SELECT payload:ref::string, actor.login FROM y WHERE actor.age = 30
"main", "ann"
scanned: 1
raw: 0

> SELECT r:actor.age::int FROM (SELECT * FROM (SELECT _raw AS r, * FROM events) ORDER BY id LIMIT 1)
30
raw: 0

> SELECT _raw:actor.login, _raw:actor.login::string, count(*) FROM events GROUP BY 1 ORDER BY 1
"ann", "ann", 2
"bob", "bob", 1
raw: 0

> SELECT actor:login::string, actor.age FROM events GROUP BY actor ORDER BY 2
"ann", 30
"ann", 31
"bob", null

> SELECT id, c.value:sha::string, c.value.n, c.index, c.key, c.path FROM events, LATERAL FLATTEN(input => payload:commits) c WHERE c.value:n > 0 ORDER BY 2
1, "a1", 1, 0, null, "[0]"
1, "a2", 2, 1, null, "[1]"
raw: 0

> SELECT id, count(value), count(*) FROM events, LATERAL FLATTEN(input => _raw, path => 'payload.commits', outer => TRUE) GROUP BY id ORDER BY id
1, 2, 2
2, 0, 1
3, 0, 1
raw: 0

> SELECT count(*), count(DISTINCT c.seq) FROM events LEFT JOIN LATERAL FLATTEN(payload.commits) c ON TRUE
4, 3

> SELECT id, c.index FROM events JOIN LATERAL FLATTEN(payload.commits) c ON c.value:n = 2
1, 1

> SELECT k.key, k.value FROM events, LATERAL FLATTEN(payload.commits) c, LATERAL FLATTEN(c.value) k WHERE c.index = 0 ORDER BY 1
"n", 1
"sha", "a1"

> SELECT id, (SELECT sum(value:n) FROM TABLE(FLATTEN(payload:commits))), (SELECT max(p.value:commits[0].sha) FROM TABLE(FLATTEN([e.payload])) p),
>   (SELECT e.payload:commits[0].sha::string) FROM events e WHERE id = 1
1, 3.0, "a1", "a1"

> SELECT * FROM TABLE(FLATTEN(input => parse_json('{"a":{"":[1]},"b c":null}'), recursive => TRUE))
1, "a", "a", null, {"":[1]}, {"a":{"":[1]},"b c":null}
1, "", "a['']", null, [1], {"":[1]}
1, null, "a[''][0]", 0, 1, [1]
1, "b c", "['b c']", null, null, {"a":{"":[1]},"b c":null}
names: SEQ, KEY, PATH, INDEX, VALUE, THIS

> SELECT (SELECT count(*) FROM TABLE(FLATTEN([1, 2], mode => 'object'))), (SELECT count(*) FROM TABLE(FLATTEN([1, 2], mode => 'ARRAY'))), (SELECT count(*) FROM TABLE(FLATTEN(parse_json('1'))))
0, 2, 0

> SELECT 1 FROM events, LATERAL FLATTEN(input => payload, deep => TRUE)
error: INVALID_QUERY FLATTEN takes each of INPUT, PATH, OUTER, RECURSIVE, MODE once

load mixed
{"k":1,"x":10}
{"k":2,"x":9}
{"k":3,"x":"A"}
{"k":4,"x":{"a":1,"b":[9]}}
{"k":5,"x":-1.5}

load mixed
{"k":6,"x":1e1}
{"k":7,"x":"\u0041"}
{"k":8,"x":{ "b":[9.0], "a":1 }}
{"k":9,"x":true}
{"k":10,"x":-20}

# A VARIANT groups, sorts and joins by its value and not by its spelling.
> SELECT x, count(*) FROM mixed GROUP BY x ORDER BY x
true, 1
-20, 1
-1.5, 1
9, 1
10, 2
"A", 2
{"a":1,"b":[9]}, 2

> SELECT count(DISTINCT x), (SELECT count(*) FROM (SELECT DISTINCT x FROM mixed)), (SELECT count(*) FROM (SELECT x FROM mixed UNION SELECT x FROM mixed)),
>   min(x), max(x) FILTER (WHERE k < 3) FROM mixed
7, 7, 7, true, 10

> SELECT a.k, b.k FROM mixed a JOIN mixed b ON a.x = b.x AND a.k < b.k ORDER BY 1
1, 6
3, 7
4, 8

> SELECT k FROM mixed WHERE x > 5
error: CONVERSION_FAILED cannot be converted to DOUBLE

# A value fails the query only in a row that the other terms keep, whichever comes first.
> SELECT k FROM mixed WHERE typeof(x) = 'INTEGER' AND x > 9
1

> SELECT k FROM mixed WHERE x > 9 AND typeof(x) = 'INTEGER'
1

> SELECT k FROM mixed WHERE (x > 9 AND k < 3) OR k = 7 ORDER BY k
1
7

> SELECT count(*) FROM mixed WHERE x > 0 OR NOT is_integer(x)
9

> SELECT k FROM (SELECT * FROM mixed WHERE is_integer(x)) WHERE x > 9
1

> SELECT sum(CASE WHEN is_double(x) THEN x::number(5,1) END) FROM mixed
7.5

load two_risks
{"a":"bad","b":1}
{"a":7,"b":7}
{"a":1,"b":"bad"}

> SELECT a FROM two_risks WHERE a > 5 AND b > 5
7

> SELECT a FROM two_risks WHERE a > 0 AND b > 5
error: CONVERSION_FAILED "bad"

> SELECT k FROM mixed WHERE x = 'A' ORDER BY k
3
7

> SELECT _raw:k, max(_raw:k) OVER (), _raw:k < _raw:x FROM mixed ORDER BY _raw:k DESC LIMIT 2
10, 10, false
9, 10, false
