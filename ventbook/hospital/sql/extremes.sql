-- The lowest and highest value of what SOFA and SIRS need, in the 24 hours before each decision.
WITH doses AS (
    -- Without a weight, a dose in mcg/min shows only that the drug was running. If the first weight
    -- came after the dose, the decisions after that weight know the dose for each kg.
    SELECT r.episode, r.variable, r.time, r.until,
        CASE WHEN r.per_patient THEN coalesce(r.value / w.value, sign(r.value) * 1e-6) ELSE r.value END AS value,
        CASE WHEN r.per_patient AND w.value IS NULL THEN f.time END AS weighed, r.value / f.value AS later
    FROM (FROM records WHERE list_contains(getvariable('drugs'), variable)) r
    ASOF LEFT JOIN series_of('weight') w ON w.episode = r.episode AND w.time <= r.time
    LEFT JOIN (
        SELECT episode, min(time) AS time, arg_min(value, time) AS value FROM series_of('weight') GROUP BY ALL
    ) f ON f.episode = r.episode
), infusions AS (
    -- A dose with no end time runs until the drug's next row, unless its item has a hold time.
    -- One that was never stopped in an earlier stay does not run on into this one.
    SELECT episode, variable, time, value, weighed, later, high, coalesce(until, least(time + hold, min(time) OVER (
        PARTITION BY episode, variable ORDER BY time RANGE BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING
    ))) AS until
    FROM doses JOIN items USING (variable) JOIN stays USING (episode)
    WHERE (time < opens AND NOT first_icu_stay::BOOL) IS NOT TRUE
), evidence AS (
    SELECT episode, variable, time, time AS last_second, value, NULL AS weighed, NULL AS later FROM series
    WHERE variable IN (
        'pf_ratio', 'platelets', 'bilirubin', 'map', 'gcs', 'creatinine',
        'temperature', 'heart_rate', 'respiratory_rate', 'paco2', 'wbc', 'bands'
    )
    UNION ALL
    SELECT episode, 'pf_ventilated', time, time, value, NULL, NULL
    FROM oxygenation JOIN ventilation USING (episode)
    WHERE taken >= start AND possible('pf_ratio', value)
    UNION ALL
    SELECT episode, variable, time, until - 1, value, weighed, CASE WHEN later <= high THEN later END
    FROM infusions WHERE value > 0 AND value <= high
)
SELECT d.episode, d.step, e.variable, min(e.value) AS low,
    max(CASE WHEN e.weighed < d.time THEN e.later ELSE e.value END) AS high
FROM decisions d
JOIN evidence e ON e.episode = d.episode AND e.time < d.time AND e.last_second >= d.time - 86400
GROUP BY ALL
