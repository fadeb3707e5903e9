-- MIMIC-IV in the common form: stays, links, diagnoses, and one view of rows per event table.

CREATE TABLE stays AS
SELECT
    i.stay_id AS episode,
    i.subject_id AS patient,
    i.hadm_id AS admission,
    i.intime,
    i.outtime,
    NULL::BIGINT AS opens,  -- every row names its stay, so no time limit is needed
    a.deathtime,
    day_of(coalesce(p.dod, a.deathtime)) AS death_day,
    day_of(max(greatest(a.dischtime, i.outtime)) OVER (PARTITION BY i.subject_id)) AS last_day,
    p.subject_id IS NOT NULL AS outcome_known,
    p.anchor_age + year(day_of(coalesce(a.admittime, i.intime))) - p.anchor_year AS age,
    CASE upper(p.gender) WHEN 'M' THEN 1 WHEN 'F' THEN 0 END AS gender,
    (rank() OVER (PARTITION BY i.hadm_id ORDER BY i.intime) = 1)::INTEGER AS first_icu_stay
FROM icustays i
LEFT JOIN admissions a ON a.hadm_id = i.hadm_id
LEFT JOIN patients p ON p.subject_id = i.subject_id;

-- A later admission may have had no ICU stay.
UPDATE stays SET last_day = greatest(last_day, day_of(a.dischtime))
FROM (SELECT subject_id, max(dischtime) AS dischtime FROM admissions GROUP BY ALL) a
WHERE a.subject_id = stays.patient;

-- Labs drawn before admission often name no admission, so they go by patient and time.
CREATE TABLE links AS
SELECT episode, false AS by_patient, episode AS key FROM stays
UNION ALL
SELECT episode, true, patient FROM stays;

CREATE VIEW diagnoses AS
SELECT hadm_id AS admission, icd_version::INTEGER AS version, icd_code AS code FROM diagnoses_icd;

CREATE VIEW chartevents_rows AS
SELECT stay_id AS key, charttime AS taken, code(itemid) AS code,
    valuenum AS number, value AS text, valueuom AS unit
FROM chartevents;

CREATE VIEW labevents_rows AS
SELECT subject_id AS key, charttime AS taken, storetime AS reported, code(itemid) AS code,
    valuenum AS number, value AS text, valueuom AS unit, specimen_id AS tag
FROM labevents;

CREATE VIEW outputevents_rows AS
SELECT stay_id AS key, charttime AS taken, code(itemid) AS code, value AS number, valueuom AS unit
FROM outputevents;

-- A vasoactive drug is read by its rate, a fluid by its amount. Any other drug is dissolved
-- in a fluid that has a row of its own, so its row gets no code and is not read.
CREATE VIEW inputevents_rows AS
SELECT stay_id AS key, starttime AS taken, endtime AS until, orderid AS tag,
    CASE WHEN is_rate OR NOT is_drug THEN code(itemid) END AS code,
    CASE WHEN is_rate THEN rate ELSE amount END AS number,
    CASE WHEN is_rate THEN rateuom ELSE amountuom END AS unit
FROM (
    SELECT *,
        list_contains(getvariable('drug_codes')::BIGINT[], code(itemid)) AS is_rate,
        coalesce(category(amountuom), '') IN (
            'grams', 'mg', 'mcg', 'ng', 'pg', 'meq', 'meq.', 'mmol', 'units', 'international units', 'dose'
        ) AS is_drug
    FROM inputevents
);
