# Writes what installed packages export: Rscript describe.R FOLDER PACKAGE...
# The format is in src/program/catalogue/generated.ts.

CAPTURES_ONE <- c("substitute", "enquo", "enexpr", "ensym", "enquo0", "quo", "quos", "enquos", "lazy", "is_missing")
CAPTURES_ALL <- c(
  "match.call", "sys.call", "eval.parent", "enquos", "enexprs", "ensyms", "quos", "exprs", "lazy_dots", "standardGeneric",
  "call_match", "current_call", "sys.function"
)
# They evaluate the dots that they are handed.
TAKES_DOTS <- c(".Internal", "list", "c", "list2", "paste", "paste0", "check_dots_empty", "check_dots_empty0", "chkDots")
METHODS <- c("default", "formula", "data.frame")

# Every call in a function, as lists of calls by the name that is called.
calls_in <- function(fn) {
  found <- list()
  walk <- function(node) {
    if (is.call(node)) found[[length(found) + 1L]] <<- node
    if (is.call(node) || is.pairlist(node)) for (part in as.list(node)) if (!missing(part)) walk(part)
  }
  walk(formals(fn))
  walk(body(fn))
  names <- vapply(found, function(call) {
    callee <- call[[1]]
    if (is.call(callee) && identical(callee[[1]], quote(`::`))) callee <- callee[[3]]
    if (is.name(callee)) as.character(callee) else "?"
  }, "")
  split(found, names)
}

first_names <- function(calls) unlist(lapply(calls, function(call) if (length(call) > 1) all.names(call[[2]])))

literal_of <- function(value) {
  is_signed <- is.call(value) && length(value) == 2 && identical(value[[1]], quote(`-`)) && is.numeric(value[[2]])
  if (identical(value, quote(T)) || identical(value, quote(F))) value <- eval(value)
  if (is.character(value) && length(value) == 1 && !is.na(value)) {
    if (!grepl("[^ -~\t\n]", value) && nchar(value) < 40) paste0('"', value, '"')
  } else if (is.null(value) || is_signed || (is.atomic(value) && length(value) == 1)) {
    deparse(value)
  }
}

# Each formal as text: `'` before one whose code the function may read, and its default if that is a literal.
formals_of <- function(fn) {
  if (is.primitive(fn)) {
    shown <- args(fn)
    return(if (is.null(shown)) "..." else formals_of(`body<-`(shown, value = NULL)))
  }
  defaults <- formals(fn)
  calls <- calls_in(fn)
  named <- function(names) unlist(calls[intersect(names, names(calls))], recursive = FALSE)
  embraced <- Filter(function(call) length(call) == 2 && is.name(call[[2]]), named("{"))
  read <- first_names(c(named(CAPTURES_ONE), if (length(named("{")) > 1) embraced))
  hands_on_dots <- any(vapply(named(setdiff(names(calls), TAKES_DOTS)), function(call) "..." %in% as.character(as.list(call)[-1]), NA))
  is_inside <- length(calls) > 0 && identical(body(fn)[[1]], quote(.Internal))
  if (hands_on_dots && !is_inside && is.null(calls$.Internal)) read <- c(read, "...")
  if (any(CAPTURES_ALL %in% names(calls))) read <- names(defaults)
  tested <- first_names(named(c("missing", "hasArg")))
  chosen <- first_names(named(c("match.arg", "arg_match")))
  vapply(names(defaults), function(name) {
    is_required <- identical(defaults[[name]], quote(expr = ))
    default <- if (!is_required) defaults[[name]]
    if (name %in% chosen && is.call(default) && identical(default[[1]], quote(c))) default <- default[[2]]
    literal <- if (!is_required && !name %in% tested) literal_of(default)
    paste0(if (name %in% read) "'", name, if (!is_required) "=", literal)
  }, "", USE.NAMES = FALSE)
}

is_generic <- function(fn) !is.primitive(fn) && "UseMethod" %in% all.names(body(fn))

