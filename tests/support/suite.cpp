#include "tests/support/suite.h"

#include <QDir>
#include <QMap>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QTest>

namespace gpuperch::test {

namespace {

QMap<QString, std::function<std::unique_ptr<QObject>()>> &suites()
{
    static QMap<QString, std::function<std::unique_ptr<QObject>()>> byName;
    return byName;
}

} // namespace

std::unique_ptr<QTemporaryDir> isolate()
{
    if (qEnvironmentVariableIsEmpty("GPUPERCH_TOOLS_DIR")) {
        const QString cache = QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation);
        qputenv("GPUPERCH_TOOLS_DIR", QFile::encodeName(cache + "/gpuperch/tools"));
    }
    auto home = std::make_unique<QTemporaryDir>();
    qputenv("HOME", QFile::encodeName(home->path()));
    // Or the tests' jobs would be announced on the user's desktop.
    qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    for (const char *name :
         {"KUBECONFIG", "GPUPERCH_DEMO_DIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"})
        qunsetenv(name);
    return home;
}

int runSuite(QStringList arguments)
{
    const auto make = suites().value(arguments.value(1));
    if (!make) {
        qCritical().noquote() << "Name one of the suites:" << suites().keys().join(' ');
        return 2;
    }
    arguments.remove(1);
    // Qt 6.4's watchdog can miss the start of a case, and then counts the cases together. CTest has the real limit.
    if (!qEnvironmentVariableIsSet("QTEST_FUNCTION_TIMEOUT"))
        qputenv("QTEST_FUNCTION_TIMEOUT", "900000");
    return QTest::qExec(make().get(), arguments);
}

bool addSuite(const char *className, const std::function<std::unique_ptr<QObject>()> &make)
{
    suites().insert(QString(className).toLower().chopped(QLatin1StringView("test").size()), make);
    return true;
}

QByteArray json(QByteArray text)
{
    return text.replace('\'', '"');
}

bool isNullAt(const Json &root, const char *path)
{
    return root.contains(Json::json_pointer('/' + QByteArray(path).replace('.', '/').toStdString()))
           && valueAt(root, path).is_null();
}

bool isAbsentAt(const Json &root, const char *path)
{
    return root.is_structured() && valueAt(root, path).is_null() && !isNullAt(root, path);
}

QString sourcePath(const QString &relativePath)
{
    return GPUPERCH_SOURCE_DIR "/" + relativePath;
}

QString writeFile(const QString &relativePath, const QByteArray &bytes)
{
    QFile file(QDir::home().absoluteFilePath(relativePath));
    QFileInfo(file).dir().mkpath(".");
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size())
        qFatal("Cannot write %s", qUtf8Printable(file.fileName()));
    return file.fileName();
}

QByteArray readFile(const QString &path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QString unlessContains(const QString &text, const QString &part)
{
    return text.contains(part) ? QString() : "“" + part + "” is not in: " + text;
}

} // namespace gpuperch::test
