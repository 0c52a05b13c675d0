# The project's library may hold no JSON package.

json_string <- function(text) {
  text <- iconv(enc2utf8(text), "UTF-8", "UTF-8", sub = "byte")
  text <- gsub("\n", "\\n", gsub("([\\\\\"])", "\\\\\\1", text), fixed = TRUE)
  paste0("\"", gsub("[\001-\037]", " ", text), "\"", recycle0 = TRUE)
}

# A list with names is an object. One without, or a longer vector, is an array.
to_json <- function(value) {
  if (is.null(value)) {
    return("null")
  }
  items <- if (is.list(value)) {
    vapply(value, to_json, "")
  } else if (is.character(value)) {
    json_string(value)
  } else {
    tolower(value)
  }
  if (!is.list(value) && length(value) == 1) {
    items
  } else if (is.list(value) && length(value) && !is.null(names(value))) {
    paste0("{", paste0(json_string(names(value)), ":", items, collapse = ","), "}")
  } else {
    paste0("[", paste(items, collapse = ","), "]")
  }
}
