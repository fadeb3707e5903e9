-- The time-weighted mean of each of `doses` in each window.
CREATE TABLE windows AS
WITH grid AS (
    SELECT episode, slot, start + slot * getvariable('width') AS time,
        least(time + getvariable('width'), finish) AS closes
    FROM ventilation, range(getvariable('steps')) AS slots(slot)
    WHERE closes - time >= getvariable('shortest')
), held AS (
    SELECT episode, dose, time, value,
        least(lead(time) OVER (PARTITION BY episode, dose ORDER BY time), time + hold) AS until
    FROM doses
), shares AS (
    SELECT g.episode, g.slot, h.dose, h.value, h.time AS measured,
        least(h.until, g.closes) - greatest(h.time, g.time) AS seconds
    FROM grid g
    JOIN held h ON h.episode = g.episode AND h.time < g.closes AND h.until > g.time
), means AS (
    SELECT episode, slot, dose, max(measured) AS measured,
        round(sum(value * seconds ORDER BY measured) / nullif(sum(seconds), 0), 6) AS mean
    FROM shares GROUP BY ALL
)
SELECT episode, slot, time, count(mean) = getvariable('doses') AS covered,
    list(mean ORDER BY dose) AS means, min(measured) < time AS carried
FROM grid LEFT JOIN means USING (episode, slot)
GROUP BY episode, slot, time;
