#include "models/formats/flags/submitflags.h"
#include "models/storage/draftstore.h"
#include "models/storage/history.h"
#include "models/storage/preferences.h"
#include "models/storage/settingsfile.h"
#include "models/storage/storedfile.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QSettings>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

/// A copy of a folder of tests/samples/stored-v1, whose files were written by the release that had version 1.
QString storedByVersion1(const QString &folder)
{
    for (const QFileInfo &file : QDir(sourcePath("tests/samples/stored-v1/" + folder)).entryInfoList(QDir::Files))
        writeFile("v1/" + folder + '/' + file.fileName(), readFile(file.filePath()));
    return QDir::home().filePath("v1/" + folder);
}

} // namespace

class MigrationsTest : public QObject
{
    Q_OBJECT

private slots:
    void eachVersionTakesTheMigrationsAfterIt()
    {
        const JsonFormat format{
            {[](Json &file) { appendAt(file, "steps", {2}); }, [](Json &file) { appendAt(file, "steps", {3}); }}};
        const auto read = [&format](const QByteArray &text) {
            return readStoredFile(writeFile("stored.json", json(text)), format);
        };
        QCOMPARE(read("{'version': 1}").object, parseJson(json("{'steps': [2, 3]}")));
        QCOMPARE(read("{'version': 2}").object, parseJson(json("{'steps': [3]}")));
        QCOMPARE(read("{'version': 3}").object, Json::object());
        QCOMPARE(read("{'version': 4}").state, StoredFile::Later);
        for (const char *damaged : {"{'version': 0}", "{'version': '1'}", "{'version': 1.5}", "{}", "[1]", "{"})
            QCOMPARE(read(damaged).state, StoredFile::Damaged);
    }

    void aDraftKeepsEveryOption()
    {
        const QString folder = storedByVersion1("drafts");
        const DraftStore::Findings found = DraftStore(folder, "lab").findUnfinished();
        QCOMPARE(found.complaints, {});
        const JobSpec typed =
            specFromText(
                "rates -n team -i python:3.12 -g 1 --memory 16Gi --pvc data:/data:ro --logdir /data/tb -e LR=3e-4 "
                "--gpu-memory 4G --mig-profile 1g.5gb --gpu-resource amd.com/gpu --node-selector a=b --priority high "
                "--extended-resource x.io/y=1 --queue research --preemptible --node-pools p1 --node-type a100 "
                "--toleration key=spot --preferred-pod-topology-key zone --required-pod-topology-key region "
                "--completions 4 --parallelism 2 --ttl-after-finish 3h --label team=vision --annotation note=one "
                "--supplemental-groups 100,200 --create-home-dir --add-capability SYS_PTRACE "
                "--allow-privilege-escalation --prevent-privilege-escalation --host-ipc --host-network "
                "--mount-propagation --stdin --tty --command -- python train.py")
                .value();
        QCOMPARE(found.newest.value().draft, (SavedDraft{"lab", typed, {}, "--que"}));
        QCOMPARE(readFile(folder + "/rates.json"), readFile(sourcePath("tests/samples/stored-v1/drafts/rates.json")));
    }

    void aDraftOfACopyIsStillOne()
    {
        const JobSpec copy = DraftStore(storedByVersion1("copy"), "lab").findUnfinished().newest.value().draft.spec;
        QCOMPARE(copy.name, "first-2");
        QCOMPARE(copy.origin, (Origin{"[]", "first", "/data/tb/first"}));
        QCOMPARE(copy.copied.name, "first");
        QCOMPARE(copy.copied.logDir, "/data/tb/first");
    }

    void aHistoryEntryOpensWhole()
    {
        const HistoryEntry expected{{"team", "rates", "5f0c", "Job", "lab"},
                                    "python:3.12",
                                    0.5,
                                    JobState::Failed,
                                    "OutOfMemory",
                                    "It ran out of memory.",
                                    "OOMKilled",
                                    1767600000,
                                    1767603600,
                                    {"rates-x7k2p", "step 41\nKilled"}};
        QCOMPARE(History(storedByVersion1("history")).find("lab", "5f0c"), expected);
    }

    void settingsOpenWholeTwice()
    {
        const QString path = storedByVersion1(".") + "/gpuperch.conf";
        for (int run = 0; run < 2; ++run) {
            const SettingsFile file(path);
            const Preferences preferences(file.settings());
            QCOMPARE(file.complaint(), "");
            QCOMPARE(preferences.page(), "volumes");
            QCOMPARE(preferences.context(), "lab/east");
            QCOMPARE(preferences.nameSpace("lab/east"), "team");
            QCOMPARE(preferences.typedNamespaces("lab/east"), QStringList{"team"});
            QCOMPARE(preferences.tabs(0).boards.value(0).job, (JobRef{"team", "rates", {}, {}, "lab/east"}));
            QCOMPARE(preferences.tabs(0).boards.value(0).localPort, 6123);
            QCOMPARE(preferences.links(), (QList<SavedLink>{{"shared", "https://boards.example/a/", true}}));
            QCOMPARE(preferences.appearance(), Appearance::Dark);
            QCOMPARE(preferences.zoomPercent(), 125);
            QVERIFY(!preferences.notifies());
        }
        VERIFY_CONTAINS(readFile(path), "version=2");
    }
};

REGISTER_SUITE(MigrationsTest);
#include "migrationstest.moc"
