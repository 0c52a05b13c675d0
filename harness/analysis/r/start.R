# R sources this file as it starts, through R_TESTS, which even --vanilla heeds. Base is not yet locked, so the probes
# go there: `rm(list = ls())` and `detach()` leave them alone, and every environment sees them.

local(envir = new.env(parent = baseenv()), {
  home <- file.path(Sys.getenv("CODEGLOSS_HARNESS"), "analysis", "r")
  folder <- Sys.getenv("CODEGLOSS_STEP")
  sys.source(file.path(home, "..", "..", "r", "json.R"), environment(), keep.source = FALSE)
  for (part in c("statistics", "probes", "documents", "setting")) {
    sys.source(file.path(home, paste0(part, ".R")), environment(), keep.source = FALSE)
  }
})
