-- Fluid balance since ICU admission, and the urine of the last 24 hours, at each decision.
WITH flows AS (
    SELECT d.episode, d.step, CASE WHEN added THEN 'fluid_in' ELSE r.variable END AS variable,
        r.time >= d.time - 86400 AS recent,
        exact(r.value * CASE
            -- An infusion counts for the part that ran between admission and the decision.
            WHEN r.until > r.time
            THEN greatest(least(r.until, d.time) - greatest(r.time, s.intime), 0) / (r.until - r.time)
            ELSE (r.time >= s.intime)::INTEGER
        END) AS ml
    FROM decisions d
    JOIN stays s ON s.episode = d.episode
    JOIN (SELECT *, list_contains(getvariable('added_fluids'), variable) AS added FROM records) r
        ON r.episode = d.episode AND r.time < d.time
    WHERE added OR r.variable IN ('fluid_in', 'urine', 'irrigant_in', 'irrigant_out', 'dialysis', 'other_output')
), sums AS (
    SELECT episode, step,
        sum(CASE WHEN variable = 'fluid_in' THEN ml WHEN variable NOT LIKE 'irrigant%' THEN -ml END) AS net,
        sum(CASE variable WHEN 'irrigant_out' THEN ml WHEN 'irrigant_in' THEN -ml END) AS rinsed,
        sum(ml) FILTER (recent AND variable = 'urine') AS urine,
        sum(CASE variable WHEN 'irrigant_out' THEN ml WHEN 'irrigant_in' THEN -ml END)
            FILTER (recent) AS rinsed_today,
        bool_or(recent AND variable IN ('urine', 'irrigant_out')) AS urine_charted
    FROM flows GROUP BY ALL
)
-- Irrigant that has not come back is still in the bladder: it is never negative urine.
SELECT d.episode, d.step,
    (coalesce(net, 0) - greatest(rinsed, 0))::DOUBLE AS fluid_balance,
    CASE WHEN urine_charted AND d.time - s.intime >= 86400
        THEN (coalesce(urine, 0) + greatest(rinsed_today, 0))::DOUBLE END AS urine
FROM decisions d
JOIN stays s ON s.episode = d.episode
LEFT JOIN sums f ON f.episode = d.episode AND f.step = d.step
