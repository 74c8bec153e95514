PRAGMA synchronous = OFF;
PRAGMA foreign_keys = ON;
PRAGMA cache_size = 200;
.import --csv languages.csv language
CREATE TABLE stock(day TEXT PRIMARY KEY, ibm REAL, aapl REAL, msft REAL, xrx REAL, amzn REAL,
                   dell REAL, googl REAL, adbe REAL, sp REAL, nasdaq REAL) WITHOUT ROWID;
.import --csv --skip 2 stocks.csv stock
CREATE TABLE word(text TEXT NOT NULL);
.import words.txt word
DELETE FROM word WHERE rowid % 3 <> 0;
CREATE INDEX word_text ON word(text COLLATE NOCASE);

CREATE TABLE country(code TEXT PRIMARY KEY, regions INTEGER DEFAULT 0 CHECK (regions >= 0));
CREATE TABLE region(id INTEGER PRIMARY KEY, code TEXT UNIQUE, name TEXT, kind TEXT,
                    country TEXT REFERENCES country ON DELETE CASCADE);
CREATE INDEX region_country ON region(country, kind);
CREATE TRIGGER count_region BEFORE INSERT ON region BEGIN
    INSERT INTO country VALUES (new.country, 1)
        ON CONFLICT (code) DO UPDATE SET regions = regions + 1;
END;
BEGIN;
INSERT INTO region(code, name, kind, country)
    SELECT value ->> 'code', value ->> 'name', value ->> 'type', substr(value ->> 'code', 1, 2)
    FROM json_each(CAST(readfile('regions.json') AS TEXT), '$."3166-2"');
SAVEPOINT trial;
UPDATE region SET name = upper(name) || ' ' || hex(id) WHERE id % 2;
ROLLBACK TO trial;
COMMIT;
ANALYZE;

.headers on
.mode column
SELECT scope, type, count(*), avg(length(name)), min(name) FROM language GROUP BY 1, 2;
SELECT c.code, c.regions, count(DISTINCT kind) AS kinds FROM country c
    LEFT JOIN region r ON r.country = c.code GROUP BY c.code HAVING kinds > 2
    ORDER BY kinds DESC, c.code LIMIT 20;
SELECT l.name, r.code FROM language l JOIN region r USING (name) ORDER BY 1, 2;
.mode csv
SELECT name FROM language WHERE EXISTS
    (SELECT 1 FROM word WHERE text = language.name COLLATE NOCASE) ORDER BY name DESC;
SELECT text FROM word WHERE text LIKE 'pre%ion' OR text GLOB '*[xz]?[xz]*';
SELECT name FROM region WHERE country IN ('FR', 'DE') OR id BETWEEN 100 AND 150
    UNION SELECT name FROM language WHERE type = 'C'
    EXCEPT SELECT text FROM word;
.mode json
SELECT day, round(avg(ibm) OVER (ORDER BY day ROWS 11 PRECEDING), 2) AS average,
       rank() OVER (PARTITION BY strftime('%Y', day) ORDER BY msft DESC) AS place,
       printf('%.3f', aapl / lag(aapl) OVER (ORDER BY day)) AS change,
       date(day, '+1 month', 'weekday 5') AS due FROM stock WHERE ibm <> '';
.mode box
WITH RECURSIVE collatz(start, n, steps) AS (
    SELECT value, value, 0 FROM generate_series(1, 500)
    UNION ALL
    SELECT start, CASE n % 2 WHEN 0 THEN n / 2 ELSE 3 * n + 1 END, steps + 1
    FROM collatz WHERE n > 1)
SELECT start, max(steps) FROM collatz GROUP BY start ORDER BY 2 DESC, 1 LIMIT 5;
CREATE VIEW summary AS SELECT country, json_group_array(name) AS names FROM region GROUP BY 1;
SELECT country, json_array_length(names) FROM summary WHERE country < 'B';

PRAGMA journal_mode = WAL;
ALTER TABLE word ADD COLUMN size INTEGER;
UPDATE word SET size = length(replace(trim(text, 's'), '''', ''));
ALTER TABLE region RENAME COLUMN kind TO category;
DELETE FROM country WHERE regions > (SELECT avg(regions) * 3 FROM country) RETURNING code;
SELECT size, count(*), total(unicode(text)) FROM word GROUP BY size;
DROP TABLE language;
VACUUM;
PRAGMA integrity_check;
