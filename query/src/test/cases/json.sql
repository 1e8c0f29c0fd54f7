load late_string
50000 x {"a":1}
{"a":"007"}

> SELECT a, typeof(a), count(*) FROM late_string GROUP BY a ORDER BY a
1, "INTEGER", 50000
"007", "VARCHAR", 1
types: VARIANT, VARCHAR, BIGINT
raw: 0

load late_number
3000 x {"f":null}
{"f":5}

> SELECT f FROM late_number WHERE f IS NOT NULL
5
types: BIGINT

load widening
{"x":1}

load widening
{"x":1.5}

> SELECT sum(x), sum(_raw:x), min(x), max(x::string) FROM widening
2.5, 2.5, 1.0, "1.5"

load digits
{"id":9223372036854775808,"p":0.12345678901234567890,"list":[{"p":0.12345678901234567890,"n":1.50}],"huge":123456789012345678901234567890123456789012}

> SELECT _raw, id, _raw:id::number, id::int, _raw:p, p::number(38,20), list[0].p::number(38,20), list[0].n, huge, huge::double FROM digits
{"id":9223372036854775808,"p":0.12345678901234567890,"list":[{"p":0.12345678901234567890,"n":1.50}],"huge":123456789012345678901234567890123456789012}, 9223372036854775808, 9223372036854775808, 9223372036854775808, 0.12345678901234567890, 0.12345678901234567890, 0.12345678901234567890, 1.50, 123456789012345678901234567890123456789012, 1.2345678901234568E41

> SELECT f.value, f.value:p::number(38,20) FROM digits, LATERAL FLATTEN(list) f
{"p":0.12345678901234567890,"n":1.50}, 0.12345678901234567890
raw: 0

load wide
{"n":9007199254740993}
{"n":0.5}

> SELECT n, n::number(38,1), n = 9007199254740993, n = 9007199254740992, n > 0.25 FROM wide ORDER BY n
0.5, 0.5, false, false, true
9007199254740993, 9007199254740993.0, true, false, true
types: VARIANT, DECIMAL(38,1), BOOLEAN, BOOLEAN, BOOLEAN

load blanks
20000 x {"t":"2024-01-01T10:00:00Z","n":2,"e":1}
{"t":"","n":"N/A","e":""}

> SELECT max(t), count(t), count(*), sum(e), count(e::string), count(_raw:e) FROM blanks
"2024-01-01T10:00:00Z", 20000, 20001, 20000, 20000, 20001
types: TIMESTAMP_TZ, BIGINT, BIGINT, DECIMAL(38,0), BIGINT, BIGINT
raw: 0

> SELECT sum(n) FROM blanks
error: CONVERSION_FAILED The value "N/A" cannot be converted to DOUBLE. Use TRY_CAST

> SELECT sum(TRY_CAST(n AS int)) FROM blanks
40000
raw: 0

load not_dates
{"p":"2024-01-01 00:00:00"}
{"p":"1"}
{"p":"-"}
{"p":"2023-02-30"}

> SELECT p FROM not_dates ORDER BY p
"-"
"1"
"2023-02-30"
"2024-01-01 00:00:00"
types: VARCHAR

load times
{"t":"2024-01-01T10:00:00.120+02:00"}
{"t":"2024-01-01T08:00:00.120000001Z"}
{"t":"9999-12-31"}

> SELECT t, t::string, _raw:t::string, t = '2024-01-01T08:00:00.12Z', t > '2024-01-01 08:00:00.120', _raw:t::timestamp = '2024-01-01T08:00:00.120000001' FROM times ORDER BY t
"2024-01-01T08:00:00.120Z", "2024-01-01T10:00:00.120+02:00", "2024-01-01T10:00:00.120+02:00", true, false, false
"2024-01-01T08:00:00.120000001Z", "2024-01-01T08:00:00.120000001Z", "2024-01-01T08:00:00.120000001Z", false, true, true
"9999-12-31T00:00:00Z", "9999-12-31", "9999-12-31", false, true, false
types: TIMESTAMP_TZ, VARCHAR, VARCHAR, BOOLEAN, BOOLEAN, BOOLEAN

> SELECT count(DISTINCT t), min(t), max(t) FROM times
3, "2024-01-01T08:00:00.120Z", "9999-12-31T00:00:00Z"

# Nanoseconds make no difference here, so raw is not read.
> SELECT date_trunc(day, t), count(t) FROM times WHERE t >= '2024-01-01' AND t < '2025-01-01' GROUP BY 1
"2024-01-01T00:00:00Z", 2
raw: 0

