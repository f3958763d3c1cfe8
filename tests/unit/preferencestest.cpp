#include "models/preferences.h"

#include "tests/support/suite.h"

#include <QDir>
#include <QSettings>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

class PreferencesTest : public QObject
{
    Q_OBJECT

private slots:
    void readsFormatVersion1()
    {
        QSettings settings(writeFile("v1.conf", "[General]\nversion=1\nappearance=dark\ncontext=arn:cluster/lab\n"
                                                "kubeconfig=/etc/lab.yaml\n"
                                                "[boards]\n1\\context=lab\n1\\job=run\n1\\namespace=team\n"
                                                "1\\port=40123\nsize=1\n"
                                                "[contexts]\nlab\\namespace=\nlab\\typedNamespaces=a, b\n"),
                           QSettings::IniFormat);
        const Preferences preferences(settings);
        QCOMPARE(preferences.appearance(), Appearance::Dark);
        QCOMPARE(preferences.context(), "arn:cluster/lab");
        QCOMPARE(preferences.kubeconfig(), "/etc/lab.yaml");
        QCOMPARE(preferences.nameSpace("lab"), QString());
        QCOMPARE(preferences.nameSpace("other"), std::nullopt);
        QCOMPARE(preferences.typedNamespaces("lab"), (QStringList{"a", "b"}));
        const SavedBoard board = preferences.boards().value(0);
        QCOMPARE((QStringList{board.context, board.job.nameSpace, board.job.name}),
                 (QStringList{"lab", "team", "run"}));
        QCOMPARE(board.localPort, 40123);
    }

    void keepsContextsWithSlashesApart()
    {
        QSettings settings(QDir::home().filePath("new.conf"), QSettings::IniFormat);
        Preferences preferences(settings);
        preferences.setNamespace("a/b", "one");
        preferences.setNamespace("a//b", "two");
        preferences.setNamespace("a\\b", "three");
        QCOMPARE(preferences.nameSpace("a/b"), "one");
        QCOMPARE(settings.value("version"), 1);
    }
};

REGISTER_SUITE(PreferencesTest);
#include "preferencestest.moc"
