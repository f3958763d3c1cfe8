#include "tests/support/testclass.h"

#include "tests/support/suite.h"

#include <QDir>

namespace gpuperch::test {

TestClass::TestClass(const TestNamespace &teacher, const QString &name)
    : m_teacher(teacher), m_name(name.isEmpty() ? "c" + teacher.name().section('-', 1) : name)
{
}

TestClass::~TestClass()
{
    const QString selector = " -l gpuperch/class=" + m_name;
    const QStringList busy =
        m_teacher.kubectl("get jobs,pods -A -o 'jsonpath={.items[*].metadata.namespace}'").out.split(' ');
    m_teacher.kubectl("delete namespaces --wait=false" + selector);
    // The next test needs their GPUs sooner than the namespaces go.
    for (const QString &nameSpace : QSet(busy.begin(), busy.end())) {
        if (nameSpace.startsWith(m_name + '-'))
            m_teacher.kubectl("delete jobs,pods --all --force --grace-period=0 --wait=false -n " + nameSpace);
    }
}

QString TestClass::folder() const
{
    return QDir::home().filePath(m_name + "-kubeconfigs");
}

Outcome TestClass::create(const QByteArray &roster, const QString &flags) const
{
    return runGpuperch(QString("class create %1 --roster %2 --gpus 1 --out %3 -o json %4")
                           .arg(m_name, writeFile("roster.csv", roster), folder(), flags));
}

Outcome TestClass::runAs(const QString &id, const QString &line) const
{
    return runGpuperch("--kubeconfig " + kubeconfigOf(id) + ' ' + line);
}

Outcome TestClass::kubectlAs(const QString &id, const QString &line, const QByteArray &input) const
{
    return clusterCommand(QStringList{"kubectl", "--kubeconfig", kubeconfigOf(id)} + wordsIn(line), input);
}

} // namespace gpuperch::test
