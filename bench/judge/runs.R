# Runs a program one top-level statement at a time, as Rscript does.
MODELS <- c("lm", "merMod", "lme", "gls", "coxph", "survreg", "nls", "htest", "polr", "fixest", "glmmTMB", "rq")

prepare <- function(job) {
  if (exists(".Random.seed", globalenv())) rm(".Random.seed", envir = globalenv())
  options(device = function(...) grDevices::pdf(NULL), warn = -1, cli.progress_show_after = Inf)
  if (isTRUE(job$isPackage)) pkgload::load_all(quiet = TRUE, helpers = FALSE, attach_testthat = FALSE)
}

run_statement <- function(statement) {
  tryCatch(
    {
      result <- withVisible(eval(statement, globalenv()))
      if (result$visible) print(result$value)
      NULL
    },
    error = function(error) paste(conditionMessage(error), collapse = " ")
  )
}

estimates_of <- function(model) {
  numbers <- if (inherits(model, "htest")) {
    model[c("statistic", "p.value", "conf.int", "estimate")]
  } else {
    list(stats::coef(model), tryCatch(stats::logLik(model), error = function(error) NULL))
  }
  paste(signif(suppressWarnings(as.numeric(unlist(numbers))), 8), collapse = " ")
}

variables_where <- function(test) Filter(test, as.list(globalenv()))

do_run <- function(job) {
  statements <- parse(text = job$code, keep.source = TRUE)
  lines <- vapply(attr(statements, "srcref"), function(span) span[[1]], 1L)
  statements <- parse(text = job$code, keep.source = FALSE)
  printed <- tempfile()
  sink(file(printed, "w"))
  failure <- tryCatch(
    {
      prepare(job)
      NULL
    },
    error = function(error) list(line = 0, message = conditionMessage(error))
  )
  for (at in seq_along(statements)) {
    if (!is.null(failure)) break
    message <- run_statement(statements[[at]])
    if (!is.null(message)) failure <- list(line = lines[[at]], message = message)
  }
  closeAllConnections()
  grDevices::graphics.off()
  models <- lapply(variables_where(function(value) inherits(value, MODELS)), function(model) {
    tryCatch(estimates_of(model), error = function(error) "")
  })
  list(printed = paste(readLines(printed), collapse = "\n"), failure = failure, models = models)
}

# Which statements run within the time, and the tables and vectors that they leave.
do_survey <- function(job) {
  statements <- parse(text = job$code, keep.source = TRUE)
  sink(file(nullfile(), "w"))
  prepare(job)
  deadline <- Sys.time() + job$budget
  kept <- list()
  failures <- 0
  for (at in seq_along(statements)) {
    setTimeLimit(elapsed = job$budget)
    message <- run_statement(statements[[at]])
    setTimeLimit()
    failures <- failures + !is.null(message)
    if (Sys.time() > deadline || failures > job$failures) break
    if (is.null(message)) kept <- c(kept, list(as.integer(attr(statements, "srcref")[[at]])[c(1, 3)]))
  }
  is_plain <- function(value) is.data.frame(value) && all(vapply(value, is.atomic, TRUE))
  names <- names(variables_where(function(value) (is_plain(value) || is.numeric(value)) && object.size(value) < 2e5))
  names <- sort(names[names == make.names(names)])
  list(kept = kept, saves = as.list(sprintf('write.csv(%s, "saved_%s.csv")', names, seq_along(names))))
}

# The examples of a package's help pages.
do_examples <- function(job) {
  pages <- lapply(job$pages, function(page) {
    path <- tempfile()
    tools::Rd2ex(page, path, commentDonttest = TRUE)
    if (file.exists(path)) readLines(path)
  })
  list(code = paste(unlist(pages), collapse = "\n"))
}
