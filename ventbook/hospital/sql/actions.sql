-- An action is never imputed: an episode is the first unbroken run of covered windows.
CREATE TABLE decisions AS
WITH covered AS (
    SELECT *, row_number() OVER stay - 1 AS step, min(slot) OVER stay AS first_slot
    FROM windows WHERE covered
    WINDOW stay AS (PARTITION BY episode ORDER BY slot)
)
SELECT * EXCLUDE (first_slot) FROM covered WHERE slot = first_slot + step;
