# A checksum of the whole of a value, of which its description and its parts hold only the start.

# A number costs 1 of the room. A string costs more, and so does anything that has to be looked into.
ROOM <- 1e7
COSTS <- c(string = 10, node = 400)
DEEPEST_SUMMED <- 50L
# The numbers of a longer vector are rounded all at once.
MOST_FORMATTED <- 100000L

# Gives the `checksum`, and whether it `is_whole`.
checksum_of <- function(value) {
  path <- tempfile()
  stream <- file(path, "wb")
  on.exit(unlink(path))
  room <- ROOM
  write <- function(text) writeLines(c(as.character(text), "\r"), stream, useBytes = TRUE)

  write_items <- function(items) {
    if (is.character(items)) {
      write(encodeString(scrub(items), quote = "\""))
    } else if (!is.numeric(items)) {
      write(items)
    } else if (length(items) > MOST_FORMATTED) {
      writeBin(is.nan(items), stream)
      writeBin(replace(signif(items + 0, 12), is.na(items), NA_real_), stream)
    } else {
      # Summing in another order moves the last digits. Adding 0 drops the sign of a negative zero.
      write(sprintf("%.12g", items + 0))
    }
  }

  # `above` are the environments that are being gone through, one of which may hold itself.
  add <- function(value, depth, above) {
    items <- if (is.atomic(value) && !is.null(value)) as.vector(unclass(value))
    room <<- room - COSTS[["node"]] - length(items) * if (is.character(items)) COSTS[["string"]] else 1
    if (depth > DEEPEST_SUMMED) room <<- -1
    if (room < 0) {
      return()
    }
    if (!is.null(items)) {
      write_items(items)
    } else if (is_plot(value)) {
      return(add(value$data, depth + 1L, above))
    } else if (is.null(value) || is.function(value) || is.language(value) || is_opaque(value)) {
      return(write(scrub(describe(value))))
    } else if (is.environment(value) && any(vapply(above, identical, NA, value))) {
      return(write("itself"))
    } else {
      fields <- fields_of(value)
      write(c(length(fields), names(fields)))
      if (is.environment(value)) above <- c(above, list(value))
      for (index in seq_along(fields)) if (room >= 0) add(fields[[index]], depth + 1L, above)
    }
    others <- if (!isS4(value)) attributes(value)
    # Rows are numbered differently by each way of picking them. Only names that someone gave them count.
    ignored <- c("srcref", ".internal.selfref", if (!is.character(others$row.names) || is_numbered(others$row.names)) "row.names")
    for (name in sort(setdiff(names(others), ignored))) {
      write(name)
      add(others[[name]], depth + 1L, above)
    }
  }

  tryCatch(add(value, 0L, list()), finally = close(stream))
  list(checksum = unname(tools::md5sum(path)), is_whole = room >= 0)
}

is_numbered <- function(names) all(grepl("^([0-9]+|NA)(\\.[0-9]+)*$", names))
