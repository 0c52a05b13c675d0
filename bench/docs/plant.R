# Makes one kind of drift in every function with a help page that can have it, and prints those functions as JSON.
# Rscript plant.R FOLDER KIND. It reads the package's help pages and parses with R, so what is planted does not
# depend on how codegloss reads roxygen2.
setwd(commandArgs(TRUE)[1])
kind <- commandArgs(TRUE)[2]
set.seed(1)

flat <- function(x) paste(unlist(x), collapse = "")
tagged <- function(x, tag) Filter(function(part) identical(attr(part, "Rd_tag"), tag), x)
pages <- lapply(list.files("man", "\\.Rd$", full.names = TRUE), function(path) {
  page <- suppressWarnings(tools::parse_Rd(path))
  items <- unlist(lapply(tagged(page, "\\arguments"), tagged, "\\item"), recursive = FALSE)
  entries <- list()
  for (item in items) for (name in trimws(strsplit(flat(item[[1]]), ",")[[1]])) entries[[name]] <- flat(item[[2]])
  list(name = basename(path), aliases = vapply(tagged(page, "\\alias"), flat, ""), entries = entries, usage = flat(tagged(page, "\\usage")))
})

planted <- character()
used <- character()
for (path in list.files("R", "\\.[Rr]$", full.names = TRUE)) {
  lines <- readLines(path, encoding = "UTF-8")
  code <- parse(text = lines, keep.source = TRUE)
  for (index in rev(seq_along(code))) {
    statement <- code[[index]]
    if (!is.call(statement) || length(statement) != 3 || !is.call(statement[[3]])) next
    if (!identical(statement[[3]][[1]], quote(`function`))) next
    name <- as.character(statement[[2]])[1]
    page <- Find(function(page) name %in% page$aliases, pages)
    formals <- as.list(statement[[3]][[2]])
    described <- setdiff(intersect(names(formals), names(page$entries)), "...")
    # One drift on a page, so that each finding has one cause.
    if (length(described) == 0 || page$name %in% used) next
    span <- attr(code, "srcref")[[index]][c(1, 3)]
    above <- lines[seq_len(span[1] - 1)]
    block <- paste(rev(rev(above)[cumprod(grepl("^#'", rev(above))) == 1]), collapse = "\n")
    # An inherited entry follows the signature by itself, and one that another function shares stays true.
    is_own <- function(one) grepl(paste0("@param (\\S+,)?\\Q", one, "\\E[ ,]"), block, perl = TRUE)
    is_sole <- function(one) lengths(regmatches(page$usage, gregexpr(paste0("[(, ]\\Q", one, "\\E(?=[ ,)\n])"), page$usage, perl = TRUE))) == 1
    states_default <- function(one) {
      value <- formals[one]
      if (!is.atomic(value[[1]]) || is.null(value[[1]]) || is.na(value[[1]]) || !nzchar(value[[1]])) return(FALSE)
      pattern <- sprintf("default\\W*(\\w+\\W+){0,2}\\Q%1$s\\E(?!\\w)|\\Q%1$s\\E\\W+(\\w+ )?default", value[[1]])
      grepl(pattern, page$entries[[one]], ignore.case = TRUE, perl = TRUE)
    }
    choices <- switch(kind,
      dropped = Filter(function(one) is_own(one) && is_sole(one), described),
      default = Filter(function(one) is_own(one) && is_sole(one) && states_default(one), described),
      described
    )
    if (length(choices) == 0) next
    chosen <- choices[sample.int(length(choices), 1)]
    fn <- statement[[3]]
    if (kind == "added") formals["planted"] <- list(NULL)
    if (kind == "dropped") formals[chosen] <- NULL
    if (kind == "renamed") names(formals)[names(formals) == chosen] <- "planted"
    if (kind == "default") {
      value <- formals[[chosen]]
      formals[[chosen]] <- if (is.logical(value)) !value else if (is.numeric(value)) value + 7 else "planted"
    }
    fn[2] <- list(as.pairlist(formals))
    if (kind %in% c("dropped", "renamed")) fn[[3]] <- do.call(substitute, list(fn[[3]], setNames(list(quote(planted)), chosen)))
    statement[[3]] <- as.call(as.list(fn)[1:3])
    lines <- c(above, deparse(statement), lines[-seq_len(span[2])])
    used <- c(used, page$name)
    planted <- c(planted, sprintf('{"path": "%s", "name": "%s", "page": "%s"}', path, name, sub("\\.Rd$", "", page$name)))
  }
  writeLines(lines, path, useBytes = TRUE)
}
cat("[", paste(planted, collapse = ","), "]")
