-- A user's own items that have a start and an end. Whatever was not given is 0, and no gap.
-- A rate is its mean over the window before the decision, or its last; an amount is the window's.
WITH shares AS (
    SELECT d.episode, d.step, r.variable, r.value, r.time, r.until, d.time AS now,
        greatest(least(r.until, now) - greatest(r.time, now - getvariable('width')), 0) AS seconds
    FROM decisions d
    JOIN records r ON r.episode = d.episode AND r.time < d.time AND r.until >= d.time - getvariable('width')
    WHERE list_contains(getvariable('variables'), variable)
)
SELECT episode, step, variable, sum(exact(value * CASE
    WHEN NOT list_contains(getvariable('rates'), variable) THEN coalesce(seconds / nullif(until - time, 0), 1)
    WHEN getvariable('summary') = 'last' THEN (until >= now)::INTEGER
    ELSE seconds / getvariable('width')
END))::DOUBLE AS value
FROM shares GROUP BY ALL