# A generic hands its arguments' code to a method, so what any of these reads, it reads.
generic_formals <- function(fn, methods) {
  own <- formals_of(fn)
  known <- sub("=.*", "", own)
  theirs <- lapply(methods, function(method) sub("=.*", "", formals_of(method)))
  read <- sub("^'", "", grep("^'", unlist(theirs), value = TRUE))
  if (any(!read %in% known)) read <- c(read, "...")
  if (length(methods) == 0 || any(vapply(theirs, function(names) isTRUE(startsWith(names[1], "'")), NA))) read <- c(read, known[1])
  if (length(methods) == 0) read <- known
  paste0(ifelse(known %in% read, "'", ""), own)
}

quoted <- function(text) paste0('"', gsub("\n", "\\\\n", gsub("\t", "\\\\t", gsub('(["\\\\])', "\\\\\\1", text))), '"')
array_of <- function(texts) paste0("[", if (length(texts) > 0) paste(quoted(texts), collapse = ","), "]")

describe <- function(package) {
  space <- suppressMessages(loadNamespace(package))
  data <- if (package != "base") getNamespaceInfo(space, "lazydata") else emptyenv()
  exports <- sort(grep("^\\.__", c(getNamespaceExports(space), ls(data)), value = TRUE, invert = TRUE), method = "radix")
  lines <- character()
  seen <- list()
  for (name in unique(exports)) {
    value <- tryCatch(suppressWarnings(getExportedValue(space, name)), error = function(error) NULL)
    home <- if (is.function(value) && !is.primitive(value)) environmentName(topenv(environment(value))) else package
    key <- if (is.function(value) && !is.primitive(value)) paste(nchar(deparse1(body(value))), length(formals(value))) else "-"
    twin <- if (key != "-") Find(function(other) identical(getExportedValue(space, other), value, ignore.environment = FALSE), seen[[key]])
    seen[[key]] <- c(seen[[key]], name)
    is_borrowed <- home != package && isNamespaceLoaded(home) && name %in% getNamespaceExports(home) &&
      identical(getExportedValue(home, name), value)
    lines[name] <- if (is_borrowed) {
      quoted(paste0(home, "::", name))
    } else if (!is.null(twin)) {
      quoted(paste0(package, "::", twin))
    } else if (is.data.frame(value) && ncol(value) <= 50) {
      paste0('{"columns":', array_of(names(value)), "}")
    } else if (!is.function(value)) {
      "null"
    } else if (is_generic(value)) {
      methods <- lapply(stats::setNames(nm = METHODS), function(class) get0(paste0(name, ".", class), space, "function"))
      methods <- Filter(Negate(is.null), methods)
      for (class in names(methods)) lines[paste(name, class)] <- array_of(formals_of(methods[[class]]))
      array_of(generic_formals(value, methods))
    } else {
      array_of(formals_of(value))
    }
  }
  description <- utils::packageDescription(package)
  depends <- trimws(sub("\\(.*", "", strsplit(gsub("\n", " ", c(description$Depends, "")[1]), ",")[[1]]))
  bundled <- if (package %in% c("tidyverse", "tidymodels")) get("core", space)
  c(
    sprintf('{"version":1,"of":%s,"attaches":%s,"exports":{', quoted(description$Version), array_of(c(setdiff(depends, c("R", "")), bundled))),
    paste0(quoted(names(lines)), ":", lines, c(rep(",", length(lines) - 1), "")),
    "}}"
  )
}

given <- commandArgs(trailingOnly = TRUE)
# Each in a process of its own, so that one package's methods and libraries cannot bear on another's.
failures <- parallel::mclapply(given[-1], mc.preschedule = FALSE, mc.cores = 2, function(package) {
  tryCatch(
    writeLines(describe(package), file.path(given[1], paste0(package, ".json"))),
    error = function(error) paste0(package, ": ", conditionMessage(error))
  )
})
if (length(unlist(failures)) > 0) message("Not described:\n", paste(unlist(failures), collapse = "\n"))
