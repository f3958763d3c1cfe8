#include "models/storage/preferences.h"

#include "models/storage/settingsfile.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QSettings>
#include <QTemporaryDir>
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
        const SavedBoard board = preferences.tabs(0).boards.value(0);
        QCOMPARE((QStringList{board.job.context, board.job.nameSpace, board.job.name}),
                 (QStringList{"lab", "team", "run"}));
        QCOMPARE(board.localPort, 40123);
    }

    void aChangeReachesTheDiskWhileTheProgramRuns()
    {
        const SettingsFile file;
        QCOMPARE(file.complaint(), "");
        Preferences(file.settings()).setContext("lab");
        const QString path = QDir::home().filePath(".config/gpuperch/gpuperch.conf");
        QVERIFY(eventually([&] { return readFile(path).contains("context=lab"); }));
    }

    void takesNothingOfItsOwnForDamage()
    {
        const QString path = QDir::home().filePath("own.conf");
        const QString awkward = "@a, \"b\"; é=\n";
        {
            const SettingsFile file(path);
            Preferences preferences(file.settings());
            preferences.setContext(awkward);
            preferences.addTypedNamespace(awkward, "a");
            preferences.addTypedNamespace(awkward, "b");
            preferences.setShownContexts({"east", awkward});
            preferences.setAddedClusters({"one", "two"});
            for (const int window : {0, 1})
                preferences.setTabs(window,
                                    {{{{.nameSpace = "a", .name = "b", .context = awkward}, 0}}, {}, {"x", awkward}});
            preferences.setLinks({{awkward, awkward, true}});
            preferences.setAppearance(Appearance::Light);
            preferences.setNotifies(false);
            preferences.setWindowGeometry(QByteArray("\0\xff,", 3));
        }
        // Under another name, or QSettings would answer from its cache.
        const SettingsFile again(writeFile("copy.conf", readFile(path)));
        QCOMPARE(again.complaint(), "");
        QCOMPARE(Preferences(again.settings()).context(), awkward);
    }

    void setsADamagedFileAside_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::newRow("zeros") << QByteArray(300, '\0');
        QTest::newRow("a torn heading") << QByteArray("[General]\nversion=1\n[boa");
        QTest::newRow("a torn line in a section") << QByteArray("[General]\nversion=1\n[links]\n1\\ur\n");
        QTest::newRow("not UTF-8") << QByteArray("[General]\nversion=1\ncontext=b\xfcro\n");
        QTest::newRow("an unknown word") << QByteArray("[General]\nversion=1\nnotifications=no\n");
        QTest::newRow("a bare comma") << QByteArray("[General]\nversion=1\nkubeconfig=/a, b/config\n");
        QTest::newRow("no version") << QByteArray("[General]\nversion=one\n");
    }

    void setsADamagedFileAside()
    {
        QFETCH(const QByteArray, bytes);
        const QTemporaryDir folder;
        const QString path = writeFile(folder.filePath("a.conf"), bytes);
        {
            const SettingsFile file(path);
            VERIFY_CONTAINS(file.complaint(), path + ".damaged");
            Preferences(file.settings()).setContext("lab");
        }
        const SettingsFile again(path);
        QCOMPARE(again.complaint(), "");
        QCOMPARE(Preferences(again.settings()).context(), "lab");
        QCOMPARE(readFile(path + ".damaged"), bytes);
    }

    void leavesALaterVersionAlone()
    {
        const QByteArray bytes = "[General]\nversion=99\n; its own\ncontext=new\n";
        const QString path = writeFile("v2.conf", bytes);
        {
            const SettingsFile file(path);
            VERIFY_CONTAINS(file.complaint(), "from a later gpuperch");
            Preferences preferences(file.settings());
            preferences.setContext("lab");
            QCOMPARE(preferences.context(), "lab");
        }
        QCOMPARE(readFile(path), bytes);
    }

    void keepsContextsWithSlashesApart()
    {
        QSettings settings(QDir::home().filePath("new.conf"), QSettings::IniFormat);
        Preferences preferences(settings);
        preferences.setNamespace("a/b", "one");
        preferences.setNamespace("a//b", "two");
        preferences.setNamespace("a\\b", "three");
        QCOMPARE(preferences.nameSpace("a/b"), "one");
        QCOMPARE(settings.value("version"), 2);
    }
};

REGISTER_SUITE(PreferencesTest);
#include "preferencestest.moc"
