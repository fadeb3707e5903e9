# One contrast by lmtp, for bench_lmtp.py: a rule against usual care, in points of survival.
# Arguments: a wide CSV file, the number of decisions, and "cap" or "dose".
suppressMessages(library(lmtp))
arguments <- commandArgs(trailingOnly = TRUE)
wide <- read.csv(arguments[1])
steps <- seq_len(as.integer(arguments[2])) - 1
actions <- paste0("action_", steps)
followed <- if ("followed_0" %in% names(wide)) paste0("followed_", steps)

if (arguments[3] == "cap") {
  wide[actions] <- lapply(wide[actions], factor, levels = 0:4)
  rule <- function(data, trt) replace(data[[trt]], data[[trt]] == "4", "3")
} else {
  rule <- function(data, trt) data[[trt]] - 1
}

value <- function(shift) {
  lmtp_sdr(
    wide, actions, "lives",
    baseline = "age", time_vary = lapply(steps, function(t) paste0("sign_", 0:5, "_", t)),
    cens = followed, shift = shift, mtp = TRUE, folds = 5,
    # There is one learner, so lmtp need not spend time on choosing among learners.
    control = lmtp_control(.learners_outcome_folds = 2, .learners_trt_folds = 2)
  )
}

set.seed(0)
ruled <- suppressWarnings(value(rule))
# With nobody lost, usual care needs no model: its influence values are the outcomes.
usual <- if (is.null(followed)) wide$lives - mean(wide$lives) else NULL
if (is.null(usual)) {
  reference <- suppressWarnings(value(NULL))$estimate
  center <- reference@x
  usual <- reference@eif
} else {
  center <- mean(wide$lives)
}
error <- sd(ruled$estimate@eif - usual) / sqrt(nrow(wide))
cat(100 * (ruled$estimate@x - center + c(0, -1.96, 1.96) * error), "\n")
