# Runs roxygen2 on a copy of one package, and answers with a line of JSON that holds each page of man/ in hexadecimal.
# The job is an R list on standard input.

local(envir = new.env(parent = baseenv()), {
  job <- eval(str2lang(readLines(file("stdin", encoding = "UTF-8"), 1)), baseenv())
  sys.source(file.path(job$harness, "json.R"), environment(), keep.source = FALSE)
  options(cli.num_colors = 1, cli.unicode = FALSE, cli.width = 1000, rlib_restart_package_not_found = FALSE)

  load_package <- function(path) {
    pkgload::load_all(path, compile = FALSE, helpers = FALSE, attach_testthat = FALSE, quiet = TRUE)$env
  }

  document <- function() {
    # The project is read-only here, and roxygen2 also writes to DESCRIPTION.
    file.copy(job$tree, job$scratch, recursive = TRUE, copy.mode = FALSE)
    setwd(file.path(job$scratch, basename(job$tree), job$package))
    said <- character()
    hear <- function(condition) said <<- c(said, conditionMessage(condition))
    withCallingHandlers(roxygen2::roxygenise(".", "rd", load_package), message = hear, warning = hear)
    paths <- list.files("man", "[.]Rd$", full.names = TRUE)
    pages <- lapply(paths[utils::file_test("-f", paths) & !nzchar(Sys.readlink(paths))], function(path) {
      list(name = basename(path), hex = paste(readBin(path, "raw", file.size(path)), collapse = ""))
    })
    list(pages = pages, said = as.list(said))
  }

  installed <- tryCatch(format(utils::packageVersion("roxygen2")), error = function(error) "")
  reply <- if (installed == job$version) tryCatch(document(), error = function(error) list(error = conditionMessage(error)))
  while (sink.number()) sink()
  writeLines(paste0("\n", job$prefix, to_json(c(list(installed = installed), reply))), useBytes = TRUE)
})