> SELECT t::date, year(t) FROM times GROUP BY t HAVING t > '2025-01-01'
"9999-12-31", 9999

load names
{"id":1,"Id":2,"a":{"b":1},"a_b":2,"a.b":3,"":4,"_raw":5,"select":6,"a\"b":7,"{0}'":8}

> SELECT id, Id, "Id", _raw:Id, a.b, a_b, "a.b", "", _raw:_raw, "select", "a""b", _raw['a"b'], "{0}'", typeof(_raw) FROM names
1, 2, 2, 2, 1, 2, 3, 4, 5, 6, 7, 7, 8, "OBJECT"

> SELECT * FROM (SELECT * FROM names)
1, 2, {"b":1}, 2, 3, 4, 5, 6, 7, 8
names: id, Id, a, a_b, a.b, , _raw, select, a"b, {0}'

> SELECT ID FROM names
error: INVALID_QUERY The name ID is ambiguous

load levels
{"level":false}
{"level":"false"}
{"level":0}
{"level":{"n":1}}
{"level":[1]}

> SELECT level, typeof(level), level::string, level.n, level[0] FROM levels ORDER BY level
false, "BOOLEAN", "false", null, null
0, "INTEGER", "0", null, null
"false", "VARCHAR", "false", null, null
{"n":1}, "OBJECT", "{\"n\":1}", 1, null
[1], "ARRAY", "[1]", null, 1

> SELECT count(DISTINCT typeof(level)) FROM levels
5
raw: 0

load nothings
{"k":1,"a":null}
{"k":2}
{"k":3,"a":{}}
{"k":4,"a":[]}

> SELECT to_json(_raw:a), _raw:a IS NULL, a IS NULL, is_null_value(_raw:a) FROM nothings ORDER BY k
"null", false, true, true
null, true, true, null
"{}", false, false, false
"[]", false, false, false

load duplicates
{"a":1,"a":2}
{"a":{"x":1},"a":2}

> SELECT a, _raw:a, _raw:a.x, _raw, parse_json(METADATA$SOURCE):a, METADATA$SOURCE FROM duplicates ORDER BY METADATA$FILE_ROW_NUMBER
2, 2, null, {"a":2}, 2, "{\"a\":1,\"a\":2}"
2, 2, null, {"a":2}, 2, "{\"a\":{\"x\":1},\"a\":2}"

> SELECT a.x FROM duplicates
error: UNKNOWN_COLUMN Unknown path a.x

load odd
{"k":1,"x":NaN,"s":"a\ud800b"}
{"k":2,"x":Infinity,"s":"a\u0000b","l":["\u0000\u001e\u001f"]}
{"k":3,"x":-Infinity}

> SELECT x, _raw:x, s, length(s), s = 'a\0b', l[0]::string FROM odd ORDER BY k
"NaN", "NaN", "a\ufffdb", 3, false, null
"Infinity", "Infinity", "a\u0000b", 3, true, "\u0000\u001e\u001f"
"-Infinity", "-Infinity", null, null, null, null

> SELECT f.value::string, f.index FROM odd, TABLE(FLATTEN(l)) f
"\u0000\u001e\u001f", 0

# These tests cap an object at 16 keys, and a record at 30.
load open
{"m":{"a":1,"b":1,"c":1,"d":1,"e":1,"f":1,"g":1,"h":1,"i":1,"j":1,"k":1,"l":1,"m":1,"n":1,"o":1,"p":1}}

load open
{"m":{"late":{"x":7},"nothing":null}}
{"a":1,"b":1,"c":1,"d":1,"e":1,"f":1,"g":1,"h":1,"i":1,"j":1,"k":1,"l":1,"n":1,"o":1,"p":1,"k0":1,"k1":1,"k2":1,"k3":1,"k4":1,"k5":1,"k6":1,"k7":1,"k8":1,"k9":1,"k10":1,"k11":1,"k12":1,"k13":1,"k14":1,"last":8}

> SELECT m.late.x, m:late.x::int, m.nothing IS NULL FROM open WHERE m:late.x = 7
7, 7, true
types: VARIANT, DECIMAL(38,0), BOOLEAN
scanned: 1

> SELECT last FROM open
error: UNKNOWN_COLUMN read one of those as _raw:last

> SELECT sum(_raw:last), count(m.a) FROM open
8.0, 1
raw: 1

load scalars
5
"five"

> SELECT * FROM scalars ORDER BY 1
5
"five"
names: _raw
