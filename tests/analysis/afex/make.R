# Writes the made-up values of three designs, and what afex and emmeans find in them, for
# effects_test.cpp. Run it in this folder: Rscript make.R
suppressMessages({library(afex); library(emmeans)})
set.seed(1)

made_up <- function(subjects, within) {
  d <- merge(subjects, expand.grid(c(within, list(none = 0))))
  n <- function(name) if (is.null(d[[name]])) 0 else as.integer(factor(d[[name]])) - 1
  own <- function() rnorm(nrow(subjects))[d$subject]
  d$value <- round(200 + 20 * own() + 6 * own() * n("a")^2 + 8 * n("a") + 5 * n("g") +
                   9 * n("a") * n("b") * (1 + n("c") + n("g")) + 50 * n("g") * n("h") +
                   rnorm(nrow(d), sd = 8), 2)
  d[names(d) != "none"]
}
a <- c(5, 10, 20)
b <- c("gap", "overlap")
mixed <- made_up(data.frame(subject = 1:19, g = rep(c("x", "y", "z"), c(6, 7, 6))), list(a = a, b = b))
designs <- list(
  within = list(data = made_up(data.frame(subject = 1:10), list(a = a, b = b, c = 1:3)),
                within = c("a", "b", "c")),
  mixed = list(data = mixed[-1, ], between = "g", within = c("a", "b")),  # one lacks a cell
  between = list(data = made_up(data.frame(subject = 1:31, g = rep_len(c("x", "y", "z"), 31),
                                           h = rep(1:2, c(13, 18))), list()),
                 between = c("g", "h")))

rows <- NULL
keep <- function(design, effect, at, ...) {
  values <- c(...)
  rows <<- rbind(rows, data.frame(design, effect, at, statistic = names(values),
                                  value = signif(unname(values), 11)))
}
fit <- function(d, between, within)
  suppressMessages(suppressWarnings(aov_ez("subject", "value", d, between = between, within = within)))
keep_anova <- function(design, model, at, only = NULL) {
  table <- function(...) suppressWarnings(anova(model, ...))
  plain <- table(correction = "none", es = "pes")
  gg <- table(correction = "GG", es = "ges")
  hf <- table(correction = "HF")
  for (e in if (is.null(only)) rownames(plain) else only)
    keep(design, gsub(":", " x ", e), at, f = plain[e, "F"], df = plain[e, "num Df"],
         error_df = plain[e, "den Df"], p = plain[e, "Pr(>F)"], gg_p = gg[e, "Pr(>F)"],
         hf_p = hf[e, "Pr(>F)"], partial_eta_squared = plain[e, "pes"],
         generalized_eta_squared = if (at == "") gg[e, "ges"])
}

for (name in names(designs)) {
  data <- designs[[name]]$data
  between <- designs[[name]]$between
  within <- designs[[name]]$within
  write.csv(data, paste0(name, ".csv"), row.names = FALSE, quote = FALSE)
  factors <- c(between, within)
  data <- data[ave(data$value, data$subject, FUN = length) == max(table(data$subject)), ]
  data[factors] <- lapply(data[factors], factor)
  model <- fit(data, between, within)
  keep_anova(name, model, "")
  for (f in factors) for (k in 0:(length(factors) - 1)) {
    for (by in combn(setdiff(factors, f), k, simplify = FALSE)) {
      grid <- if (k == 0) data.frame(row.names = 1) else expand.grid(lapply(data[by], levels))
      means <- suppressMessages(emmeans(model, f, by = if (k > 0) by))
      pairs <- contrast(means, "revpairwise")
      tests <- cbind(summary(pairs, infer = TRUE, adjust = "none"),
                     holm = summary(pairs, adjust = "holm")$p.value)
      order <- combn(nlevels(data[[f]]), 2)
      order <- order[, order(order[2, ], order[1, ]), drop = FALSE]
      for (i in seq_len(nrow(grid))) {
        at <- paste(by, sapply(grid[i, , drop = FALSE], as.character), sep = "=", collapse = ", ")
        for (j in seq_len(ncol(order))) {
          t <- tests[(i - 1) * ncol(order) + j, ]
          keep(name, paste(f, paste(levels(data[[f]])[order[2:1, j]], collapse = " - ")), at,
               difference = t$estimate, se = t$SE, df = t$df, ci_low = t$lower.CL, p = t$p.value,
               holm_p = t$holm)
        }
        if (k == 0) next
        if (all(by %in% within)) {
          part <- merge(data, grid[i, , drop = FALSE])
          keep_anova(name, fit(part, between, if (length(setdiff(within, by))) setdiff(within, by)), at, f)
        } else if (f %in% between || nlevels(data[[f]]) == 2) {
          joint <- test(pairs, joint = TRUE)[i, ]
          keep(name, f, at, df = joint$df1, error_df = joint$df2, p = joint$p.value)
        } else {
          # Within one group, against the error of all: the traces of car's sums of products.
          cells <- model$data$idata
          fixed <- intersect(by, within)
          used <- if (length(fixed)) as.integer(cells[[fixed]]) == as.integer(grid[i, fixed]) else TRUE
          p <- contr.poly(3)[as.integer(cells[[f]]), ] * used
          groups <- lm(model$lm$model[[1]] ~ 0 + model$data$wide$g)
          h <- car::linearHypothesis(groups, diag(3)[as.integer(grid$g[i]), ], P = p)
          keep(name, f, at, f = sum(diag(h$SSPH)) / sum(diag(h$SSPE)) * h$df.residual)
        }
      }
    }
  }
  if (length(within)) {
    bars <- suppressMessages(suppressWarnings(afex_plot(
      model, "a", "b", panel = setdiff(factors, c("a", "b")), error = "within", return = "data")))$means
    if (is.null(between))
      for (i in seq_len(nrow(bars)))
        keep(name, "bar", paste(sub("^X", "", sapply(bars[i, factors], as.character)), collapse = ", "),
             low = bars$lower[i])
  }
}
write.csv(rows, "expected.csv", row.names = FALSE)
writeLines(c(R.version.string, sapply(c("afex", "emmeans", "car"),
                                      function(p) paste(p, packageVersion(p)))), "versions.txt")
