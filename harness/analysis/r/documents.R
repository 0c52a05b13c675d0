# Runs the code of an R Markdown, Quarto or Jupyter document, and makes no page of it.

# Gives NULL for a document whose code was not handed to us.
document_at <- function(path) {
  tree <- normalizePath(Sys.getenv("CODEGLOSS_TREE"))
  inside <- substring(normalizePath(path, mustWork = FALSE), nchar(tree) + 2)
  plan <- file.path(Sys.getenv("CODEGLOSS_DOCUMENTS"), paste0(inside, ".r"))
  if (file.exists(plan)) eval(str2lang(readLines(plan, encoding = "UTF-8", warn = FALSE)), baseenv())
}

run_piece <- function(piece, envir) {
  if (!is.null(piece$condition) && isFALSE(attempt(eval(str2lang(piece$condition), envir)))) {
    return()
  }
  for (statement in parse(text = piece$code, keep.source = FALSE)) {
    shown <- withVisible(eval(statement, envir))
    if (shown$visible) if (isS4(shown$value)) methods::show(shown$value) else print(shown$value)
  }
}

run_document <- function(path, params = NULL, envir = globalenv(), moves = TRUE) {
  document <- document_at(path)
  if (is.null(document)) stop("the code of ", basename(path), " cannot be read", call. = FALSE)
  home <- dirname(normalizePath(path))
  before <- getwd()
  on.exit(setwd(before))
  if (moves) setwd(home)
  if (length(document$params) || length(params)) {
    defaults <- lapply(document$params, function(one) {
      if (is.list(one) && !is.null(one$expression)) eval(str2lang(one$expression), envir) else unlist(one$value)
    })
    assign("params", utils::modifyList(defaults, as.list(params)), envir)
  }
  for (piece in document$pieces) {
    root <- if (isNamespaceLoaded("knitr")) knitr::opts_knit$get("root.dir")
    if (!is.null(root) && !identical(root, state$root)) setwd(state$root <- root)
    if (!is.null(piece$child)) {
      run_document(file.path(home, piece$child), envir = envir, moves = FALSE)
    } else if (isTRUE(piece$isTolerant)) {
      try(run_piece(piece, envir))
    } else {
      run_piece(piece, envir)
    }
  }
  state$root <- NULL
  invisible(normalizePath(file.path(home, basename(path))))
}
assign(".cg_document", run_document, baseenv())
