# Answers each line of standard input, an R list, with a line of JSON. The first line is the job.
# A request that is `isolated` runs in a fork, so that it leaves no trace. The others share this process, which is many
# times quicker.

local(envir = new.env(parent = baseenv()), {
  requests <- file("stdin", "r", encoding = "UTF-8")
  next_request <- function() {
    line <- readLines(requests, 1)
    if (length(line)) eval(str2lang(line), baseenv())
  }
  job <- next_request()
  for (part in c("json", "project", "describe", "checksum", "observe", "runner", "shown", "trace")) {
    sys.source(file.path(job$harness, paste0(part, ".R")), environment(), keep.source = FALSE)
  }
  respond <- function(reply) {
    writeLines(paste0("\n", job$prefix, to_json(reply)), useBytes = TRUE)
    flush(stdout())
  }

  bounded <- function(work, seconds) {
    path <- file.path(job$scratch, "output")
    output <- file(path, "w")
    sink(output)
    sink(output, type = "message")
    start <- proc.time()[["elapsed"]]
    reply <- tryCatch(
      {
        setTimeLimit(elapsed = seconds)
        tryCatch(work(), finally = setTimeLimit())
      },
      error = function(error) list(stopped = "unreadable")
    )
    sink(type = "message")
    while (sink.number()) sink()
    try(close(output), silent = TRUE)
    if (isTRUE(file.size(path) > job$outputBytes)) {
      list(stopped = "output")
    } else if (proc.time()[["elapsed"]] - start >= seconds) {
      list(stopped = "time")
    } else {
      c(reply, printed = if (isTRUE(file.size(path) > 0)) scrub(paste(readLines(path, warn = FALSE), collapse = "\n")))
    }
  }

  forked <- function(work) {
    reply <- suppressWarnings(parallel::mccollect(parallel::mcparallel(work(), mc.set.seed = FALSE)))[[1]]
    if (is.list(reply)) reply else list(stopped = "crash")
  }

  failure <- tryCatch(quietly(enter()), error = conditionMessage)
  if (!is.null(failure)) {
    respond(list(error = scrub(failure)))
    quit("no")
  }
  respond(list(ready = TRUE))
  while (!is.null(request <- next_request())) {
    is_test <- !is.null(request$test) || !is.null(request$trace)
    warm(request$load, c(sub("^library\\((.*)\\)$", "\\1", unlist(request$imports)), if (is_test) "testthat"))
    runners <- list(test = run_tests, trace = trace_tests, shown = run_shown, call = observe)
    run <- runners[[intersect(names(runners), names(request))]]
    answer <- function() bounded(function() run(request), request$seconds)
    reply <- if (isFALSE(request$isolated)) answer() else forked(answer)
    warm(list(), reply$loaded)
    reply$loaded <- NULL
    respond(c(reply, list(wrote = as.list(tidy()))))
  }
})
