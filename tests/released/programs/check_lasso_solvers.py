"""Runs `check_solver` on three libraries' lassos, at their default and at tight settings.

It needs scikit-learn, statsmodels and skglm: pip install ".[dev]"
"""

import warnings
from functools import partial

import skglm
import statsmodels.api as sm
from sklearn import datasets, linear_model

from impl.penalties import L1, Ridge
from theorems import check_solver


# All three minimise RSS/(2n) + alpha * L1, so alpha is half of our λ.
def scikit_learn(X, y, lam, **options):
    return linear_model.Lasso(lam / 2, fit_intercept=False, **options).fit(X, y).coef_


def skglm_lasso(X, y, lam, **options):
    return skglm.Lasso(lam / 2, fit_intercept=False, **options).fit(X, y).coef_


def statsmodels(X, y, lam, **options):
    return sm.OLS(y, X).fit_regularized(alpha=lam / 2, **options).params


def ridge_with_alpha_as_lambda(X, y, lam):
    return linear_model.Ridge(lam, fit_intercept=False).fit(X, y).coef_


def liblinear(X, y, lam, **options):
    weight = 1 / (2 * lam * len(y))
    model = linear_model.LogisticRegression(
        C=weight, solver="liblinear", fit_intercept=False, **options
    )
    return model.fit(X, y).coef_


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    X, y = datasets.load_diabetes(return_X_y=True)
    tight = {
        scikit_learn: {"tol": 1e-12, "max_iter": 10**6},
        skglm_lasso: {"tol": 1e-12},
        statsmodels: {"maxiter": 1000, "cnvrg_tol": 1e-14},
    }
    for solver, options in tight.items():
        for settings, fit in (("default", solver), ("tight", partial(solver, **options))):
            for name, data in (("generated problems", None), ("diabetes", (X, y - y.mean()))):
                print(
                    f"{solver.__name__}, {settings}, {name}: {check_solver(fit, L1(), data=data)}\n"
                )
    print(f"Ridge(alpha=λ): {check_solver(ridge_with_alpha_as_lambda, Ridge())}\n")
    cancer = datasets.load_breast_cancer(return_X_y=True)
    print(
        f"liblinear, unscaled breast cancer: {check_solver(liblinear, Ridge(), loss='logistic', data=cancer)}"
    )
