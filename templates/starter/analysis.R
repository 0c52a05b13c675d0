#' Reads the trial records from a CSV file and parses their visit dates.
read_trial <- function(path) {
  records <- read.csv(path, na.strings = c("", "NA"))
  records$visit <- as.Date(records$visit)
  records
}

#' Keeps the rows that have a value in every given column.
keep_complete <- function(df, columns) {
  df[complete.cases(df[, columns, drop = FALSE]), ]
}

#' Centres a numeric vector and scales it to unit variance, ignoring missing values.
standardise <- function(x) {
  (x - mean(x, na.rm = TRUE)) / sd(x, na.rm = TRUE)
}

#' Stops unless the value is a single number between 0 and 1.
check_proportion <- function(p) {
  if (!is.numeric(p) || length(p) != 1 || p < 0 || p > 1) stop("not a proportion")
  invisible(p)
}

#' Formats a proportion as a percentage with the given number of decimals.
as_percent <- function(p, digits = 1) {
  paste0(round(100 * p, digits), "%")
}

# Adds each site's region to the samples, keeping samples from unknown sites.
samples <- dplyr::left_join(samples, sites, by = "site_id")

# Counts the samples and averages their weight for each region.
by_region <- samples |>
  dplyr::group_by(region) |>
  dplyr::summarise(n = dplyr::n(), weight = mean(weight))

# Fits a linear model of weight on dose, adjusting for age, and prints it.
fit <- lm(weight ~ dose + age, data = samples)
summary(fit)

# Tests whether the two arms differ in mean weight.
arms <- t.test(weight ~ arm, data = samples)

# Plots weight against dose and saves the figure as a PNG file.
figure <- ggplot(samples, aes(dose, weight)) + geom_point()
ggsave("weight.png", figure, width = 6, height = 4)
