"""A bound variable gives way to a namesake, in however many places that stands."""

import theorems as th
from theorems import Sum, Sup
from theorems.kernel import extrema
from theorems.kernel.translate import Translator
from theorems.kernel.written import Writer
from theorems.language.substitution import substitute

n, g = th.Size("n"), th.Function("g", fixed=True)
i, u, t = th.Index("i", n), th.Variable("u"), th.Variable("t")
u_ = th.Variable("u_")


def test_in_an_extremum_and_its_bound():
    bounded = extrema.bounded(Sup(g(u, u_), u), u + u_).args[0]
    assert bounded.args[0].name == "u__"


def test_in_a_body_and_what_is_put_into_it():
    assert substitute(Sup(g(u, u_, t), u), {t: u + u_}).args[0].name == "u__"


def test_in_each_of_several_sums_that_are_written_back():
    sums = [Sum(g(i, k), i) for k in range(3)]
    writer, by = Writer(frozenset({i})), Translator()
    assert all(writer.term(by.whole(each, {})).args[0].name != "i" for each in sums)


def test_in_an_extremum_alone():
    assert extrema.bounded(Sup(g(u, u_), u), u).args[0].args[0].name == "u__"


def test_in_a_sum_that_is_written_back_beside_a_free_index():
    by = Translator()
    form = by.whole(th.Exp((th.Matrix("M", n, n) @ th.Vector("S", n))[i]), {})
    assert by.whole(Writer().term(form), {}) == form


def test_in_a_fact_about_a_goals_later_variable(left_open):
    assert left_open(th.ForAll((u, t), g(u, t) > 0), th.ForAll(u, g(u, t) > 0))
    assert left_open(th.ForAll((u, u_), g(u, u_) > 0), u > 0, th.ForAll(t, g(t, t) > 0))


def test_in_the_condition_of_a_goal(left_open):
    assert left_open(th.Implies(u > 0, th.ForAll(u, u > 0)))
