#pragma once

#include "tests/support/testcluster.h"

namespace gpuperch::test {

/// A name for a class, whose namespaces are removed with this object, however the test has made them.
class TestClass
{
public:
    /// `teacher` must outlive it. With no `name`, it gets one that no other test has.
    explicit TestClass(const TestNamespace &teacher, const QString &name = {});
    ~TestClass();
    Q_DISABLE_COPY_MOVE(TestClass)

    [[nodiscard]] const QString &name() const { return m_name; }
    /// Where create() puts the kubeconfigs.
    [[nodiscard]] QString folder() const;
    [[nodiscard]] QString kubeconfigOf(const QString &id) const { return folder() + '/' + id + ".kubeconfig"; }
    /// Runs `class create` with one GPU each, for JSON.
    Outcome create(const QByteArray &roster, const QString &flags = {}) const;
    /// Runs gpuperch, or kubectl, with the student's kubeconfig.
    Outcome runAs(const QString &id, const QString &line) const;
    Outcome kubectlAs(const QString &id, const QString &line, const QByteArray &input = {}) const;

private:
    const TestNamespace &m_teacher;
    const QString m_name;
};

} // namespace gpuperch::test
