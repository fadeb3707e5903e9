-- CLIF 2.x in the common form: stays, links, diagnoses, and one view of rows per event table.

-- CLIF has no stay id. ICU rows that touch or overlap are one stay.
CREATE TABLE stays AS
WITH icu AS (
    SELECT *, max(out_dttm) OVER (
        PARTITION BY hospitalization_id ORDER BY in_dttm, out_dttm
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ) AS left_icu
    FROM adt WHERE lower(location_category) = 'icu'
), numbered AS (
    SELECT *, sum(coalesce(in_dttm > left_icu, true)::INTEGER) OVER (
        PARTITION BY hospitalization_id ORDER BY in_dttm, out_dttm
    ) AS number
    FROM icu
), merged AS (
    SELECT hospitalization_id, number, min(in_dttm) AS intime, min(left_icu) AS left_icu,
        CASE WHEN count(out_dttm) = count(*) THEN max(out_dttm) END AS outtime
    FROM numbered GROUP BY ALL
), discharges AS (
    SELECT patient_id, max(discharge_dttm) AS latest,
        max(discharge_dttm) FILTER (lower(discharge_category) = 'expired') AS expired
    FROM hospitalization GROUP BY ALL
)
SELECT
    m.hospitalization_id || '-' || m.number AS episode,
    h.patient_id AS patient,
    m.hospitalization_id AS admission,
    m.intime,
    coalesce(m.outtime, h.discharge_dttm) AS outtime,
    -- Ventilation may begin up to a day before the ICU, but not within the previous stay.
    greatest(m.intime - 86400, CASE WHEN m.number > 1 THEN m.left_icu + 1 END) AS opens,
    -- A death at midnight is only a date, and must not cut the last day short.
    CASE WHEN lower(h.discharge_category) = 'expired'
        AND strftime(to_timestamp(p.death_dttm), '%H:%M:%S') <> '00:00:00'
        THEN p.death_dttm END AS deathtime,
    day_of(coalesce(p.death_dttm, d.expired)) AS death_day,
    day_of(d.latest) AS last_day,
    p.patient_id IS NOT NULL AS outcome_known,
    h.age_at_admission AS age,
    CASE lower(p.sex_category) WHEN 'male' THEN 1 WHEN 'female' THEN 0 END AS gender,
    (m.number = 1)::INTEGER AS first_icu_stay
FROM merged m
LEFT JOIN hospitalization h ON h.hospitalization_id = m.hospitalization_id
LEFT JOIN patient p ON p.patient_id = h.patient_id
LEFT JOIN discharges d ON d.patient_id = h.patient_id;

CREATE TABLE links AS
SELECT episode, false AS by_patient, admission AS key FROM stays
UNION ALL
SELECT episode, true, hospitalization_id FROM stays JOIN hospitalization ON patient_id = patient;

CREATE VIEW diagnoses AS
SELECT hospitalization_id AS admission, diagnosis_code AS code,
    try_cast(regexp_extract(diagnosis_code_format, '9|10') AS INTEGER) AS version
FROM hospital_diagnosis;

CREATE VIEW vitals_rows AS
SELECT hospitalization_id AS key, recorded_dttm AS taken,
    code(vital_category) AS code, vital_value AS number
FROM vitals;

CREATE VIEW labs_rows AS
SELECT hospitalization_id AS key, lab_collect_dttm AS taken, lab_result_dttm AS reported,
    code(lab_category) AS code, lab_value_numeric AS number, reference_unit AS unit
FROM labs;

CREATE VIEW patient_assessments_rows AS
SELECT hospitalization_id AS key, recorded_dttm AS taken,
    code(assessment_category) AS code, numerical_value AS number
FROM patient_assessments;

-- A stop row may repeat the last dose, or have none.
CREATE VIEW medication_admin_continuous_rows AS
SELECT hospitalization_id AS key, admin_dttm AS taken, code(med_category) AS code,
    CASE WHEN category(mar_action_category) = 'stop' THEN '0' ELSE med_dose::VARCHAR END AS number,
    med_dose_unit AS unit
FROM medication_admin_continuous;

-- One wide row becomes a row for each filled cell. Standby has a name but no category.
CREATE VIEW respiratory_support_rows AS
SELECT key, taken, lower(code) AS code, cell AS number, cell AS text
FROM (
    UNPIVOT (
        SELECT hospitalization_id AS key, recorded_dttm AS taken,
            COLUMNS(* EXCLUDE (hospitalization_id, recorded_dttm, mode_category, mode_name))::VARCHAR,
            coalesce(nullif(trim(mode_category::VARCHAR), ''), mode_name::VARCHAR) AS mode_category
        FROM respiratory_support
    ) ON COLUMNS(* EXCLUDE (key, taken)) INTO NAME code VALUE cell
);
