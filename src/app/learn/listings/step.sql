-- Run: sqlite3 :memory: ".read step.sql" < cells
CREATE TABLE live (x INTEGER, y INTEGER);

-- The step.
CREATE VIEW step AS
WITH d(n) AS (VALUES (-1), (0), (1)),                    -- name
names AS (                                               -- name
  SELECT x + i.n AS x, y + j.n AS y                      -- name
  FROM live, d AS i, d AS j WHERE i.n OR j.n),           -- name
tally AS (                                               -- count
  SELECT x, y, COUNT(*) AS n FROM names GROUP BY x, y)   -- count
SELECT x, y FROM tally                                   -- keep
WHERE n = 3 OR n = 2 AND (x, y) IN live;                 -- keep

-- The test: a blinker changes, and stepped twice is itself.
CREATE TABLE blinker AS SELECT 0 AS x, 1 AS y
  UNION VALUES (1, 1), (2, 1);
INSERT INTO live SELECT * FROM blinker;
CREATE TABLE once AS SELECT * FROM step;
DELETE FROM live;
INSERT INTO live SELECT * FROM once;
CREATE TABLE test (holds CHECK (holds));
INSERT INTO test VALUES
  (EXISTS (SELECT * FROM once EXCEPT SELECT * FROM blinker)),
  (NOT EXISTS (SELECT * FROM step EXCEPT SELECT * FROM blinker)),
  (NOT EXISTS (SELECT * FROM blinker EXCEPT SELECT * FROM step));
DELETE FROM live;

-- Reads cells as lines of "x y", and prints the next generation.
.separator " "
.import /dev/stdin live
SELECT * FROM step;
