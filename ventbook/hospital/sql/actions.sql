-- Driving pressure at each plateau, and its time-weighted mean in each window.

CREATE TABLE pressures AS
WITH peeps AS (
    SELECT p.episode, p.time, p.value AS plateau,
        CASE WHEN p.time - s.time <= hold_of('peep_set') THEN s.value END AS peep_set,
        CASE WHEN p.time - t.time <= hold_of('peep_total') THEN t.value END AS peep_total
    FROM series_of('plateau') p
    JOIN ventilation v ON v.episode = p.episode AND p.time >= v.start - getvariable('lead')
    ASOF LEFT JOIN series_of('peep_set') s ON s.episode = p.episode AND s.time <= p.time
    ASOF LEFT JOIN series_of('peep_total') t ON t.episode = p.episode AND t.time <= p.time
), differences AS (
    SELECT episode, time, round(plateau - CASE getvariable('peep')
        WHEN 'set' THEN coalesce(peep_set, peep_total)
        ELSE coalesce(peep_total, peep_set) END, 6) AS value
    FROM peeps
)
SELECT *, coalesce(possible('driving_pressure', value), false) AS valid FROM differences;

CREATE TABLE windows AS
WITH grid AS (
    SELECT episode, slot, start + slot * getvariable('width') AS time,
        least(time + getvariable('width'), finish) AS closes
    FROM ventilation, range(getvariable('steps')) AS slots(slot)
    WHERE closes - time >= getvariable('shortest')
), held AS (
    SELECT episode, time, value, least(
        lead(time) OVER (PARTITION BY episode ORDER BY time), time + hold_of('driving_pressure')
    ) AS until
    FROM pressures WHERE valid
), shares AS (
    SELECT g.episode, g.slot, g.time, h.value, h.time AS measured,
        least(h.until, g.closes) - greatest(h.time, g.time) AS seconds
    FROM grid g
    LEFT JOIN held h ON h.episode = g.episode AND h.time < g.closes AND h.until > g.time
)
SELECT episode, slot, time,
    round(sum(value * seconds ORDER BY measured) / sum(seconds), 6) AS driving_pressure,
    max(measured) < time AS carried
FROM shares GROUP BY episode, slot, time;

-- An action is never imputed: an episode is the first unbroken run of covered windows.
CREATE TABLE decisions AS
WITH covered AS (
    SELECT *, row_number() OVER stay - 1 AS step, min(slot) OVER stay AS first_slot
    FROM windows WHERE driving_pressure IS NOT NULL
    WINDOW stay AS (PARTITION BY episode ORDER BY slot)
)
SELECT * EXCLUDE (first_slot) FROM covered WHERE slot = first_slot + step;
