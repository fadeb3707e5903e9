-- The event stream of the stays in `ventilation`, and the fate of every row on the way.

-- From here on, `checked` need not look at any other stay.
CREATE OR REPLACE VIEW staged AS FROM copied WHERE key IN (SELECT key FROM spans);

-- A variable is plain if each of its rows is only a stay, a time and a number.
CREATE TABLE kinds AS
SELECT item, min(item) OVER own AS first_item, NOT bool_or(
    by_patient OR is_text OR specimen IS NOT NULL OR code = '*'
    OR list_contains(getvariable('detailed'), source) OR list_contains(getvariable('drugs'), variable)
) OVER own AS plain
FROM codes WINDOW own AS (PARTITION BY variable);

CREATE MACRO near(narrow) AS TABLE
FROM (FROM checked WHERE item IN (SELECT item FROM kinds WHERE plain = narrow)) c
SEMI JOIN spans s
    ON s.key = c.key AND s.by_patient = c.by_patient AND c.time BETWEEN s.earliest AND s.latest;

CREATE TABLE sifted AS
WITH specimens AS (
    SELECT key, tag, upper(text) AS kind, min(time) AS time
    FROM checked WHERE variable = 'specimen'
    GROUP BY ALL
)
SELECT n.item, n.key, n.taken, n.until, n.value, n.tag, n.per_patient, n.text,
    greatest(n.time, s.time) AS time,  -- a gas is not known to be arterial before it is labelled
    coalesce(n.flaw, CASE WHEN n.specimen IS NOT NULL AND s.kind IS NULL THEN 'not arterial' END) AS flaw,
    count(*) AS copies
FROM near(false) n
LEFT JOIN specimens s ON s.key = n.key AND s.tag = n.tag AND s.kind = n.specimen
GROUP BY ALL;

-- Most rows are a plain value that is alone at its moment. It can have no duplicate and needs no
-- mean, so it is spared two groupings, which a monitor's rows would make slow.
CREATE TABLE lone AS
SELECT item, key, time, value, flaw::ENUM('unreadable', 'no value', 'unexpected unit', 'impossible value') AS flaw
FROM near(true);
CREATE VIEW moments AS SELECT l.*, l.rowid AS line, hash(key, first_item, time) AS moment
FROM lone l JOIN kinds USING (item);
CREATE TABLE crowded AS SELECT moment FROM moments GROUP BY moment HAVING count(*) > 1;
CREATE TABLE accompanied AS FROM moments WHERE flaw IS NOT NULL OR moment IN (FROM crowded);
DELETE FROM lone WHERE rowid IN (SELECT line FROM accompanied);
INSERT INTO sifted BY NAME
SELECT item, key, time, time AS taken, value, flaw, false AS per_patient, count(*) AS copies
FROM accompanied GROUP BY ALL;

-- Where a format says so, only the largest of an item's values at one time counts.
UPDATE sifted SET flaw = 'not the largest at its time'
FROM (
    SELECT item, key, time, max(value) AS value FROM sifted SEMI JOIN (FROM codes WHERE largest) USING (item)
    WHERE flaw IS NULL GROUP BY ALL HAVING count(*) > 1
) top
WHERE (sifted.item, sifted.key, sifted.time) = (top.item, top.key, top.time) AND sifted.value < top.value AND flaw IS NULL;

CREATE VIEW lone_records AS
SELECT s.episode, c.variable, r.time, r.value
FROM lone r
JOIN codes c ON c.item = r.item
JOIN spans s ON s.key = r.key AND NOT s.by_patient AND r.time <= s.latest;

CREATE VIEW other_records AS
SELECT s.episode, c.variable, r.time, r.taken, r.until, r.value, r.per_patient
FROM sifted r
JOIN codes c ON c.item = r.item
JOIN spans s ON s.key = r.key AND s.by_patient = c.by_patient AND r.time BETWEEN s.earliest AND s.latest
WHERE r.flaw IS NULL AND NOT c.is_text;

CREATE VIEW records AS
FROM other_records UNION ALL SELECT episode, variable, time, time, NULL, value, false FROM lone_records;

-- One value per variable and moment: an arterial line and a cuff read together are averaged.
-- Sums of decimals do not depend on the order of rows, so every run gives the same digits.
CREATE MACRO exact(x) AS x::DECIMAL(18, 4);
-- A result that comes after one of a later draw is evidence of the past, but not the `latest`.
CREATE MACRO by_moment(results) AS TABLE
SELECT episode, variable, time, sum(exact(value))::DOUBLE / count(*) AS value,
    (sum(exact(value)) FILTER (newest))::DOUBLE / count(*) FILTER (newest) AS latest
FROM (
    SELECT *, taken = max(taken) OVER (PARTITION BY episode, variable ORDER BY time) AS newest
    FROM query_table(results)
)
GROUP BY ALL;
CREATE TABLE computed AS FROM by_moment('other_records');
CREATE VIEW series AS SELECT *, value AS latest FROM lone_records UNION ALL FROM computed;

CREATE MACRO series_of(name) AS TABLE SELECT episode, time, value FROM series WHERE variable = name;
CREATE MACRO hold_of(name) AS (SELECT coalesce(hold, 0) FROM items WHERE variable = name);
CREATE MACRO possible(name, x) AS
    x BETWEEN (SELECT low FROM items WHERE variable = name) AND (SELECT high FROM items WHERE variable = name);
