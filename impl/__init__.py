"""Learning theory as a NumPy library. Leading axes are batches of separate problems."""

from impl import penalties
from impl.bayes import Conditional, CostWeightedLoss, bayes_optimal
from impl.capacity import (
    growth_function,
    labellings,
    linear_rademacher,
    rademacher_complexity,
    vc_dimension,
)
from impl.clustering import kmeans, kmeans_risk
from impl.comparison import lead_law, reversal_chance
from impl.components import pca
from impl.conformal import conformal_interval, conformal_threshold
from impl.covariate_shift import importance_weights
from impl.criteria import aic, bic, covariance_penalty, mallows_cp
from impl.decomposition import bias_variance
from impl.descent import gradient_descent
from impl.distributions import Finite, FiniteJoint, GaussianLinear, NoisyThreshold, outcomes
from impl.ensembles import ensemble_variance
from impl.finite_class import finite_class_bound
from impl.gaussian_classes import GaussianClasses
from impl.holdout import best_of_k, holdout_size, holdout_tail
from impl.kernels import kernel_ridge
from impl.learners import LinearLearner
from impl.linear import fixed_design_errors, hat_matrix, least_squares, predict, ridge
from impl.linear_classifiers import logistic_regression, logistic_risk, perceptron
from impl.loo import leave_one_out
from impl.lookup import lookup_table
from impl.losses import absolute_loss, squared_loss, zero_one_loss
from impl.mixtures import Mixture, em_step, log_joint, responsibilities
from impl.neighbors import NearestNeighbors
from impl.polynomials import polynomial_basis
from impl.random_design import min_norm_errors
from impl.ridge_theory import ridge_errors
from impl.screening import ScreenedLearner, screen_features
from impl.selection import empirical_risk, erm, penalized_choice
from impl.separability import separate
from impl.shrinkage import james_stein
from impl.solvers import ConvergenceWarning, Fit, best_subset, fit_penalized, penalized_path
from impl.splits import group_kfold, three_way_split
from impl.stability import replace_one_stability, ridge_median
from impl.surrogates import hinge_loss, log_loss, logistic_loss
from impl.tail_bounds import markov_bound, massart_bound, mgf_bound, realizable_bound, union_bound
from impl.validation import cross_validate, kfold

__all__ = [
    "Conditional",
    "ConvergenceWarning",
    "CostWeightedLoss",
    "Finite",
    "FiniteJoint",
    "Fit",
    "GaussianClasses",
    "GaussianLinear",
    "LinearLearner",
    "Mixture",
    "NearestNeighbors",
    "NoisyThreshold",
    "ScreenedLearner",
    "absolute_loss",
    "aic",
    "bayes_optimal",
    "best_of_k",
    "best_subset",
    "bias_variance",
    "bic",
    "conformal_interval",
    "conformal_threshold",
    "covariance_penalty",
    "cross_validate",
    "em_step",
    "empirical_risk",
    "ensemble_variance",
    "erm",
    "finite_class_bound",
    "fit_penalized",
    "fixed_design_errors",
    "gradient_descent",
    "group_kfold",
    "growth_function",
    "hat_matrix",
    "hinge_loss",
    "holdout_size",
    "holdout_tail",
    "importance_weights",
    "james_stein",
    "kernel_ridge",
    "kfold",
    "kmeans",
    "kmeans_risk",
    "labellings",
    "lead_law",
    "least_squares",
    "leave_one_out",
    "linear_rademacher",
    "log_joint",
    "log_loss",
    "logistic_loss",
    "logistic_regression",
    "logistic_risk",
    "lookup_table",
    "mallows_cp",
    "markov_bound",
    "massart_bound",
    "mgf_bound",
    "min_norm_errors",
    "outcomes",
    "pca",
    "penalized_choice",
    "penalized_path",
    "penalties",
    "perceptron",
    "polynomial_basis",
    "predict",
    "rademacher_complexity",
    "realizable_bound",
    "replace_one_stability",
    "responsibilities",
    "reversal_chance",
    "ridge",
    "ridge_errors",
    "ridge_median",
    "screen_features",
    "separate",
    "squared_loss",
    "three_way_split",
    "union_bound",
    "vc_dimension",
    "zero_one_loss",
]
