import impl
from impl.penalties import L1
from theorems.catalogue.regularization import _fitted_paths as solved


def test_a_fit_that_stands_trial_comes_from_the_solver_as_it_is_now(monkeypatch):
    before, solve = solved.fitted(L1()).values["Omega"][:, 0], impl.penalized_path

    def halved(*arguments, **options):
        return [fit._replace(coef=fit.coef / 2) for fit in solve(*arguments, **options)]

    monkeypatch.setattr(impl, "penalized_path", halved)
    monkeypatch.setattr(solved, "_as_rivals", {})
    assert solved.fitted(L1()).values["Omega"][:, 0].tolist() == (before / 2).tolist()
