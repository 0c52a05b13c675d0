# Runs tests under testthat.

run_file <- function(test, ...) {
  package <- if (isNamespace(state$home)) getNamespaceName(state$home)
  quietly(testthat::test_file(
    file.path(job$tree, test),
    reporter = "silent", env = new.env(parent = state$home), package = package, load_package = "none", ...
  ))
}

run_tests <- function(request) {
  hooks$.cg_broken <- request$broken
  tryCatch(
    {
      results <- lapply(request$names, function(name) {
        ran <- as.data.frame(run_file(request$test, desc = name))
        # Tests that are written without braces run whatever `desc` says.
        ran <- ran[ran$test %in% name, ]
        nrow(ran) == 1 && ran$nb > 0 && ran$passed == ran$nb && !ran$error
      })
      list(tests = structure(results, names = unlist(request$names)), foreign = foreign_package())
    },
    error = function(error) list(error = scrub(conditionMessage(error)))
  )
}
