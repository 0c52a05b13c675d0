# Runs one of the project's test files, and notes which marked function calls which.

trace_tests <- function(request) {
  calls <- new.env()
  looks <- new.env()
  hooks$.cg_mark <- function(callee) {
    frame <- parent.frame()
    attr(frame, "cg_unit") <- callee
    # A function in a hot loop is looked at only so often.
    key <- as.character(callee)
    looks[[key]] <- sum(looks[[key]], 1)
    if (looks[[key]] > 200) {
      return(NULL)
    }
    # By parents and not by the stack, on which a lazy argument seems to be called by the function that receives it.
    for (up in 2:10) {
      frame <- parent.frame(up)
      # A closure counts as the function that made it.
      caller <- c(attr(frame, "cg_unit"), attr(parent.env(frame), "cg_unit"), -1L)[1]
      if (caller >= 0) break
    }
    calls[[paste(caller, callee)]] <- list(caller, callee)
    NULL
  }
  tryCatch(
    {
      run_file(request$trace)
      list(calls = unname(as.list(calls, sorted = TRUE)))
    },
    error = function(error) list(error = scrub(conditionMessage(error)))
  )
}
