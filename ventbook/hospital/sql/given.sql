-- Whether a treatment was given at any time in each window, and in the one before the first.
-- A row of `charted` with no end lasts until that variable's next row, or for its hold time.
WITH runs AS (
    SELECT episode, time, given, coalesce(until, least(time + hold, min(time) OVER (
        PARTITION BY episode, variable ORDER BY time RANGE BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING
    ))) AS until
    FROM charted JOIN items USING (variable) JOIN stays USING (episode)
    WHERE (time < opens AND NOT first_icu_stay::BOOL) IS NOT TRUE
)
SELECT d.episode, d.step,
    coalesce(bool_or(r.until > d.time), false)::DOUBLE AS now,
    coalesce(bool_or(r.time < d.time), false)::DOUBLE AS before
FROM decisions d
JOIN ventilation v USING (episode)
LEFT JOIN runs r ON r.episode = d.episode AND r.given
    AND r.time < least(d.time + getvariable('width'), v.finish + 1) AND r.until > d.time - getvariable('width')
GROUP BY ALL
ORDER BY ALL
