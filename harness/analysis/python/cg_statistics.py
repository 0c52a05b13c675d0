"""The numbers in a model, a test or a score, as `[term, statistic, value]`. An empty term stands for the whole."""

from __future__ import annotations

import math
import sys
import zlib
from collections.abc import Callable, Iterable
from typing import Any

MOST_TERMS = 200
Description = dict[str, Any]


def attempt(work: Callable[[], Any]) -> Any:
    try:
        return work()
    except Exception:  # noqa: BLE001
        return None


def rows_in(value: object) -> int | None:
    kind = type(value)
    is_table = kind.__name__.endswith("DataFrame") and not kind.__module__.startswith(("pyspark", "dask"))
    return len(value) if is_table else None  # type: ignore[arg-type]


def size_of(value: Any) -> int | None:
    size: int | None = attempt(lambda: value.shape[0] if hasattr(value, "shape") else len(value))
    return size if isinstance(size, int) and not isinstance(value, str) else None


def flat(values: Any) -> list[float]:
    numpy = sys.modules.get("numpy")
    numbers: list[float] = numpy.asarray(values, dtype=float).ravel(order="F").tolist() if numpy else [float(values)]
    return numbers


def cells(terms: Iterable[object], **columns: Any) -> list[list[Any]]:
    names = [str(term) for term in terms]
    found: list[list[Any]] = []
    for statistic, column in columns.items():
        values = [] if column is None else attempt(lambda column=column: flat(column)) or []  # type: ignore[misc]
        labels = names if len(names) == len(values) else [str(at + 1) for at in range(len(values))]
        pairs = list(zip(labels, values))[:MOST_TERMS]
        if len(values) > MOST_TERMS:
            pairs.append(("other terms", sum(values[MOST_TERMS:])))
        found += [[term, statistic.replace("_", " "), value if math.isfinite(value) else None] for term, value in pairs]
    return found


def support_of(terms: list[str], design: Any) -> dict[str, int] | None:
    """How many rows each term rests on, so that a rare level is not given away."""
    rows = attempt(lambda: flat((design != 0).sum(axis=0)))
    if not rows or len(rows) > len(terms):
        return None
    support = {term: int(count) for term, count in zip(terms, rows)}
    factors = {term.split("[")[0] for term in support if "[T." in term and ":" not in term}
    for factor in factors if "Intercept" in support else ():
        others = sum(count for term, count in support.items() if term.startswith(f"{factor}[") and ":" not in term)
        support["Intercept"] = min(support["Intercept"], design.shape[0] - others)
    return dict(list(support.items())[:MOST_TERMS])


def fitted_statsmodels(fit: Any) -> Description:
    names = attempt(lambda: fit.params.index) if hasattr(fit.params, "iloc") else attempt(lambda: fit.model.exog_names)
    terms = [str(name) for name in ([] if names is None else names)]
    bounds = attempt(lambda: flat(fit.conf_int())) or []
    half = len(bounds) // 2
    kind = type(fit.model).__name__
    is_least_squares = kind in ("OLS", "WLS", "GLS")
    values = cells(
        terms,
        estimate=fit.params,
        error=attempt(lambda: fit.bse),
        lower=bounds[:half],
        upper=bounds[half:],
        p=attempt(lambda: fit.pvalues),
    )
    return {
        "kind": "model",
        "type": kind,
        "n": attempt(lambda: int(fit.nobs)) or size_of(fit.model.endog),
        "isIterative": not is_least_squares,
        "support": support_of(terms, fit.model.exog),
        "values": values + cells([""], R_squared=fit.rsquared if is_least_squares else None),
    }


def checksum_of(fit: Any, given: Any) -> float:
    """Of what a model with no coefficients predicts for its first rows."""
    predicted = fit.labels_ if hasattr(fit, "labels_") else getattr(fit, "predict_proba", fit.predict)(given[:100])
    numbers = attempt(lambda: flat(predicted)) or [zlib.crc32(str(label).encode()) for label in predicted]
    return float(sum(at * number for at, number in enumerate(numbers, 1)))


