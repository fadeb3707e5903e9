-- Two series that are computed from others, each at the moment it could first be known.

-- The FiO2 is the one in force when the blood was drawn, not when the result came.
CREATE TABLE oxygenation AS
SELECT p.episode, p.time, p.taken, round(p.value / f.value, 4) AS value
FROM (FROM records WHERE variable = 'pao2') p
ASOF JOIN series_of('fio2') f ON f.episode = p.episode AND f.time <= p.taken
WHERE p.taken - f.time <= hold_of('fio2');

CREATE VIEW ratios AS SELECT *, 'pf_ratio' AS variable FROM oxygenation WHERE possible('pf_ratio', value);
INSERT INTO computed FROM by_moment('ratios');

-- An intubated patient's verbal score is stored as 1 or as 0. Both count as 1.
INSERT INTO computed
SELECT t.episode, 'gcs', t.time, e.value + greatest(v.value, 1) + m.value AS total, total
FROM (SELECT DISTINCT episode, time FROM series WHERE variable IN ('gcs_eye', 'gcs_verbal', 'gcs_motor')) t
ASOF JOIN series_of('gcs_eye') e ON e.episode = t.episode AND e.time <= t.time
ASOF JOIN series_of('gcs_verbal') v ON v.episode = t.episode AND v.time <= t.time
ASOF JOIN series_of('gcs_motor') m ON m.episode = t.episode AND m.time <= t.time
WHERE t.time - e.time <= hold_of('gcs_eye')
    AND t.time - v.time <= hold_of('gcs_verbal')
    AND t.time - m.time <= hold_of('gcs_motor')
    AND possible('gcs', e.value + greatest(v.value, 1) + m.value);

-- A total stands in only where no part is known, since some sites score a tube as 15.
CREATE TABLE totals AS
SELECT t.* FROM series_of('gcs_total') t
ASOF LEFT JOIN (
    SELECT DISTINCT episode, time FROM series WHERE variable IN ('gcs_eye', 'gcs_verbal', 'gcs_motor')
) p ON p.episode = t.episode AND p.time <= t.time
WHERE (t.time - p.time <= hold_of('gcs_total')) IS NOT TRUE;

INSERT INTO computed SELECT episode, 'gcs', time, value, value FROM totals;
