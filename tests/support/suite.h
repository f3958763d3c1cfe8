#pragma once

#include "base/json.h"

#include <QObject>
#include <QTest>

#include <functional>
#include <memory>

class QTemporaryDir;

/// Lets QCOMPARE show JSON that differs.
template <>
inline char *QTest::toString(const gpuperch::Json &value)
{
    return qstrdup(gpuperch::jsonBytes(value).constData());
}

namespace gpuperch::test {

/// Gives the process a home of its own, so that no test sees the user's kubeconfig, settings or demo.
/// Call before the application object is made.
[[nodiscard]] std::unique_ptr<QTemporaryDir> isolate();

/// usage: PROGRAM SUITE [Qt Test's arguments]. The suite "planner" is the class PlannerTest.
[[nodiscard]] int runSuite(QStringList arguments);

bool addSuite(const char *className, const std::function<std::unique_ptr<QObject>()> &make);

template <typename Suite>
inline const bool isRegistered = addSuite(Suite::staticMetaObject.className(), std::make_unique<Suite>);

/// JSON, from text in which single quotes stand for double ones. Raw string literals would confuse moc.
[[nodiscard]] QByteArray json(QByteArray text);

/// These two tell a member that is null from one that is not there, which valueAt() does not. `path` is as for that.
[[nodiscard]] bool isNullAt(const Json &root, const char *path);
[[nodiscard]] bool isAbsentAt(const Json &root, const char *path);

/// The path of a file in the repository.
[[nodiscard]] QString sourcePath(const QString &relativePath);

/// Writes a file under the test's home, and returns its path.
QString writeFile(const QString &relativePath, const QByteArray &bytes);
[[nodiscard]] QByteArray readFile(const QString &path);

/// Empty if it does.
[[nodiscard]] QString unlessContains(const QString &text, const QString &part);

} // namespace gpuperch::test

#define REGISTER_SUITE(Suite) template const bool gpuperch::test::isRegistered<Suite>

/// As QVERIFY(text.contains(part)), but shows the text.
#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const QString complaint = gpuperch::test::unlessContains(text, part);                                          \
        QVERIFY2(complaint.isEmpty(), qUtf8Printable(complaint));                                                      \
    } while (false)
