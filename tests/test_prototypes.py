"""SW-SPC and its comparisons. Expected values come from the paper's tables, SciPy and scikit-learn."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import NearestCentroid
from sklearn.preprocessing import minmax_scale
from sklearn.utils.estimator_checks import parametrize_with_checks

from rockdash import SWSPC
from rockdash.models import spearman
from rockdash.models.forest import Forest
from rockdash.models.prototypes import order_prototypes

EQ_5 = np.array([-1.38, -0.97, -0.84, 0.88, -1.64]), 5.35
TABLE_2 = [
    [0.60, 0.53, 0.57, 0.46, 0.55],
    [0.39, 0.33, 0.36, 0.55, 0.36],
    [0.74, 0.73, 0.76, 0.39, 0.77],
    [0.20, 0.23, 0.21, 0.57, 0.17],
]
TABLE_7 = [
    [0.50, 0.51, 0.64, 0.51, 0.61],
    [0.74, 0.66, 0.77, 0.31, 0.79],
    [0.19, 0.29, 0.22, 0.65, 0.21],
    [0.40, 0.43, 0.31, 0.50, 0.40],
]


def ground(noise=0.5, count=300, seed=0):
    rng = np.random.default_rng(seed)
    classes = rng.integers(2, 6, count)
    signal = np.outer(classes, [-1, -0.5, 0.7, 0]) + noise * rng.normal(size=(count, 4))
    return signal * [1, 500, 3, 4000] + [12, 4000, 0, 9000], classes


@pytest.mark.parametrize(
    ("table", "scores", "classes"),
    [(TABLE_2, [3.03, 4.08, 2.06, 4.90], [3, 4, 2, 5]), (TABLE_7, [3.08, 2.02, 4.85, 3.90], [3, 2, 5, 4])],
)
def test_the_papers_prototypes_get_the_papers_classes(table, scores, classes):
    found, order = order_prototypes(np.array(table), *EQ_5)
    assert found == pytest.approx(scores, abs=0.0051)
    assert (order.argsort() + 2).tolist() == classes


def test_tied_classes_get_the_papers_average_ranks():
    classes = np.repeat([2, 3, 4, 5], [26, 67, 76, 31])
    centred = spearman.centred_ranks(classes, np.ones((1, 200)))
    assert (np.unique(centred) + 100.5).tolist() == [13.5, 60, 131.5, 185]


@given(st.integers(0, 10**6))
def test_rho_its_p_value_and_its_resamples_equal_scipys(seed):
    features, classes = ground(2, 40, seed)
    features = features.round(0)
    expected = [spearmanr(column, classes) for column in features.T]
    rho = spearman.spearman(features, classes)
    assert rho == pytest.approx([result.statistic for result in expected], abs=1e-12)
    assert spearman.p_values(rho, 40) == pytest.approx([result.pvalue for result in expected], rel=1e-6)
    counts = np.random.default_rng(seed).multinomial(40, np.full(40, 1 / 40))
    drawn = [spearmanr(column.repeat(counts), classes.repeat(counts)).statistic for column in features.T]
    assert spearman.resampled_spearman(features, classes, counts[None] * 1.0)[0] == pytest.approx(drawn, abs=1e-12)


def test_the_model_equals_one_assembled_from_library_parts():
    features, classes = ground(0.3)
    scaled = minmax_scale(features)
    weights = np.abs([spearmanr(column, classes).statistic for column in features.T])
    clusters = KMeans(4, n_init=20, tol=0, random_state=0).fit(scaled * np.sqrt(weights))
    centres = clusters.cluster_centers_ / np.sqrt(weights)
    regression = LinearRegression().fit(scaled, classes)
    order = regression.predict(centres).argsort()

    model = SWSPC().fit(features, classes)
    assert model.scaled_prototypes_ == pytest.approx(centres[order], abs=1e-6)
    assert [*model.coef_, model.intercept_] == pytest.approx([*regression.coef_, regression.intercept_])
    assert model.predict(features).tolist() == (order.argsort()[clusters.labels_] + 2).tolist()
    eq_4 = np.sqrt((weights * (scaled[0] - centres[order]) ** 2).sum(axis=1)) / weights.sum()
    assert model.distances(features[:1])[0] == pytest.approx(eq_4, abs=1e-6)
    assert (np.diff(model.convergence_) <= 1e-12).all()
    assert model.convergence_[-1] == pytest.approx(np.sqrt(clusters.inertia_ / 300) / weights.sum())


def test_weights_help_where_a_feature_is_noise():
    features, classes = ground(0.2)
    features[:, 3] = np.random.default_rng(1).integers(0, 2, 300)
    assert SWSPC().fit(features, classes).score(features, classes) > 0.95
    assert SWSPC(weighted=False).fit(features, classes).score(features, classes) < 0.7


def test_unweighted_centroids_equal_scikit_learns():
    features, classes = ground(1.5)
    expected = NearestCentroid().fit(minmax_scale(features), classes).predict(minmax_scale(features))
    assert (
        SWSPC(weighted=False, prototypes="centroids").fit(features, classes).predict(features).tolist()
        == expected.tolist()
    )


def test_the_likeliest_class_is_the_nearest_and_noise_gives_flat_probabilities():
    features, classes = ground(30)
    model = SWSPC().fit(features, classes)
    shares = model.predict_proba(features)
    assert shares.argmax(axis=1).tolist() == model.distances(features).argmin(axis=1).tolist()
    assert shares.max() < 0.45


def test_a_constant_feature_changes_nothing_and_a_class_order_is_followed():
    features, classes = ground(0.2)
    names = np.array(["sound", "fair", "poor", "crushed"])
    with_constant = np.column_stack([features, np.full(300, 6.1)])
    model = SWSPC(class_order=list(names)).fit(with_constant, names[classes - 2])
    assert model.weights_[-1] == 0
    assert model.predict(with_constant).tolist() == names[SWSPC().fit(features, classes).predict(features) - 2].tolist()


def test_the_forest_predicts_as_table_10s_does_in_scikit_learn():
    features, classes = ground(1)
    new = ground(1, 3000, seed=5)[0]
    expected = RandomForestClassifier(50, max_depth=2, min_samples_split=10, class_weight="balanced", random_state=0)
    assert Forest().fit(features, classes).predict_proba(new) == pytest.approx(
        expected.fit(features, classes).predict_proba(new)
    )


def test_the_grid_search_finds_that_a_chequerboard_needs_deep_trees():
    features = np.random.default_rng(0).random((400, 2))
    classes = (features * 3).astype(int).sum(axis=1) % 2
    model = Forest(grid_search=True).fit(features, classes)
    assert len(model.grid_) == 80
    assert model.sizes_[1] >= 6
    assert model.grid_[:, 3].max() > model.grid_[model.grid_[:, 1] == 2, 3].max() + 0.1


@parametrize_with_checks([SWSPC(n_init=2), SWSPC(prototypes="centroids"), Forest(n_estimators=5, max_depth=4)])
def test_scikit_learns_contract(estimator, check):
    check(estimator)
