# Answers each line of standard input, an R list, with a line of JSON. The first line is the job.
# Every request runs in a fork, so the project is loaded once and no example sees another's traces.

local(envir = new.env(parent = baseenv()), {
  requests <- file("stdin", "r", encoding = "UTF-8")
  next_request <- function() {
    line <- readLines(requests, 1)
    if (length(line)) eval(str2lang(line), baseenv())
  }
  job <- next_request()
  for (part in c("json", "project", "describe", "observe", "runner")) {
    sys.source(file.path(job$harness, paste0(part, ".R")), environment(), keep.source = FALSE)
  }
  respond <- function(reply) {
    writeLines(paste0("\n", job$prefix, to_json(reply)), useBytes = TRUE)
    flush(stdout())
  }

  contained <- function(work, seconds) {
    output <- file.path(job$scratch, "output")
    child <- parallel::mcparallel(silent = TRUE, mc.set.seed = FALSE, {
      connection <- file(output, "w")
      sink(connection)
      sink(connection, type = "message")
      reply <- work()
      flush(connection)
      reply
    })
    deadline <- proc.time()[["elapsed"]] + seconds
    repeat {
      done <- suppressWarnings(parallel::mccollect(child, wait = FALSE, timeout = 0.05))
      size <- file.size(output)
      stopped <- if (isTRUE(size > job$outputBytes)) {
        "output"
      } else if (is.null(done) && proc.time()[["elapsed"]] > deadline) {
        "time"
      } else if (!is.null(done) && !is.list(done[[1]])) {
        "crash"
      }
      if (!is.null(stopped)) {
        if (is.null(done)) {
          tools::pskill(child$pid, tools::SIGKILL)
          suppressWarnings(parallel::mccollect(child, wait = FALSE, timeout = 1))
        }
        return(list(stopped = stopped))
      }
      if (!is.null(done)) {
        printed <- if (isTRUE(size > 0)) scrub(paste(readLines(output, warn = FALSE), collapse = "\n")) else ""
        return(c(done[[1]], printed = printed))
      }
    }
  }

  failure <- tryCatch(quietly(enter()), error = conditionMessage)
  if (!is.null(failure)) {
    respond(list(error = scrub(failure)))
    quit("no")
  }
  respond(list(ready = TRUE))
  while (!is.null(request <- next_request())) {
    if (is.null(request$test)) {
      warm(request$load, character())
      reply <- contained(function() observe(request), request$seconds)
      warm(character(), reply$loaded)
    } else {
      warm(character(), "testthat")
      reply <- contained(function() run_tests(request), request$seconds)
    }
    reply$loaded <- NULL
    respond(c(reply, list(wrote = as.list(tidy()))))
  }
})
