-- The one pass over a large table, which Python names as `source_rows`.
WITH matched AS (
    SELECT r.*, coalesce(c.is_text, false) AS is_text, c.item IS NULL AS is_rest,
        coalesce(c.item, CASE WHEN r.code IS NOT NULL THEN getvariable('rest')::INTEGER END) AS item
    FROM source_rows r
    LEFT JOIN (FROM codes WHERE source = getvariable('source')) c ON code(c.code) = r.code
), converted AS (
    SELECT item, is_text, id(key) AS key,
        instant(taken) AS taken, instant(reported) AS reported, instant(until) AS until,
        number AS cell, try_cast(number AS DOUBLE) AS number,
        CASE WHEN is_text THEN nullif(trim(text::VARCHAR), '') END AS text,
        coalesce(unit::VARCHAR, '') AS unit,
        -- What tells two equal rows apart: the specimen, the order, or the item behind a `*`.
        coalesce(try_cast(tag AS BIGINT), CASE WHEN is_rest THEN (hash(code) >> 1)::BIGINT END) AS tag
    FROM matched
    -- A row that the item table does not list ticks a counter, which saves a second pass.
    WHERE CASE WHEN item IS NULL THEN nextval('unlisted') < 0 ELSE true END
)
SELECT item, key, believed(taken) AS taken, believed(reported) AS reported, believed(until) AS until,
    number, text, unit, tag,
    CASE WHEN number IS NULL AND NOT is_text THEN filled(cell) END AS garbled
FROM converted