def fitted_estimator(fit: Any, given: Any) -> Description:
    best = getattr(fit, "best_estimator_", fit)
    last = best.steps[-1][1] if hasattr(best, "steps") else best
    terms = [str(name) for name in getattr(last, "feature_names_in_", [])]
    values = cells(terms, estimate=attempt(lambda: last.coef_)) + cells(
        ["Intercept"], estimate=attempt(lambda: last.intercept_)
    )
    if not values:
        values = cells(["#predictions"], sum=attempt(lambda: checksum_of(fit, given)))
    whole = cells([""], best_score=getattr(fit, "best_score_", None), inertia=getattr(last, "inertia_", None))
    return {
        "kind": "model",
        "type": type(last).__name__,
        "n": size_of(given),
        "isIterative": True,
        "support": support_of(terms, given) if terms and hasattr(last, "coef_") else None,
        "values": values + whole,
    }


def fitted_lifelines(fit: Any) -> Description:
    table = fit.summary
    bounds = {"lower": table.get("coef lower 95%"), "upper": table.get("coef upper 95%")}
    values = cells(table.index, estimate=table["coef"], error=table["se(coef)"], p=table["p"], **bounds)
    return {
        "kind": "model",
        "type": type(fit).__name__,
        "n": size_of(fit.durations),
        "isIterative": True,
        "values": values,
    }


def tested(test: Any, given: Any) -> Description:
    if hasattr(test, "slope"):
        values = cells(["slope"], estimate=test.slope, error=test.stderr, p=test.pvalue)
        values += cells(["Intercept"], estimate=test.intercept)
        return {"kind": "model", "type": "linregress", "n": size_of(given), "values": values}
    is_t = type(test).__name__ == "TtestResult"
    return {
        "kind": "test",
        "type": type(test).__name__.removesuffix("Result"),
        "degrees": attempt(lambda: float(test.df)) if is_t else None,
        "values": cells([""], statistic=getattr(test, "statistic", None), p=test.pvalue),
    }


def describe(value: Any, given: Any, was_fitted: bool) -> Description | None:
    """None for anything that is no model or test. An estimator counts only where it has just been fitted."""
    library = type(value).__module__.split(".")[0]
    if library == "statsmodels" and hasattr(value, "params") and hasattr(value, "model"):
        return fitted_statsmodels(value)
    if library == "statsmodels" and hasattr(value, "meandiffs"):
        return {"kind": "test", "type": "Tukey", "values": cells([], estimate=value.meandiffs, p=value.pvalues)}
    if library in ("scipy", "statsmodels") and hasattr(value, "pvalue"):
        return tested(value, given)
    if library == "lifelines" and hasattr(value, "params_"):
        return fitted_lifelines(value)
    if rows_in(value) is not None:
        is_anova = "PR(>F)" in value.columns
        values = cells(value.index, statistic=value.get("F"), p=value["PR(>F)"]) if is_anova else None
        return values and {"kind": "test", "type": "ANOVA", "values": values} or None
    if library == "sklearn" and hasattr(value, "explained_variance_ratio_") and not hasattr(value, "predict"):
        shares = cells([], value=value.explained_variance_ratio_)
        return {
            "kind": "model",
            "type": type(value).__name__,
            "n": getattr(value, "n_samples_", None),
            "values": shares,
        }
    if was_fitted and (hasattr(value, "predict") or hasattr(value, "labels_")) and hasattr(value, "get_params"):
        return fitted_estimator(value, given)
    return None


def scored(value: Any, given: Any) -> Description | None:
    if isinstance(value, dict):
        scores = {name: flat(folds) for name, folds in value.items() if name.startswith(("test_", "train_"))}
        values = cells(scores, value=[sum(folds) / len(folds) for folds in scores.values()])
    else:
        folds = flat(value)
        values = cells(["" if len(folds) == 1 else "mean"], value=sum(folds) / len(folds))
    return {"kind": "metric", "type": "score", "n": size_of(given), "values": values} if values else None
