# Small edits and refactorings, made with R's own parser and argument matching. Each gives splices, or fails.

program_of <- function(code, limit) {
  nodes <- utils::getParseData(parse(text = code, keep.source = TRUE))
  starts <- c(0, cumsum(nchar(strsplit(code, "\n")[[1]]) + 1))
  nodes$from <- starts[nodes$line1] + nodes$col1
  nodes$to <- starts[nodes$line2] + nodes$col2
  nodes <- nodes[nodes$token != "COMMENT", ]
  nodes <- nodes[order(nodes$from, -nodes$to), ]
  nodes$code <- substring(code, nodes$from, nodes$to)
  list(code = code, all = nodes, open = nodes[nodes$to <= limit, ])
}

pick <- function(from) if (is.data.frame(from)) from[sample.int(nrow(from), 1), ] else from[[sample.int(length(from), 1)]]
parts_of <- function(p, node) p$all[p$all$parent == node$id, ]
parent_of <- function(p, node) p$all[p$all$id == node$parent, ]
tokens <- function(p, ...) p$open[p$open$token %in% c(...), ]
inside <- function(p, node) p$all[p$all$from >= node$from & p$all$to <= node$to, ]
swap <- function(node, text) list(list(from = node$from, to = node$to, text = text))
swap_all <- function(nodes, text) lapply(seq_len(nrow(nodes)), function(at) swap(nodes[at, ], text)[[1]])
insert <- function(at, text) list(list(from = at, to = at - 1, text = text))
named <- function(nodes, name) nodes[nodes$token %in% c("SYMBOL", "SYMBOL_FUNCTION_CALL") & nodes$code == name, ]

statements_of <- function(p) {
  blocks <- c(0, p$all$parent[p$all$token == "'{'"])
  p$open[!p$open$terminal & p$open$parent %in% blocks, ]
}

statement_around <- function(p, node) {
  all <- statements_of(p)
  utils::tail(all[all$from <= node$from & all$to >= node$to, ], 1)
}

pick_call <- function(p, names = NULL) {
  all <- tokens(p, "SYMBOL_FUNCTION_CALL")
  name <- pick(if (is.null(names)) all else all[all$code %in% names, ])
  callee <- parent_of(p, name)
  call <- parent_of(p, callee)
  parts <- parts_of(p, call)
  parts <- parts[seq_len(nrow(parts) - 3) + 2, ]
  groups <- split(parts[parts$token != "','", ], cumsum(parts$token == "','")[parts$token != "','"])
  arguments <- lapply(unname(groups), function(own) {
    keyword <- if (nrow(own) > 1) own$code[[1]] else ""
    list(keyword = keyword, from = min(own$from), to = max(own$to), value = own[nrow(own), ])
  })
  before <- utils::tail(p$all[p$all$terminal & p$all$to < call$from, ], 1)
  is_piped <- isTRUE(before$token %in% c("SPECIAL", "PIPE"))
  list(node = call, name = name, callee = callee, arguments = arguments, is_piped = is_piped)
}

pick_assignment <- function(p) {
  statement <- pick(statements_of(p))
  parts <- parts_of(p, statement)
  stopifnot(nrow(parts) == 3, parts$code[[2]] %in% c("<-", "="), parts$code[[1]] == make.names(parts$code[[1]]))
  list(node = statement, target = parts[1, ], value = parts[3, ])
}

# The variables, without the names after `$` and `@`.
variables_of <- function(p, name) {
  all <- named(p$all, name)
  all[!substring(p$code, all$from - 1, all$from - 1) %in% c("$", "@", ":"), ]
}

replace_token <- function(p, table) {
  node <- pick(p$open[p$open$terminal & p$open$code %in% names(table), ])
  swap(node, table[[node$code]])
}

function_of <- function(call) {
  if (call$callee$code == call$name$code) get(call$name$code, globalenv(), mode = "function") else eval(str2lang(call$callee$code))
}

