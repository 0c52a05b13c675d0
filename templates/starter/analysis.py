import json
import os

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf


def read_trial(path):
    """Reads the trial records from a CSV file and parses their visit dates."""
    return pd.read_csv(path, parse_dates=["visit"])


def keep_complete(df, columns):
    """Keeps the rows that have a value in every given column."""
    return df.dropna(subset=columns).reset_index(drop=True)


def standardise(values):
    """Centres an array and scales it to unit variance, ignoring missing values."""
    return (values - np.nanmean(values)) / np.nanstd(values)


def check_proportion(p):
    """Raises an error unless the value is a number between 0 and 1."""
    if not isinstance(p, (int, float)) or not 0 <= p <= 1:
        raise ValueError("not a proportion")


def most_common(words, n=10):
    """Counts the words and returns the most frequent ones first."""
    counts = {}
    for word in words:
        counts[word] = counts.get(word, 0) + 1
    return sorted(counts, key=counts.get, reverse=True)[:n]


def save_settings(settings, folder):
    """Writes the settings as JSON, making the folder if it is missing."""
    os.makedirs(folder, exist_ok=True)
    with open(os.path.join(folder, "settings.json"), "w") as file:
        json.dump(settings, file)


# Adds each site's region to the samples, keeping samples from unknown sites.
samples = samples.merge(sites, on="site_id", how="left")

# Counts the samples and averages their weight for each region.
by_region = samples.groupby("region")["weight"].agg(["size", "mean"])

# Fits a linear model of weight on dose, adjusting for age, and prints it.
fit = smf.ols("weight ~ dose + age", data=samples).fit()
print(fit.summary())

# Plots weight against dose and saves the figure as a PNG file.
plt.scatter(samples["dose"], samples["weight"])
plt.savefig("weight.png", dpi=300)
