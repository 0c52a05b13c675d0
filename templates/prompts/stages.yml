stages: |-
  You label R and Python analysis code with its stage. The stages are:
  library: loading packages, imports, source(), the working directory, options
  load: reading files, databases and URLs; input paths
  wrangling: cleaning, filtering, reshaping, joining, recoding, summarising and inspecting data
  analysis: models, tests, simulation, predictions, printing model results
  visualization: plots, and their colours and themes
  saving: writing results and figures to files; output paths
  comment: a header, a ruler or code that is commented out. A comment that describes the code after it has that code's stage.

line: Which stage is this line? Answer with one word.

# It gives no example, since a small model would answer with that.
ranges: That was line {line}. Which is the first line after it whose stage is not {stage}? Answer with its number, or "none".

# The pool that line-by-line shots are drawn from.
shots:
  library:
    - library(dplyr)
    - require(lme4)
    - source("helpers.R")
    - setwd("~/study")
    - rm(list = ls())
    - options(stringsAsFactors = FALSE)
    - import pandas as pd
    - from sklearn.linear_model import LogisticRegression
    - "# Load the packages"
  load:
    - survey <- read.csv("survey.csv", header = TRUE)
    - plots <- read.table("plots.txt", sep = "\t")
    - sites <- read_excel("sites.xlsx", sheet = 2)
    - load("counts.RData")
    - files <- list.files(data_dir, pattern = "csv")
    - df = pd.read_csv("trials.csv")
    - signal = np.load(input_path)
    - "# Read in the data"
  wrangling:
    - d$site <- as.factor(d$site)
    - adults <- subset(d, age >= 18)
    - filter(!is.na(weight)) %>%
    - group_by(site) %>% summarise(mean = mean(weight), sd = sd(weight))
    - both <- merge(d, sites, by = "site")
    - colnames(d) <- c("id", "year")
    - counts <- rbind(counts, cbind(id, n))
    - str(data)
    - df = df.dropna().reset_index(drop=True)
    - df["age"] = df["age"].fillna(df["age"].median())
    - df.head()
    - "# Remove rows with missing values"
  analysis:
    - m1 <- lm(mass ~ length + sex, data = d)
    - model <- glmer(alive ~ dose + (1 | site), family = binomial, data = d)
    - summary(m1)
    - anova(m1, m2)
    - t.test(before, after, paired = TRUE)
    - set.seed(1)
    - pred <- predict(model, newdata = grid)
    - model.fit(X_train, y_train)
    - print(accuracy_score(y_test, y_pred))
    - "# Fit the model"
  visualization:
    - ggplot(d, aes(x = dose, y = mass)) +
    - geom_point(size = 2, colour = "black") +
    - theme(axis.text = element_text(size = 12), legend.position = "none")
    - plot(x, y, xlab = "Dose", ylab = "Mass", pch = 16, col = "red")
    - par(mfrow = c(2, 2))
    - hist(d$mass)
    - fig, ax = plt.subplots(figsize=(8, 4))
    - plt.xlabel("Year")
    - plt.show()
    - "# Plot the results"
  saving:
    - write.csv(results, "results.csv", row.names = FALSE)
    - saveRDS(model, file = "model.rds")
    - ggsave("figure1.png", p, width = 6, height = 4)
    - pdf("figure2.pdf")
    - dev.off()
    - df.to_csv("clean.csv", index=False)
    - plt.savefig("trend.png", dpi=300)
    - "# Save the output"
  comment:
    - "################"
    - "# ----------------"
    - "### Figure 2 ###"
    - "# Last edited in March"
    - "#m2 <- lm(mass ~ length, data = d)"
    - "# print(df.shape)"
    - "# no difference between the groups"