EDITS <- list(
  number = function(p) {
    node <- pick(tokens(p, "NUM_CONST"))
    value <- as.numeric(sub("L$", "", node$code))
    stopifnot(is.finite(value))
    swap(node, format(if (value == round(value)) value + 1 else value / 2, scientific = FALSE))
  },
  string = function(p) insert(pick(tokens(p, "STR_CONST"))$to, "2"),
  operator = function(p) {
    replace_token(p, c(">" = "<", "<" = ">=", ">=" = ">", "<=" = "<", "==" = "!=", "&" = "|", "+" = "-", "*" = "/"))
  },
  flag = function(p) replace_token(p, c("TRUE" = "FALSE", "FALSE" = "TRUE", "T" = "F", "F" = "T")),
  "other function" = function(p) {
    others <- c(mean = "median", sum = "mean", sd = "var", log = "sqrt", min = "max", head = "tail", rnorm = "runif",
      left_join = "inner_join", paste = "paste0", cbind = "rbind", nrow = "ncol", mutate = "transmute")
    name <- pick_call(p, names(others))$name
    swap(name, others[[name$code]])
  },
  "other variable" = function(p) {
    own <- pick_assignment(p)
    later <- variables_of(p, pick_assignment(p)$target$code)
    node <- pick(later[later$from > own$node$to & later$id %in% p$open$id & later$token == "SYMBOL", ])
    swap(node, own$target$code)
  },
  "delete statement" = function(p) swap(pick(statements_of(p)), ""),
  "delete assignment" = function(p) swap(pick_assignment(p)$node, ""),
  "delete import" = function(p) swap(statement_around(p, pick_call(p, c("library", "require"))$node), ""),
  "swap statements" = function(p) {
    all <- statements_of(p)
    first <- pick(all)
    second <- all[all$parent == first$parent & all$from > first$to, ][1, ]
    stopifnot(!is.na(second$id))
    c(swap(first, second$code), swap(second, first$code))
  },
  "rename definition" = function(p) insert(pick_assignment(p)$target$to + 1, "_new"),
  "rename column" = function(p) {
    makers <- c("mutate", "summarise", "summarize", "transmute", "rename", "data.frame", "tibble", "transform")
    argument <- pick(pick_call(p, makers)$arguments)
    stopifnot(argument$keyword == make.names(argument$keyword))
    insert(argument$from, "new_")
  },
  "rename assigned column" = function(p) {
    parts <- parts_of(p, pick(statements_of(p)))
    stopifnot(parts$code[[2]] %in% c("<-", "="), grepl("^[[:alnum:]._]+\\$[[:alnum:]._]+$", parts$code[[1]]))
    insert(parts$to[[1]] + 1, "_new")
  },
  "drop argument" = function(p) {
    arguments <- pick_call(p)$arguments
    at <- pick(seq_along(arguments)[-1])
    swap(list(from = arguments[[at - 1]]$to + 1, to = arguments[[at]]$to), "")
  },
  "drop step" = function(p) {
    pipes <- tokens(p, "SPECIAL", "PIPE")
    parts <- parts_of(p, parent_of(p, pick(pipes[pipes$code %in% c("%>%", "|>"), ])))
    swap(list(from = parts$to[[1]] + 1, to = parts$to[[3]]), "")
  },
  "rename parameter" = function(p) {
    formal <- pick(tokens(p, "SYMBOL_FORMALS"))
    stopifnot(formal$code != "...")
    text <- paste0("new_", formal$code)
    c(swap(formal, text), swap_all(named(inside(p, parent_of(p, formal)), formal$code), text))
  },
  "drop parameter" = function(p) {
    formal <- pick(tokens(p, "SYMBOL_FORMALS"))
    parts <- parts_of(p, parent_of(p, formal))
    at <- which(parts$id == formal$id)
    stopifnot(parts$token[[at - 1]] == "','")
    swap(list(from = parts$from[[at - 1]], to = parts$to[[at + if (parts$token[[at + 1]] == "EQ_FORMALS") 2 else 0]]), "")
  }
)

