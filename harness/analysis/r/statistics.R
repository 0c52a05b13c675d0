# The numbers in a model, a test or a score. A description has `kind`, `type`, `n`, and a matrix of `values` with a row
# for each term. The row without a name is about the whole.

COLUMNS <- c(
  estimate = "^(estimate|coef|value|diff|b)$", error = "^(robust.se|std\\.? ?error|se\\(coef\\)|s\\.?e\\.?|est.error)$",
  lower = "^lwr$", upper = "^upr$", statistic = "^(f|f.value|chisq|lr.chisq|chi.sq|deviance|lrt)$",
  p = "^(pr ?\\(.*|p|p.adj|p.?value)$"
)

attempt <- function(code) tryCatch(code, error = function(error) NULL)

# The columns that we know, under our names. Of a plain and a robust error, the later one goes with the p-value.
known_columns <- function(table) {
  table <- as.matrix(table)
  found <- vapply(COLUMNS, function(pattern) rev(c(NA, grep(pattern, tolower(colnames(table)))))[1], 0L)
  found <- found[!is.na(found)]
  matrix(as.numeric(table[, found]), nrow(table), dimnames = list(trimws(rownames(table)), names(found)))
}

overall <- function(...) {
  values <- unlist(lapply(list(...), function(value) if (is.numeric(value) && length(value) == 1) unname(value)))
  if (length(values)) t(values)
}

flattened <- function(table) {
  if (is.null(dim(table))) {
    return(table)
  }
  table <- as.matrix(table)
  names <- if (ncol(table) > 1) outer(rownames(table), colnames(table), paste) else rownames(table)
  structure(as.vector(table), names = as.vector(names))
}

estimates_of <- function(fit) {
  if (inherits(fit, c("merMod", "lme"))) {
    return(nlme::fixef(fit))
  }
  if (inherits(fit, "glmmTMB")) {
    return(nlme::fixef(fit)$cond)
  }
  flattened(if (inherits(fit, "brmsfit")) nlme::fixef(fit)[, 1] else get0("coef", globalenv(), ifnotfound = stats::coef)(fit))
}

terms_of <- function(fit, estimates, told) {
  if (is.null(names(estimates))) names(estimates) <- seq_along(estimates)
  parts <- list(attempt(stats::coef(told)), attempt(told$tTable), attempt(told$p.table), attempt(told$table))
  table <- Find(function(part) is.matrix(part) && any(rownames(part) %in% names(estimates)), parts)
  values <- attempt(known_columns(table))
  if (!all(c("estimate", "error") %in% colnames(values))) {
    error <- attempt(sqrt(diag(as.matrix(stats::vcov(fit)))))
    values <- cbind(estimate = estimates)
    if (length(error) == length(estimates)) values <- cbind(values, error, p = 2 * stats::pnorm(-abs(estimates / error)))
  }
  if (!"error" %in% colnames(values)) {
    return(values)
  }
  width <- values[, "error"] * if (inherits(told, "summary.lm")) stats::qt(0.975, told$df[2]) else stats::qnorm(0.975)
  cbind(values, lower = values[, "estimate"] - width, upper = values[, "estimate"] + width)
}

# How many rows each term rests on, so that a rare level is not given away. The intercept stands for the reference.
support_of <- function(fit) {
  frame <- if (isS4(fit)) attempt(fit@frame) else fit[["model"]]
  levels <- attempt(fit[["xlevels"]])
  is_factor <- vapply(frame, function(column) !is.numeric(column), NA)
  if (length(frame) && !any(is_factor) && nrow(frame) > 1e4) {
    return(structure(rep(nrow(frame), length(estimates_of(fit))), names = names(estimates_of(fit))))
  }
  design <- if (length(frame) || length(levels) || inherits(fit, "coxph")) stats::model.matrix(fit)
  rows <- colSums(design != 0)
  smallest <- vapply(frame[is_factor & names(frame) %in% names(attr(design, "contrasts"))], function(column) table(column)[[1]], 0)
  if ("(Intercept)" %in% names(rows)) rows[["(Intercept)"]] <- min(rows[["(Intercept)"]], smallest)
  rows
}

spreads_of <- function(fit) {
  parts <- as.data.frame(nlme::VarCorr(fit))
  parts <- parts[is.na(parts$var2), ]
  matrix(parts$sdcor, dimnames = list(trimws(paste(parts$grp, ifelse(is.na(parts$var1), "", parts$var1))), "sd"))
}

