# Runs offered tests under testthat.

run_tests <- function(request) {
  hooks$.cg_broken <- request$broken
  tryCatch(
    {
      names <- new.env(parent = state$home)
      package <- if (isNamespace(state$home)) getNamespaceName(state$home)
      results <- lapply(request$names, function(name) {
        ran <- as.data.frame(quietly(testthat::test_file(
          file.path(job$tree, request$test),
          reporter = "silent", desc = name, env = names, package = package, load_package = "none"
        )))
        # Tests that are written without braces run whatever `desc` says.
        ran <- ran[ran$test %in% name, ]
        nrow(ran) == 1 && ran$nb > 0 && ran$passed == ran$nb && !ran$error
      })
      list(tests = structure(results, names = unlist(request$names)), foreign = foreign_package())
    },
    error = function(error) list(error = scrub(conditionMessage(error)))
  )
}