REFACTORINGS <- list(
  "rename variable" = function(p) {
    own <- pick_assignment(p)
    stopifnot(!startsWith(own$value$code, "function"), !own$target$code %in% p$all$code[p$all$token == "SYMBOL_FORMALS"])
    all <- variables_of(p, own$target$code)
    functions <- p$all[p$all$id %in% p$all$parent[p$all$token == "FUNCTION"], ]
    holder <- utils::head(functions[functions$from < own$node$from & functions$to > own$node$to, ], 1)
    if (nrow(holder) > 0) all <- all[all$id %in% inside(p, holder)$id, ]
    swap_all(all[all$token == "SYMBOL", ], paste0(own$target$code, "_renamed"))
  },
  "flip comparison" = function(p) {
    flipped <- c(">" = "<", "<" = ">", ">=" = "<=", "<=" = ">=", "==" = "==", "!=" = "!=")
    node <- parent_of(p, pick(tokens(p, "GT", "LT", "GE", "LE", "EQ", "NE")))
    parts <- parts_of(p, node)$code
    swap(node, paste(parts[[3]], flipped[[parts[[2]]]], parts[[1]]))
  },
  "T and F" = function(p) replace_token(p, c("TRUE" = "T", "FALSE" = "F", "T" = "TRUE", "F" = "FALSE")),
  prefix = function(p) {
    call <- pick_call(p)
    if (call$callee$code != call$name$code) {
      stopifnot(identical(function_of(call), get(call$name$code, globalenv())))
      return(swap(call$callee, call$name$code))
    }
    home <- sub("^package:", "", grep("^package:", utils::find(call$name$code, mode = "function")[1], value = TRUE))
    stopifnot(length(home) == 1, !call$name$code %in% c("return", "library", "c"))
    insert(call$name$from, paste0(home, "::"))
  },
  "name argument" = function(p) {
    call <- pick_call(p)
    stopifnot(!call$is_piped)
    argument <- pick(call$arguments)
    stopifnot(argument$keyword == "")
    matched <- as.list(match.call(function_of(call), str2lang(call$node$code)))[-1]
    name <- names(Filter(function(value) identical(value, str2lang(argument$value$code)), matched))
    stopifnot(length(name) == 1, name == make.names(name))
    insert(argument$from, paste(name, "= "))
  },
  "spell default" = function(p) {
    call <- pick_call(p)
    stopifnot(!call$is_piped, length(call$arguments) > 0)
    given <- names(match.call(function_of(call), str2lang(call$node$code)))
    defaults <- Filter(function(value) is.atomic(value) && length(value) == 1, as.list(formals(function_of(call))))
    name <- pick(setdiff(names(defaults), given))
    insert(call$node$to, sprintf(", %s = %s", name, deparse(defaults[[name]])))
  },
  "other pipe" = function(p) {
    pipes <- tokens(p, "SPECIAL", "PIPE")
    pipe <- pick(pipes[pipes$code %in% c("%>%", "|>"), ])
    all <- inside(p, statement_around(p, pipe))
    stopifnot(exists("%>%", globalenv()), !any(all$code %in% c(".", "_")))
    swap_all(all[all$terminal & all$code == pipe$code, ], if (pipe$code == "|>") "%>%" else "|>")
  },
  "pipe a call" = function(p) {
    call <- pick_call(p)
    first <- call$arguments[[1]]
    stopifnot(!call$is_piped, first$keyword == "", first$value$code == make.names(first$value$code))
    stopifnot(!call$name$code %in% c("return", "library", "require"), endsWith(statement_around(p, call$node)$code, call$node$code))
    rest <- if (length(call$arguments) > 1) call$arguments[[2]]$from else call$node$to
    swap(list(from = call$node$from, to = rest - 1), sprintf("%s |> %s(", first$value$code, call$callee$code))
  },
  "hoist temporary" = function(p) {
    call <- pick_call(p)
    value <- pick(call$arguments)$value
    statement <- statement_around(p, value)
    stopifnot(nrow(parts_of(p, value)) > 1, endsWith(statement$code, call$node$code), !grepl("^(if|for|while)\\b", statement$code))
    stopifnot(!"FUNCTION" %in% inside(p, statement)$token)
    c(insert(statement$from, sprintf("hoisted <- %s\n", value$code)), swap(value, "hoisted"))
  },
  "inline temporary" = function(p) {
    own <- pick_assignment(p)
    use <- variables_of(p, own$target$code)[-1, ]
    all <- statements_of(p)
    following <- all[all$parent == own$node$parent & all$from > own$node$to, ][1, ]
    stopifnot(nrow(use) == 1, use$token == "SYMBOL", use$from > following$from, use$to <= following$to)
    is_bare <- parts_of(p, own$value)$token[2] %in% c(NA, "'('", "'['", "'$'")
    c(swap(own$node, ""), swap(use, if (is_bare) own$value$code else sprintf("(%s)", own$value$code)))
  }
)

spliced <- function(code, splices) {
  for (one in splices[order(-vapply(splices, function(one) one$from, 1))]) {
    code <- paste0(substr(code, 1, one$from - 1), one$text, substring(code, one$to + 1))
  }
  code
}

do_edits <- function(job) {
  prepare(job)
  for (statement in parse(text = job$code)) {
    if (grepl("^((suppress\\w+\\()?(library|require)\\(|[[:alnum:]._]+ (<-|=) function)", deparse(statement)[[1]])) run_statement(statement)
  }
  set.seed(job$seed)
  p <- program_of(job$code, job$limit)
  edits <- list()
  for (attempt in seq_len(20 * job$count)) {
    is_refactoring <- length(edits) %% 3 == 2
    makers <- if (is_refactoring) REFACTORINGS else EDITS
    kind <- pick(names(makers))
    for (site in 1:8) {
      code <- tryCatch(
        {
          code <- spliced(p$code, makers[[kind]](p))
          if (!identical(parse(text = code, keep.source = FALSE), parse(text = p$code, keep.source = FALSE)) || kind == "pipe a call") code
        },
        error = function(error) NULL
      )
      if (length(code) == 1) break
    }
    if (length(code) == 1) edits <- unique(c(edits, list(list(kind = kind, isRefactoring = is_refactoring, code = code))))
    if (length(edits) == job$count) break
  }
  list(edits = edits)
}

# The code with a statement that leaves a file behind, in the `if` condition or before the innermost statement on each line.
do_probe <- function(job) {
  p <- program_of(job$code, Inf)
  mark <- 'file.create("reached"); '
  conditions <- do.call(rbind, lapply(p$all$parent[p$all$token == "IF"], function(id) p$all[p$all$parent == id, ][3, ]))
  on_line <- function(nodes, line) utils::tail(nodes[nodes$line1 <= line & nodes$line2 >= line, ], 1)
  splices <- lapply(job$lines, function(line) {
    condition <- if (!is.null(conditions)) on_line(conditions, line)
    if (NROW(condition) > 0) swap(condition, sprintf("{%s%s}", mark, condition$code)) else insert(on_line(statements_of(p), line)$from, mark)
  })
  list(code = spliced(p$code, unique(unlist(splices, recursive = FALSE))))
}
