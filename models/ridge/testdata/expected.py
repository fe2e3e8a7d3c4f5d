"""Print expected.json: scikit-learn's scores on the rows that ridge_test.go also makes."""

import json

import numpy as np
from sklearn.linear_model import (  # type: ignore[import-not-found]
    Ridge,
    RidgeClassifier,
)
from sklearn.preprocessing import StandardScaler  # type: ignore[import-not-found]

PROBLEMS = [
    (20, 50, 2, 1),
    (70, 300, 3, 1),
    (300, 70, 2, 1),
    (90, 5, 4, 0.1),
    (40, 90, 3, 1e-6),
    (90, 40, 2, 1e-4),
]

expected = []
for rows, width, count, penalty in PROBLEMS:
    i, j = np.mgrid[: rows + 2, :width]
    classes = np.arange(rows + 2) % (count + 1) % count
    x = (
        (i * i * 31 + j * j * 17 + i * j * (i + 3 * j + 7)) % 1009
        + 150 * (j % count == classes[:, None])
    ) / 64
    x[:, 1] = 3
    z = StandardScaler().fit(x[:rows]).transform(x)
    alpha = penalty * (width - 1)
    classifier = RidgeClassifier(alpha, class_weight="balanced").fit(
        z[:rows], classes[:rows]
    )
    regressor = Ridge(alpha).fit(z[:rows], (classes + x[:, 0])[:rows])
    scores = classifier.decision_function(z[rows:]).reshape(2, -1)
    problem = {"rows": rows, "width": width, "classes": count, "penalty": penalty}
    expected.append(
        problem
        | {"scores": scores.tolist(), "values": regressor.predict(z[rows:]).tolist()}
    )
print("[\n" + ",\n".join(map(json.dumps, expected)) + "\n]")
