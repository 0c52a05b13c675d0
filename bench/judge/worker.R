# Answers one JSON job on each line of its input, each in a fork. See run.mjs for the jobs.
here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
worker <- new.env()
sys.source(file.path(here, "edits.R"), worker)
sys.source(file.path(here, "runs.R"), worker)
rm(here)

local(envir = worker, {
  rm("worker", envir = globalenv())
  for (name in c("tidyverse", "data.table", "lme4", "survival", "MASS", "nlme", "mgcv", "broom", "pkgload", "knitr")) {
    suppressMessages(requireNamespace(name, quietly = TRUE))
  }
  input <- file("stdin", "r")
  while (length(line <- readLines(input, 1)) > 0) {
    job <- jsonlite::fromJSON(line, simplifyDataFrame = FALSE)
    child <- parallel::mcparallel(silent = TRUE, {
      sink(file(nullfile(), "w"), type = "message")
      setwd(job$folder)
      get(paste0("do_", job$task))(job)
    })
    answer <- parallel::mccollect(child, wait = FALSE, timeout = job$seconds)[[1]]
    if (is.null(answer)) {
      tools::pskill(child$pid, tools::SIGKILL)
      suppressWarnings(parallel::mccollect(child, wait = FALSE, timeout = 1))
    }
    if (!is.list(answer)) answer <- list(unfinished = paste(answer, collapse = ""))
    cat("\nANSWER ", jsonlite::toJSON(answer, auto_unbox = TRUE), "\n", sep = "")
  }
})
