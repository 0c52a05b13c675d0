# Makes two runs alike, and lets them do without a screen, pandoc or LaTeX.

replace_in <- function(package, name, make) {
  home <- asNamespace(package)
  original <- home[[name]]
  is_locked <- bindingIsLocked(name, home)
  if (is_locked) unlockBinding(name, home)
  assign(name, make(original), home)
  if (is_locked) lockBinding(name, home)
}

on_load <- function(package, name, make) {
  setHook(packageEvent(package, "onLoad"), function(...) replace_in(package, name, make))
}

# The clock moves only when it is read, so that a duration is never zero, and is the same each time.
state$clock <- as.numeric(Sys.getenv("CODEGLOSS_MOMENT"))
state$ticks <- 0
tick <- function() (state$ticks <- state$ticks + 1) / 1024
replace_in("base", "Sys.time", function(original) function() .POSIXct(state$clock + tick()))
replace_in("base", "date", function(original) function() format(Sys.time(), "%a %b %e %H:%M:%S %Y"))
replace_in("base", "proc.time", function(original) function() replace(original(), 1:5, c(tick(), 0, tick(), 0, 0)))
replace_in("base", "Sys.sleep", function(original) {
  function(time) {
    state$ticks <- state$ticks + round(time * 1024)
    original(time)
  }
})

set.seed(1)
state$seed <- globalenv()$.Random.seed
replace_in("base", "set.seed", function(original) {
  function(...) {
    state$is_seeded <- TRUE
    original(...)
  }
})

options(warn = 1, rlang_backtrace_on_error = "none", cli.num_colors = 1, readr.show_progress = FALSE)
if (capabilities("cairo")) {
  options(device = function(...) {
    state$screens <- c(state$screens, 0)
    name <- sprintf("%07d-%03d-%%04d.png", Sys.getpid(), length(state$screens))
    grDevices::png(file.path(folder, "figures", name), 560, 420, type = "cairo")
  })
}

on_load("rmarkdown", "render", function(original) {
  function(input, ..., params = NULL, envir = parent.frame(), knit_root_dir = NULL) {
    if (grepl("\\.r$", input, ignore.case = TRUE)) {
      source(input, envir, print.eval = TRUE, chdir = TRUE)
      return(invisible(input))
    }
    input <- normalizePath(input)
    if (!is.null(knit_root_dir)) {
      before <- setwd(knit_root_dir)
      on.exit(setwd(before))
    }
    run_document(input, params, envir, is.null(knit_root_dir))
  }
})
on_load("knitr", "knit", function(original) {
  function(input, ..., envir = parent.frame()) {
    if (missing(input) || is.null(document_at(input))) original(input, ..., envir = envir) else run_document(input, NULL, envir)
  }
})
on_load("quarto", "quarto_render", function(original) {
  function(input, ..., execute_params = NULL) run_document(input, execute_params, new.env(parent = globalenv()))
})

# What a pipeline ends in is its result, though it is neither printed nor written.
note_last_targets <- function(store, envir) {
  network <- targets::tar_network(targets_only = TRUE, outdated = FALSE, callr_function = NULL, envir = envir)
  for (name in intersect(setdiff(network$vertices$name, network$edges$from), targets::tar_objects())) {
    value <- targets::tar_read_raw(name)
    table <- if (is.data.frame(value) || is.numeric(value) || is.logical(value)) attempt(as.data.frame(value))
    if (length(table)) note_path(0L, normalizePath(file.path(store, "objects", name)), table)
  }
}

# A committed store would make every target seem up to date. In this process, one target's failure spares the others.
on_load("targets", "tar_make", function(original) {
  function(..., callr_function = NULL, reporter = NULL, envir = globalenv()) {
    store <- targets::tar_config_get("store")
    if (is.null(state$has_made)) unlink(file.path(store, c("meta", "objects")), recursive = TRUE)
    state$has_made <- TRUE
    targets::tar_option_set(error = "continue")
    original(..., callr_function = NULL, reporter = "silent", envir = envir)
    quietly(note_last_targets(store, envir))
    errors <- stats::na.omit(targets::tar_meta(fields = "error")$error)
    if (length(errors)) stop(c(grep("dependency", errors, invert = TRUE, value = TRUE), errors)[1], call. = FALSE)
  }
})
on_load("callr", "rcmd_safe_env", function(original) function() replace(original(), "R_TESTS", Sys.getenv("R_TESTS")))
