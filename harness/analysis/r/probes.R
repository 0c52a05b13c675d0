# What the probes in the analysis call. Each gives its value back untouched, and appends what it saw to a file, so that
# a failure loses nothing. `src/results/run/records.ts` has the format.

MOST <- list(values = 20, marks = 200, terms = 200, cells = 1e6)
# A table that is saved in one of these is also copied as text, which is what gets compared.
OPAQUE <- "\\.(rds|rda|rdata|qs|fst|feather|xlsx?|dta|sav)$"
FEW <- 10
seen <- new.env()
state <- new.env()
state$unread <- list()

number <- function(value) ifelse(is.finite(value), sprintf("%.17g", value), "null")

emit <- function(site, kind, ...) {
  fields <- c(site = site, kind = json_string(kind), ...)
  line <- paste0("{", paste0("\"", names(fields), "\":", fields, collapse = ","), "}\n")
  cat(line, file = file.path(folder, "records"), append = TRUE)
}

count <- function(value) if (is.numeric(value) && length(value) == 1) number(as.numeric(value))

# Past the first few visits to a place, only a sum is kept.
is_kept <- function(site, kind, most, amount = 0) {
  key <- paste(site, kind)
  tally <- seen[[key]]
  if (is.null(tally)) tally <- c(0, 0)
  is_within <- tally[1] < most
  seen[[key]] <- tally + c(1, if (is_within) 0 else sum(amount, na.rm = TRUE))
  is_within
}

# What the loop around a probe is at. The variable is read only now, and the loop may have removed it.
pass_of <- function(counter) {
  value <- attempt(counter)
  if (is.atomic(value) && length(value) == 1 && !is.na(value)) attempt(json_string(substr(as.character(value), 1, 60)))
}

emit_description <- function(site, one, given, counter) {
  rows <- unlist(lapply(Filter(length, one$values), function(table) {
    terms <- if (is.null(rownames(table))) character(nrow(table)) else rownames(table)
    kept <- seq_len(min(nrow(table), MOST$terms))
    cells <- paste0(
      "[", json_string(terms[kept]), ",", json_string(rep(colnames(table), each = length(kept))), ",",
      number(as.vector(table[kept, ])), "]"
    )
    c(cells, if (nrow(table) > MOST$terms) paste0("[\"other terms\",\"sum\",", number(sum(table[-kept, 1], na.rm = TRUE)), "]"))
  }))
  support <- utils::head(one$support, MOST$terms)
  emit(
    site, one$kind,
    pass = pass_of(counter), type = json_string(one$type), n = count(one$n), given = count(given), degrees = count(one$degrees),
    isIterative = if (isTRUE(one$isIterative)) "true", values = paste0("[", paste(rows, collapse = ","), "]"),
    support = if (length(support)) paste0("{", paste0(json_string(names(support)), ":", number(support), collapse = ","), "}")
  )
}

# Describing must use up no random numbers, and raise nothing that the analysis could hear.
quietly <- function(code) {
  seed <- globalenv()$.Random.seed
  on.exit(if (!is.null(seed)) assign(".Random.seed", seed, globalenv()))
  attempt(suppressWarnings(suppressMessages(code)))
}

rows_in <- function(value) if (is.data.frame(value) || is.matrix(value)) dim(value)[1]

note_statistics <- function(site, value, given, counter = NULL) {
  tally <- seen[[paste(site, "statistics")]]
  if (!is.null(tally) && tally[1] >= MOST$values) {
    brief <- attempt(if (inherits(value, "htest")) value$p.value else unlist(estimates_of(value)))
    return(is_kept(site, "statistics", MOST$values, if (is.numeric(brief)) brief else 0))
  }
  if (!identical(value, state$described)) {
    found <- quietly(describe(value))
    if (!length(found)) {
      return()
    }
    state$described <- value
    state$description <- found
  }
  is_kept(site, "statistics", MOST$values)
  for (one in state$description) emit_description(site, one, given, counter)
}

note <- function(site, value, given, counter) {
  if (is.data.frame(value)) {
    rows <- .row_names_info(value, 2L)
    if (is_kept(site, "rows", MOST$values, rows)) emit(site, "rows", out = count(rows), given = count(given), pass = pass_of(counter))
    if (inherits(value, "anova") || ".metric" %in% names(value)) note_statistics(site, value, NULL, counter)
  } else if (is.object(value)) {
    note_statistics(site, value, given, counter)
  } else if (length(value) && is.object(value[[1]]) && !is.data.frame(value[[1]])) {
    for (item in utils::head(value, MOST$values)) if (is.object(item)) note_statistics(site, item, NULL)
  }
}

