# Runs one example, and reports all that it did.

MOST_PROBED <- 3L
ABSENT <- "could not find function|object '.*' not found|there is no package called|is not an exported object"

failure_of <- function(error, earlier) {
  text <- scrub(conditionMessage(error)[1])
  if (grepl("^cannot allocate|memory exhausted", text)) {
    return(list(stopped = "memory"))
  }
  absent <- grepl(ABSENT, text)
  if (length(earlier) && grepl("could not find function", text)) text <- scrub(earlier[[1]])
  list(error = paste("Error:", text), errorClass = class(error)[1], absent = absent)
}

evaluate <- function(code, names) {
  value <- NULL
  for (statement in str2expression(code)) value <- eval(statement, names)
  value
}

observe <- function(request) {
  names <- new.env(parent = state$home)
  loaded <- loadedNamespaces()
  failed <- NULL
  reply <- tryCatch(
    quietly({
      failed <- bring_in(request$load, request$imports, names)
      set.seed(1)
      evaluate(request$setup, names)
      NULL
    }),
    error = function(error) c(failure_of(error, failed), inSetup = TRUE)
  )
  if (is.null(reply)) {
    reply <- observe_call(request, names, failed)
    inputs <- lapply(request$inputs, function(code) tryCatch(quietly(evaluate(code, names)), error = identity))
    reply$inputs <- lapply(inputs, function(value) tryCatch(quietly(kind_of(value)), error = function(error) "object"))
    is_result <- function(value) tryCatch(identical(quietly(checksum_of(value))$checksum, reply$checksum), error = function(error) FALSE)
    reply$echo <- request$isolated && !length(reply$mutated) && any(vapply(inputs, is_result, NA))
    reply$foreign <- foreign_package()
  }
  c(reply, list(loaded = setdiff(loadedNamespaces(), loaded)))
}

observe_call <- function(request, names, failed) {
  marks <- integer()
  probes <- list()
  warned <- character()
  hooks$.cg_mark <- function(place) if (!place %in% marks) marks <<- c(marks, place)
  hooks$.cg_probe <- function(probe, value) {
    force(value)
    key <- as.character(probe)
    if (length(probes[[key]]) < MOST_PROBED) probes[[key]] <<- union(probes[[key]], scrub(describe(value)))
    value
  }
  # Anything else is copied when it changes.
  watched <- Filter(function(item) is.environment(item) || inherits(item, "data.table"), as.list(names))
  before <- lapply(watched, checksum_of)

  reply <- tryCatch(
    {
      value <- withCallingHandlers(
        evaluate(request$call, names),
        warning = function(warning) {
          warned <<- union(warned, scrub(conditionMessage(warning)[1]))
          tryInvokeRestart("muffleWarning")
        },
        packageStartupMessage = function(message) tryInvokeRestart("muffleMessage")
      )
      NULL
    },
    error = function(error) failure_of(error, failed)
  )
  unhook()
  if (is.null(reply)) {
    reply <- tryCatch(
      quietly({
        whole <- checksum_of(value)
        list(
          value = scrub(describe(value)), kind = kind_of(value), parts = parts_of(value),
          checksum = whole$checksum, partial = !whole$is_whole,
          opaque = is_opaque(value) || grDevices::dev.cur() > 1,
          checks = as.list(if (request$isolated) checks_of(value))
        )
      }),
      error = function(error) list(stopped = "unreadable")
    )
  }
  after <- lapply(watched, checksum_of)
  changed <- Filter(function(name) !identical(after[[name]], before[[name]]), sort(names(watched)))
  c(
    reply,
    list(warnings = as.list(warned), marks = as.list(marks)),
    list(mutated = lapply(changed, function(name) c(name, describe(watched[[name]])))),
    list(mutatedChecksums = lapply(changed, function(name) after[[name]]$checksum)),
    if (length(probes)) list(probes = lapply(probes, as.list))
  )
}
