# RECORD_METADATA

> CREATE TABLE clicks
"Table clicks created."

> SELECT RECORD_METADATA, RECORD_METADATA:offset::bigint, RECORD_METADATA:key FROM clicks

kafka: COPY INTO clicks FROM @s
web 0 0 1700000000000 "u1" {"trace":"t1","tag":["a","b"]} | {"n":1}
web 0 1 1700000001000 - - | {"n":2}

kafka: COPY INTO clicks FROM @s
web 1 10 +1700000002000 {"base64":"/w=="} - | {"n":3}
web 1 11 - - - | {"n":4}

kafka: COPY INTO clicks FROM @s
7 0 20 1700000003000 - - | {"n":5}

load clicks
{"n":6,"record_metadata":{"offset":"mine"}}

> SELECT RECORD_METADATA FROM clicks ORDER BY n
{"topic":"web","partition":0,"offset":0,"CreateTime":1700000000000,"key":"u1","headers":{"trace":"t1","tag":["a","b"]}}
{"topic":"web","partition":0,"offset":1,"CreateTime":1700000001000}
{"topic":"web","partition":1,"offset":10,"LogAppendTime":1700000002000,"key":{"base64":"/w=="}}
{"topic":"web","partition":1,"offset":11}
{"topic":"7","partition":0,"offset":20,"CreateTime":1700000003000}
null
types: VARIANT
raw: 0

> SELECT * FROM clicks WHERE n = 6
6, {"offset":"mine"}
names: n, record_metadata

> SELECT record_metadata:offset, _raw:record_metadata.offset FROM clicks WHERE n >= 5 ORDER BY n
20, null
null, "mine"

> SELECT RECORD_METADATA:partition::int, max(RECORD_METADATA:offset::bigint) FROM clicks GROUP BY 1 ORDER BY 1
0, 20
1, 11
null, null
types: BIGINT, BIGINT
raw: 0

> SELECT n FROM clicks WHERE RECORD_METADATA:offset::bigint BETWEEN 5 AND 10
3
scanned: 1

> SELECT n FROM clicks WHERE RECORD_METADATA:partition = 1 ORDER BY n
3
4
scanned: 1

> SELECT n FROM clicks WHERE RECORD_METADATA:topic = '7'
5
scanned: 1

> SELECT n FROM clicks WHERE TRY_CAST(RECORD_METADATA:topic AS INT) = 7
5

> SELECT n FROM clicks WHERE RECORD_METADATA:CreateTime >= 1700000003000
5
scanned: 1

> SELECT n, RECORD_METADATA:LogAppendTime::timestamp FROM clicks WHERE RECORD_METADATA:LogAppendTime IS NOT NULL
3, "2023-11-14T22:13:22"
scanned: 1

> SELECT n FROM clicks WHERE RECORD_METADATA IS NULL
6

> SELECT n FROM (SELECT n, RECORD_METADATA AS m FROM clicks) WHERE m:offset::int = 20
5
scanned: 1

> SELECT c.record_metadata.topic, record_metadata.createtime, record_metadata.headers.trace FROM clicks c WHERE record_metadata.offset = 0
"web", 1700000000000, "t1"
types: VARCHAR, BIGINT, VARIANT
scanned: 1

> SELECT RECORD_METADATA:key::string, typeof(RECORD_METADATA:key), RECORD_METADATA:key.base64, RECORD_METADATA:headers.tag[1], RECORD_METADATA:nothing, RECORD_METADATA:offset.deeper FROM clicks WHERE n <= 3 ORDER BY n
"u1", "VARCHAR", null, "b", null, null
null, null, null, null, null, null
"{\"base64\":\"/w==\"}", "OBJECT", "/w==", null, null, null

> SELECT n FROM clicks WHERE RECORD_METADATA:key = 'u1'
1

> SELECT h.key FROM clicks, LATERAL FLATTEN(input => RECORD_METADATA:headers) h ORDER BY 1
"tag"
"trace"

> SELECT RECORD_METADATA:offset::int FROM clicks WHERE n = 5 GROUP BY RECORD_METADATA
20

> SELECT RECORD_METADATA:offset FROM clicks GROUP BY _raw
error: INVALID_QUERY RECORD_METADATA.offset must be in GROUP BY

> SELECT record_metadata.ofset FROM clicks
error: UNKNOWN_COLUMN Unknown path RECORD_METADATA.ofset

> SELECT RECORD_METADATA:topic::int FROM clicks
error: CONVERSION_FAILED "web"

# The classic table holds the same object that an inferred table composes.

> CREATE TABLE classic (record_metadata VARIANT, record_content VARIANT)
"Table classic created."

kafka: COPY INTO classic FROM @s
web 0 0 1700000000000 "u1" {"trace":"t1","tag":["a","b"]} | {"n": 1.0}
web 0 1 1700000001000 - - | [1]

kafka: COPY INTO classic FROM @s
web 1 10 +1700000002000 {"base64":"/w=="} - | {"n":3}
web 1 11 - - - | null

> SELECT count(*) FROM classic a JOIN clicks b ON a.RECORD_METADATA::string = b.RECORD_METADATA::string
4

> SELECT RECORD_CONTENT, RECORD_CONTENT IS NULL FROM classic WHERE RECORD_METADATA:offset::int > 5 ORDER BY RECORD_METADATA:offset
{"n":3}, false
null, false
scanned: 1

file a.json: COPY INTO classic FROM @s
refused: MATCH_BY_COLUMN_NAME

> CREATE TABLE typed (n INT, record_metadata VARIANT)
"Table typed created."

kafka: COPY INTO typed FROM @s MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE
web 2 5 - - - | {"N":1,"record_metadata":"forged"}
web 2 6 - - - | {"N":"x"}
rejected: The value "x" for the column n cannot be converted to DECIMAL(38,0) (topic web, partition 2, offset 6)

kafka: COPY INTO typed FROM (SELECT $1:n + RECORD_METADATA:offset, RECORD_METADATA:key FROM @s)
web 2 7 - "k" - | {"n":1}

> SELECT * FROM typed ORDER BY n
1, {"topic":"web","partition":2,"offset":5}
8, "k"

> CREATE TABLE whole (v VARIANT)
"Table whole created."

kafka: COPY INTO whole FROM @s
web 3 9 - - - | {"n":1}

> SELECT *, RECORD_METADATA:offset FROM whole
{"n":1}, 9
