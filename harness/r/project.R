# Loads the package from the copied tree, stops the clock, and gives examples a folder to work in.

state <- new.env()
state$warmed <- character()
state$zone <- Sys.getenv("TZ")
work <- file.path(job$scratch, "work")
hooks <- attach(NULL, name = "codegloss")

quietly <- function(code) {
  sink(nullfile())
  on.exit(sink())
  suppressWarnings(suppressMessages(code))
}

set_in_base <- function(name, value) {
  unlockBinding(name, baseenv())
  assign(name, value, baseenv())
}

freeze <- function(moment) {
  set_in_base("Sys.time", function() .POSIXct(moment))
  set_in_base("date", function() format(Sys.time(), "%a %b %e %H:%M:%S %Y"))
}

unhook <- function() {
  hooks$.cg_mark <- function(place) NULL
  hooks$.cg_probe <- function(probe, value) value
  hooks$.cg_broken <- -1L
}

enter <- function() {
  unhook()
  options(width = 200, warn = 1, cli.num_colors = 1, cli.unicode = FALSE, lifecycle_verbosity = "warning")
  options(device = function(...) grDevices::pdf(NULL), keep.source = FALSE, rlang_backtrace_on_error = "none")
  if (!is.null(job$frozenAt)) freeze(job$frozenAt)
  dir.create(work)
  state$entries <- list.files(job$tree, all.files = TRUE, no.. = TRUE)
  if (length(state$entries)) file.symlink(file.path(job$tree, state$entries), work)
  setwd(work)
  state$home <- globalenv()
  if (!is.null(job$package)) {
    if (!requireNamespace("pkgload", quietly = TRUE)) stop("the package pkgload, which loads it, is not installed")
    options(rlib_restart_package_not_found = FALSE)
    state$home <- pkgload::load_all(
      file.path(job$tree, job$package),
      compile = FALSE, export_all = FALSE, helpers = FALSE, attach_testthat = FALSE, quiet = TRUE
    )$env
  }
  state$kept <- list.files(c(job$scratch, tempdir()), all.files = TRUE, no.. = TRUE, full.names = TRUE)
  state$options <- options()
  NULL
}

# Undoes what an example did to its surroundings, and names the files that it wrote where it stood.
tidy <- function() {
  unhook()
  rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
  options(state$options)
  Sys.setenv(TZ = state$zone)
  setwd(work)
  grDevices::graphics.off()
  wrote <- setdiff(list.files(work, all.files = TRUE, no.. = TRUE), state$entries)
  elsewhere <- list.files(c(job$scratch, tempdir(TRUE)), all.files = TRUE, no.. = TRUE, full.names = TRUE)
  unlink(c(file.path(work, wrote), setdiff(elsewhere, c(state$kept, tempdir()))), recursive = TRUE, force = TRUE)
  wrote
}

# Goes on past a statement that fails, since the example may not need it. Gives the messages of those that did.
bring_in <- function(scripts, imports, names) {
  parsed <- lapply(file.path(job$tree, unlist(scripts)), parse, encoding = "UTF-8")
  statements <- unlist(lapply(c(parsed, lapply(imports, str2expression)), as.list))
  unlist(lapply(statements, function(statement) {
    tryCatch(
      {
        eval(statement, names)
        NULL
      },
      error = conditionMessage
    )
  }))
}

# Loads ahead of an example's time limit, and once for all forks.
warm <- function(scripts, packages) {
  for (script in setdiff(unlist(scripts), state$warmed)) {
    try(quietly(bring_in(script, list(), new.env(parent = state$home))), silent = TRUE)
  }
  for (package in setdiff(packages, state$warmed)) quietly(requireNamespace(package, quietly = TRUE))
  state$warmed <- union(state$warmed, c(unlist(scripts), packages))
}

# The package's name, if it now comes from somewhere else.
foreign_package <- function() {
  if (!isNamespace(state$home)) {
    return(NULL)
  }
  name <- unname(getNamespaceName(state$home))
  if (!identical(asNamespace(name), state$home)) name
}

# Takes out what differs between two runs of the same code.
scrub <- function(text) {
  text <- iconv(enc2utf8(text), "UTF-8", "UTF-8", sub = "byte")
  for (folder in c(job$tree, work)) text <- gsub(folder, ".", text, fixed = TRUE)
  gsub(": 0x[0-9a-f]{6,}>", ">", gsub(tempdir(), "/tmp", text, fixed = TRUE))
}