# Says how much has been printed, which ties each line to the code that printed it.
mark <- function(site, from = NULL) {
  if (!is_kept(site, "mark", MOST$marks)) {
    return()
  }
  sizes <- file.size(file.path(folder, c("stdout", "stderr")))
  if (!identical(sizes, state$sizes)) emit(site, "mark", out = count(sizes[1]), err = count(sizes[2]), from = count(from))
  state$sizes <- sizes
}

note_path <- function(site, path, saved) {
  state$paths <- sum(state$paths, 1)
  copy <- if (is.data.frame(saved) && prod(dim(saved)) <= MOST$cells) paste0(Sys.getpid(), "-", state$paths, ".csv")
  if (length(copy)) attempt(utils::write.csv(saved, file.path(folder, "tables", copy), row.names = FALSE))
  holds_code <- inherits(saved, "ggplot") || (is.object(saved) && length(quietly(describe(saved))))
  emit(site, "path", path = json_string(path), copy = if (length(copy)) json_string(copy), holdsCode = if (holds_code) "true")
}

# R prints a value after the probe has returned it, so that is marked when the next probe starts.
settle <- function() {
  if (!is.null(state$showing)) mark(state$showing)
  state$showing <- NULL
}

probes <- list(
  value = function(site, value, input = NULL, counter = NULL) {
    shown <- withVisible(value)
    if (is.list(value) || is.object(value)) note(site, value, attempt(rows_in(input)), counter)
    if (shown$visible) value else invisible(value)
  },
  subset = function(site, value, input = NULL, counter = NULL) {
    shown <- withVisible(value)
    is_few <- (is.atomic(value) || is.data.frame(value)) && NROW(value) < FEW
    given <- if (is_few || is.data.frame(value)) attempt(NROW(input))
    # A part of what was small already gives away no more than that did.
    if (is_few && !isTRUE(given > 0 && given < FEW) && is_kept(site, "few", 1)) emit(site, "few")
    if (is.data.frame(value)) note(site, value, if (isTRUE(given > 0)) given, counter)
    if (shown$visible) value else invisible(value)
  },
  prints = function(site, value, input = NULL) {
    settle()
    from <- file.size(file.path(folder, "stderr"))
    shown <- withVisible(value)
    mark(site, from)
    if (shown$visible) value else invisible(value)
  },
  statement = function(site, value, input = NULL) {
    settle()
    mark(0L)
    state$running <- site
    shown <- withVisible(value)
    state$running <- NULL
    if (shown$visible) state$showing <- site else mark(site)
    if (shown$visible) value else invisible(value)
  },
  path = function(site, value, input = NULL) {
    if (is.character(value) && length(value) == 1 && nzchar(value) && is_kept(site, "path", MOST$marks)) {
      path <- if (startsWith(value, "/")) value else file.path(getwd(), value)
      # Git keeps no empty folder, and the authors have this one.
      if (startsWith(path, Sys.getenv("CODEGLOSS_TREE"))) dir.create(dirname(path), FALSE, TRUE)
      note_path(site, path, if (grepl(OPAQUE, path, ignore.case = TRUE)) attempt(input))
      # What no variable holds is read back at the end.
      if (missing(input) && grepl("\\.rds$", path, ignore.case = TRUE)) state$unread[[path]] <- site
    }
    value
  }
)
for (name in names(probes)) assign(paste0(".cg_", name), probes[[name]], baseenv())

finish <- function(...) {
  settle()
  for (path in names(state$unread)) note_path(state$unread[[path]], path, quietly(readRDS(path)))
  for (key in grep("(rows|statistics)$", ls(seen), value = TRUE)) {
    tally <- seen[[key]]
    if (tally[1] > MOST$values) emit(sub(" .*", "", key), "rest", visits = count(tally[1]), sum = count(tally[2]))
  }
  if (!is.null(state$running)) emit(state$running, "stop")
  if (is.null(state$is_seeded) && !identical(globalenv()$.Random.seed, state$seed)) emit(0L, "unseeded")
}
reg.finalizer(state, finish, onexit = TRUE)
