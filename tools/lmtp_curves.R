# One curve by lmtp_survival, for bench_curves.py: withholding the drug where the sign is under -1.
# Arguments: a wide CSV file, and the number of days. Prints the last day's difference in risk.
suppressMessages(library(lmtp))
arguments <- commandArgs(trailingOnly = TRUE)
wide <- read.csv(arguments[1])
steps <- seq_len(as.integer(arguments[2])) - 1
rule <- function(data, trt) ifelse(data[[sub("action", "sign", trt)]] < -1, 0, data[[trt]])

set.seed(0)
curve <- suppressMessages(suppressWarnings(lmtp_survival(
  wide, paste0("action_", steps), paste0("died_", steps),
  baseline = "age", time_vary = lapply(steps, function(t) paste0(c("sign_", "low_"), t)),
  # Only with the rule's condition, and its product with the action, can a GLM learn the ratio.
  k = 1, learners_trt = "SL.glm.interaction",
  compete = paste0("discharged_", steps), shift = rule, estimator = "lmtp_sdr", folds = 5,
  control = lmtp_control(.learners_outcome_folds = 2, .learners_trt_folds = 2)
)))
# lmtp estimates the chance of not having died. Nobody is lost, so usual care needs no model.
last <- curve[[length(steps)]]$estimate
alive <- 1 - wide[[paste0("died_", max(steps))]]
error <- sd(last@eif - alive) / sqrt(nrow(wide))
cat(100 * (mean(alive) - last@x + c(0, -1.96, 1.96) * error), "\n")
