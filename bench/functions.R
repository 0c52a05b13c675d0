# For each file in a folder, prints its functions as R's own parser sees them: file, name, the code as parsed, and
# the code without what formatters change (braces round a one-statement body, `=` for `<-`, `%>% f` for `%>% f()`).
# With --names after the folder, it prints only file and name, and the file alone once for each that parses.

is_call_to <- function(x, names) is.call(x) && sub("^.*::", "", deparse(x[[1]])[1]) %in% names

functions <- function(x) {
  if (is_call_to(x, c("if", "{"))) return(do.call(c, lapply(as.list(x)[-1], functions)))
  if (!is_call_to(x, c("<-", "=", "<<-"))) return(list())
  name <- if (is.call(x[[2]])) deparse(x[[2]]) else as.character(x[[2]])
  value <- x[[3]]
  while (is_call_to(value, c("<-", "="))) value <- value[[3]]
  if (is_call_to(value, "function")) return(setNames(list(value), name))
  if (!is_call_to(value, c("R6Class", "setRefClass", "ggproto"))) return(list())
  members <- as.list(value)[-1]
  nested <- lapply(unname(Filter(function(m) is_call_to(m, "list"), members)), function(m) as.list(m)[-1])
  methods <- Filter(function(m) is_call_to(m, "function"), c(members, do.call(c, nested)))
  setNames(methods, sprintf("%s.%s", name, names(methods)))
}

without_layout <- function(x) {
  if (!is.call(x) && !(is.pairlist(x) && length(x))) return(x)
  for (i in seq_along(x)) if (is.call(x[[i]]) || (is.pairlist(x[[i]]) && length(x[[i]]))) x[[i]] <- without_layout(x[[i]])
  if (is_call_to(x, "=")) x[[1]] <- as.name("<-")
  if (is_call_to(x, "%>%") && is.name(x[[3]])) x[[3]] <- as.call(list(x[[3]]))
  if (is_call_to(x, c("function", "if", "for", "while"))) {
    for (i in seq_along(x)[-(1:2)]) if (is_call_to(x[[i]], "{") && length(x[[i]]) == 2) x[i] <- list(x[[i]][[2]])
  }
  x
}

one_line <- function(x) gsub("\\s+", " ", paste(deparse(x, control = c("keepInteger", "keepNA", "digits17")), collapse = " "))

only_names <- "--names" %in% commandArgs(TRUE)

for (path in list.files(commandArgs(TRUE)[1], full.names = TRUE)) {
  code <- tryCatch(suppressWarnings(parse(path, keep.source = FALSE)), error = function(e) NULL)
  found <- do.call(c, lapply(code, functions))
  if (only_names) {
    if (!is.null(code)) writeLines(c(basename(path), sprintf("%s\t%s", basename(path), names(found))))
    next
  }
  for (i in seq_along(found)) {
    cat(basename(path), names(found)[i], one_line(found[[i]]), paste0(one_line(without_layout(found[[i]])), "\n"), sep = "\t")
  }
}
