-- Each variable at each decision: from the window before it, or else carried forward.
WITH slotted AS (
    -- A record at the very moment of a decision belongs to the next one.
    SELECT episode, variable, s.time, latest AS value,
        floor((s.time - v.start) / getvariable('width'))::BIGINT + 1 AS slot,
        v.start + slot * getvariable('width') AS closes
    FROM series s JOIN ventilation v USING (episode)
    WHERE list_contains(getvariable('variables'), variable) AND latest IS NOT NULL
), weighted AS (
    SELECT *, least(lead(time) OVER (PARTITION BY episode, variable ORDER BY time), closes) - time AS seconds
    FROM slotted
), summaries AS (
    SELECT episode, variable, slot, max(time) AS time, arg_max(value, time) AS last,
        sum(value::DECIMAL(18, 6) * seconds)::DOUBLE / sum(seconds) AS mean
    FROM weighted GROUP BY ALL
), wanted AS (
    SELECT episode, step, slot, time, variable, hold
    FROM decisions, items WHERE list_contains(getvariable('variables'), variable)
)
SELECT w.episode, w.step, w.variable, s.slot = w.slot AS measured,
    round(CASE WHEN s.slot = w.slot AND getvariable('summary') = 'mean' THEN s.mean ELSE s.last END, 6) AS value
FROM wanted w
ASOF JOIN summaries s ON s.episode = w.episode AND s.variable = w.variable AND s.slot <= w.slot
WHERE s.slot = w.slot OR w.time - s.time <= w.hold
