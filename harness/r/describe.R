# Puts a value into a line for a reader, into parts for comparing it with another, and into a test's expectations.

HEAD <- 8L
MOST_PARTS <- 300L
DEEPEST <- 5L

kind_of <- function(value) {
  classes <- c(data.frame = "table", factor = "factor", Date = "date", POSIXt = "time", difftime = "duration")
  types <- c(logical = "flag", integer = "number", double = "number", character = "string", "NULL" = "none")
  known <- inherits(value, names(classes), which = TRUE) > 0
  if (any(known)) {
    classes[known][[1]]
  } else if (is.function(value)) {
    "function"
  } else if (is.object(value) || !typeof(value) %in% c(names(types), "list")) {
    "object"
  } else if (is.list(value)) {
    "mapping"
  } else if (length(value) > 1) {
    if (is.character(value)) "strings" else "array"
  } else {
    types[[typeof(value)]]
  }
}

count <- function(n, noun) paste0(n, " ", noun, if (n != 1) "s")

first <- function(items, n) items[seq_len(min(length(items), n))]

is_flat <- function(value) (is.atomic(value) && !is.null(value)) || inherits(value, "POSIXlt")

is_plot <- function(value) inherits(value, "ggplot") && is.data.frame(value$data)

is_opaque <- function(value) inherits(value, c("gg", "ggplot", "S7_object")) || typeof(value) == "externalptr"

items_of <- function(value, n) {
  value <- first(value, n)
  if (!length(value)) {
    return(character())
  }
  text <- if (is.character(value)) {
    encodeString(unclass(value), quote = "\"")
  } else if (inherits(value, "POSIXt")) {
    format(value, usetz = TRUE)
  } else if (is.object(value)) {
    if (is.factor(value)) as.character(value) else trimws(format(value))
  } else if (is.double(value)) {
    # Summing in another order moves the last digits. Adding 0 drops the sign of a negative zero.
    sprintf("%.12g", value + 0)
  } else {
    as.character(value)
  }
  text[is.na(text)] <- "NA"
  if (is.null(names(value))) text else ifelse(nzchar(names(value)), paste0(names(value), "=", text), text)
}

listed <- function(items, length, separator = " ") {
  paste0(paste(items, collapse = separator), if (length > length(items)) paste0(separator, "\u2026 (", length, " in all)"))
}

# What an object shows of itself: a list's elements, or the public fields of an R6 or S4 object.
fields_of <- function(value) {
  if (is.environment(value)) {
    names <- if (is.object(value)) sort(ls(value)) else character()
    passive <- Filter(function(name) !bindingIsActive(name, as.environment(value)), names)
    Filter(Negate(is.function), mget(passive, as.environment(value)))
  } else if (isS4(value)) {
    attributes(value)[names(attributes(value)) != "class"]
  } else {
    as.list(unclass(value))
  }
}

describe <- function(value, depth = 0L) {
  if (is.null(value)) {
    "NULL"
  } else if (is.function(value)) {
    "a function"
  } else if (is.data.frame(value)) {
    missing <- sum(vapply(value, function(column) sum(is.na(column)), 0))
    names <- paste(c(first(names(value), HEAD), if (length(value) > HEAD) "\u2026"), collapse = ", ")
    paste0(
      count(nrow(value), "row"), " \u00d7 ", length(value),
      if (length(value)) paste0(" (", names, ")"), if (missing) paste0(", ", missing, " NA")
    )
  } else if (is_flat(value)) {
    items <- if (length(value)) listed(items_of(value, HEAD), length(value)) else paste0(class(value)[1], "(0)")
    levels <- if (is.factor(value)) paste0("; levels: ", listed(first(levels(value), HEAD), nlevels(value)))
    paste0(if (length(dim(value)) > 1) paste0(paste(dim(value), collapse = " \u00d7 "), ": "), items, levels)
  } else if (is_plot(value)) {
    paste("a plot of", describe(value$data))
  } else if (is.language(value)) {
    paste(trimws(deparse(value, 500L)), collapse = " ")
  } else if (depth > 1 || is_opaque(value) || (is.environment(value) && !length(fields_of(value)))) {
    paste0("<", class(value)[1], ">")
  } else {
    fields <- fields_of(value)
    items <- vapply(first(fields, HEAD), describe, "", depth + 1L)
    if (!is.null(names(items))) items <- ifelse(nzchar(names(items)), paste(names(items), "=", items), items)
    paste0(class(value)[1], "(", listed(items, length(fields), ", "), ")")
  }
}

parts_of <- function(value) {
  parts <- list()
  add <- function(label, text) {
    if (length(parts) < MOST_PARTS) parts[[length(parts) + 1L]] <<- c(trimws(label), text)
  }
  walk <- function(value, label, depth, share) {
    if (depth > DEEPEST || length(parts) >= MOST_PARTS) {
      return()
    }
    if (is_flat(value)) {
      items <- items_of(value, share)
      for (start in seq_len(ceiling(length(items) / HEAD)) * HEAD - HEAD) {
        run <- first(items[(start + 1):length(items)], HEAD)
        add(if (start) paste(label, "from", start + 1) else label, paste(run, collapse = " "))
      }
      if (length(value) > share) {
        add(paste(label, "distinct and last"), paste(length(unique(value)), items_of(value[length(value)], 1)))
      }
    } else if (is_plot(value)) {
      return(walk(value$data, paste(label, "data"), depth, share))
    } else if (is.null(value) || is.function(value) || is.language(value) || is_opaque(value)) {
      return(add(label, describe(value)))
    } else {
      fields <- fields_of(value)
      names <- if (is.null(names(fields))) character(length(fields)) else names(fields)
      if (any(nzchar(names))) add(paste(label, "names"), paste(names, collapse = ", "))
      for (index in seq_len(min(length(fields), MOST_PARTS))) {
        name <- if (nzchar(names[index])) paste0("$", names[index]) else paste0("[[", index, "]]")
        walk(fields[[index]], paste0(label, name), depth + 1L, max(HEAD, share %/% length(fields)))
      }
    }
    add(paste(label, "class"), paste(class(value), collapse = ", "))
    others <- setdiff(names(attributes(value)), c("names", "class", "row.names", "srcref", ".internal.selfref"))
    if (!isS4(value)) for (name in sort(others)) walk(attr(value, name), paste(label, name), depth + 2L, 25L * HEAD)
  }
  walk(value, "", 0L, 100L * HEAD)
  lapply(parts, scrub)
}

# What a test can expect of a value called `result`.
checks_of <- function(value) {
  check <- function(actual, value) {
    if (length(value) > 400) {
      return(NULL)
    }
    code <- paste(trimws(deparse(value, 500L)), collapse = " ")
    same <- !grepl("function|<env|<pointer", code) &&
      isTRUE(try(all.equal(eval(str2lang(code), globalenv()), value), silent = TRUE))
    if (same && nchar(code) <= 400) list(list(actual = actual, expected = code, near = FALSE))
  }
  if (is.data.frame(value)) {
    columns <- lapply(first(names(value), HEAD), function(name) {
      check(deparse(call("$", quote(result), as.name(name)), backtick = TRUE), value[[name]])
    })
    c(check("dim(result)", dim(value)), check("names(result)", names(value)), unlist(columns, recursive = FALSE))
  } else if (is.factor(value)) {
    c(check("as.character(result)", as.character(value)), check("levels(result)", levels(value)))
  } else {
    check("result", value)
  }
}