# A tree, a forest or a clustering has no estimates, and is known by what it gives for its rows.
describe_by_rows <- function(fit) {
  parts <- lapply(c("predicted", "predictions", "cluster", "where", "sdev"), function(name) attempt(fit[[name]]))
  part <- Find(function(one) is.numeric(one) || is.factor(one), parts)
  if (length(part)) {
    total <- sum(seq_along(part) * as.numeric(part), na.rm = TRUE)
    list(kind = "model", n = if (!inherits(fit, c("prcomp", "princomp"))) NROW(part), values = list(rbind(`#predictions` = c(sum = total))))
  }
}

describe_model <- function(fit) {
  estimates <- attempt(estimates_of(fit))
  if (!is.numeric(estimates) || !length(estimates)) {
    return(describe_by_rows(fit))
  }
  told <- attempt(if (inherits(fit, "aov")) stats::summary.lm(fit) else get("summary", globalenv())(fit))
  is_least_squares <- inherits(fit, c("lm", "biglm")) && !inherits(fit, c("glm", "rlm", "bigglm"))
  n <- if (inherits(fit, "coxph")) fit$n else c(attempt(stats::nobs(fit)), attempt(fit[["n"]]))[1]
  whole <- overall(
    events = attempt(fit[["nevent"]]), `R squared` = attempt(told[["r.squared"]]),
    AIC = if (inherits(fit, "glm")) fit$aic, concordance = attempt(told[["concordance"]][1])
  )
  list(
    kind = "model", n = n, isIterative = !is_least_squares, support = attempt(support_of(fit)),
    values = list(terms_of(fit, estimates, told), whole, if (inherits(fit, "merMod")) spreads_of(fit))
  )
}

# The means of the groups are left out, since their sizes are not known.
describe_test <- function(test) {
  estimate <- if (length(test$estimate) == 2) -diff(test$estimate) else test$estimate
  degrees <- if (identical(names(test$parameter), "df") && identical(names(test$statistic), "t")) test$parameter
  list(
    kind = "test", n = if (!is.null(test$observed)) sum(test$observed), degrees = unname(degrees),
    values = list(overall(
      estimate = estimate, lower = test$conf.int[1], upper = test$conf.int[2], statistic = test$statistic, p = test$p.value
    ))
  )
}

describe_curves <- function(fit) {
  table <- rbind(summary(fit)$table)
  rownames(table) <- if (nrow(table) > 1) rownames(table) else ""
  list(
    kind = "model", n = sum(fit$n), support = structure(fit$n, names = rownames(table)),
    values = list(table[, intersect(c("events", "median"), colnames(table)), drop = FALSE])
  )
}

as_test <- function(values) list(kind = "test", values = list(values))
as_metric <- function(values) list(kind = "metric", values = list(cbind(value = values)))

# A list of descriptions. It is empty for anything that is no model, test or score.
describe <- function(value) {
  is <- function(...) inherits(value, c(...))
  found <- if (is("htest")) {
    list(describe_test(value))
  } else if (is("pairwise.htest")) {
    list(as_test(cbind(p = stats::na.omit(flattened(value$p.value)))))
  } else if (is("anova")) {
    list(as_test(known_columns(value)))
  } else if (is("TukeyHSD")) {
    list(as_test(known_columns(do.call(rbind, value))))
  } else if (is("coeftest")) {
    list(as_test(known_columns(unclass(value))))
  } else if (is("cox.zph")) {
    list(as_test(known_columns(value$table)))
  } else if (is("survdiff")) {
    p <- stats::pchisq(value$chisq, length(value$n) - 1, lower.tail = FALSE)
    list(c(as_test(overall(statistic = value$chisq, p = p)), n = sum(value$n)))
  } else if (is("survfit")) {
    list(describe_curves(value))
  } else if (is("confusionMatrix")) {
    list(c(as_metric(value$overall[c("Accuracy", "Kappa")]), n = sum(value$table)))
  } else if (is.data.frame(value)) {
    if (all(c(".metric", ".estimate") %in% names(value))) list(as_metric(structure(value$.estimate, names = value$.metric)))
  } else if (!any(startsWith(class(value), "summary")) && (is.list(value) || isS4(value))) {
    analysis <- if (is("aov") && !is("maov")) c(as_test(known_columns(summary(value)[[1]])), type = "ANOVA", n = stats::nobs(value))
    list(describe_model(value), analysis)
  }
  lapply(Filter(Negate(is.null), found), function(one) c(one, if (is.null(one$type)) list(type = class(value)[1])))
}
