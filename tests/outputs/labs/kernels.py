from sklearn.svm import SVC

from kktbook.examples import moons


def lab_rbf_gamma(gamma):
    X_train, X_test, y_train, y_test = moons()
    model = SVC(gamma=gamma, tol=1e-10).fit(X_train, y_train)
    return {
        "support vectors": len(model.support_),
        "training errors": int((model.predict(X_train) != y_train).sum()),
        "test errors": int((model.predict(X_test) != y_test).sum()),
    }
