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

-- Reads cells as lines of "x y", and prints the next generation.
.separator " "
.import /dev/stdin live
SELECT * FROM step;
