# Runs an example for a help page as `example()` would: outside the package, and printing each visible value.

SHIPPED <- c("base", "datasets", "graphics", "grDevices", "grid", "methods", "stats", "tools", "utils")

packages_named_in <- function(code) {
  if (is.call(code) && identical(code[[1]], quote(`::`))) {
    as.character(code[[2]])
  } else if (is.call(code) || is.expression(code)) {
    unlist(lapply(as.list(code), packages_named_in))
  }
}

printed_by <- function(statement, names) {
  lines <- utils::capture.output({
    result <- withVisible(eval(statement, names))
    if (result$visible) print(result$value)
  })
  scrub(paste(lines, collapse = "\n"))
}

run_shown <- function(request) {
  names <- new.env(parent = globalenv())
  loaded <- loadedNamespaces()
  tryCatch(
    {
      quietly(bring_in(request$load, list(), names))
      statements <- str2expression(request$shown)
      if (isNamespace(state$home) && !all(packages_named_in(statements) %in% c(SHIPPED, getNamespaceName(state$home)))) {
        stop("It needs another package.")
      }
      if (!is.null(request$at)) freeze(request$at)
      # A reader does not stand in the project's folder.
      dir.create(folder <- tempfile())
      setwd(folder)
      set.seed(1)
      seed <- globalenv()$.Random.seed
      settings <- options()
      outputs <- lapply(statements, printed_by, names)
      # A package sets options as it loads, and the next run finds it loaded.
      if (all(loadedNamespaces() %in% loaded) && !identical(options(), settings)) stop("It leaves an option changed.")
      if (!identical(globalenv()$.Random.seed, seed)) stop("It draws random numbers.")
      if (length(list.files(all.files = TRUE, no.. = TRUE))) stop("It writes a file.")
      list(outputs = outputs, passed = TRUE, foreign = foreign_package(), loaded = setdiff(loadedNamespaces(), loaded))
    },
    error = function(error) list(error = scrub(conditionMessage(error)[1])),
    warning = function(warning) list(warnings = list(scrub(conditionMessage(warning)[1])))
  )
}
