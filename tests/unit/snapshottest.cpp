#include "models/code/snapshot.h"

#include "models/code/codepatch.h"
#include "models/code/codestore.h"
#include "tests/support/await.h"
#include "tests/support/localshell.h"
#include "tests/support/process.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <QDir>

using namespace gpuperch;
using namespace gpuperch::test;

class SnapshotTest : public QObject
{
    Q_OBJECT

    static Outcome shellIn(const QString &folder, const QString &script, const QByteArray &input = {})
    {
        QProcess shell;
        shell.setWorkingDirectory(folder);
        shell.start("sh", {"-ec", script});
        shell.write(input);
        shell.closeWriteChannel();
        shell.waitForFinished(patienceMs);
        return {shell.exitCode(), QString::fromStdString(shell.readAllStandardOutput().toStdString()),
                shell.readAllStandardError()};
    }

    static QStringList sentOf(const Code &code)
    {
        const Result<FolderSurvey> survey = surveyFolder(code);
        QStringList paths;
        for (const auto &[path, entry] : survey.value_or(FolderSurvey()).entries) {
            if (entry.kind != FileEntry::Folder)
                paths.append(path);
        }
        paths.sort();
        return paths;
    }

    static QString freshFolder()
    {
        static int count = 0;
        const QString name = QString("project-%1").arg(++count);
        QDir::home().mkdir(name);
        return QDir::home().filePath(name);
    }

    static QString randomPattern(Random &random)
    {
        const QStringList parts{"a",    "b",    "ab",          "*",           "**",   "*.log", "a*",
                                "?",    "[ab]", "[!a]*",       "keep.log",    "x.py", "A",     "c\\ d",
                                "\\#n", "\\!n", "*.[lp][oy]*", "[[:upper:]]", "*a**b"};
        QStringList path{random.oneOf(parts)};
        while (random.below(3) == 0)
            path.append(random.oneOf(parts));
        return random.oneOf({"", "", "", "!", "!", "/", "!/", "#"}) + path.join('/')
               + random.oneOf({"", "", "", "/", " ", "\r"});
    }

    static void growTree(Random &random, const QString &folder, int depth, bool hasRules)
    {
        for (const QString name : {"a", "b", "ab", "A", "keep.log", "run.log", "x.py", "c d", "#n", "!n", "é"}) {
            const QString path = folder + '/' + name;
            const int choice = random.below(10);
            if (QFileInfo(path).isSymLink() || QFileInfo::exists(path))
                continue;
            if (choice < 2 && depth > 0 && QDir().mkdir(path))
                growTree(random, path, depth - 1, hasRules);
            else if (choice == 2)
                QFile::link(random.oneOf({"a", "x.py", "missing"}), path);
            else if (choice < 6)
                QFile::setPermissions(
                    writeFile(path, random.awkwardText().toUtf8() + QByteArray(random.below(3), '\0')),
                    QFile::Permissions::fromInt(random.oneOf({"7755", "6644", "6600"}).toInt(nullptr, 16)));
        }
        QStringList rules;
        while (hasRules && random.below(4) != 0)
            rules.append(randomPattern(random));
        if (!rules.isEmpty())
            writeFile(folder + "/.gitignore", rules.join('\n').toUtf8());
    }

    static void changeTree(Random &random, const QString &folder)
    {
        for (const QFileInfo &file :
             QDir(folder).entryInfoList(QDir::AllEntries | QDir::System | QDir::NoDotAndDotDot)) {
            if (random.below(3) == 0)
                file.isDir() && !file.isSymLink() ? QDir(file.filePath()).removeRecursively()
                                                  : QFile::remove(file.filePath());
        }
        growTree(random, folder, 2, false);
    }

    static QString contentsOf(const QString &folder)
    {
        return shellIn(folder, "rm -rf .gpuperch; find . ! -type d -printf '%p %y %m %l\\n' | sort; find . -type f "
                               "-exec md5sum {} + | sort")
            .out;
    }

    static QString applied(const QString &patch, const QString &folder)
    {
        const Outcome outcome = shellIn(folder, "mkdir -p .gpuperch; sh -e", patch.toLatin1());
        return outcome.status == 0 ? contentsOf(folder) : outcome.err;
    }

private slots:
    void sendsWhatGitLists()
    {
        qsizetype sent = 0;
        forSeeds(150, [&sent](Random &random) {
            const QString folder = freshFolder();
            growTree(random, folder, 3, true);
            const QStringList withoutRepository = sentOf({folder});
            const auto listed = [&folder](const QString &before) {
                QStringList paths = shellIn(folder, before + "git ls-files -z --cached --others --exclude-standard")
                                        .out.split(QChar(0), Qt::SkipEmptyParts);
                paths.sort();
                return paths;
            };
            QCOMPARE(withoutRepository, listed("git init -q; "));
            sent += withoutRepository.size();

            // What is tracked stays, whatever the rules say.
            writeFile(folder + "/.git/info/exclude", randomPattern(random).toUtf8());
            const QStringList expected =
                listed("git add -f " + random.oneOf({"'*.log'", "a", "x.py"}) + " 2>/dev/null || :; ");
            QCOMPARE(sentOf({folder}), expected);
            if (const QFileInfo part(folder + "/b"); part.isDir() && !part.isSymLink() && !listed("cd b; ").isEmpty())
                QCOMPARE(sentOf({part.filePath()}), listed("cd b; "));
        });
        QVERIFY(sent > 3000);
    }

    void leavesOutEnvironmentsAndSecretsUnlessNamed()
    {
        const QString folder = freshFolder();
        for (const char *path : {"train.py", ".env", ".env.local", "tools/pyvenv.cfg", "tools/lib/big.so", ".git/HEAD",
                                 "src/__pycache__/a.pyc", "src/env/gym.py", "data/set.csv"})
            writeFile(folder + '/' + path, "x");
        writeFile(folder + "/ca.pem", "-----BEGIN CERTIFICATE-----\n" + QByteArray(64, 'A'));
        writeFile(folder + "/src/venv/m.py", "x");
        writeFile(folder + "/chart.yaml", "key: |\n  -----BEGIN EC " + QByteArray("PRIVATE KEY-----\n"));
        writeFile(folder + "/deploy.ed25519",
                  "-----BEGIN RSA " + QByteArray("PRIVATE KEY-----\n") + QByteArray(64, 'A') + '\n');
        writeFile(folder + "/.gpuperchignore", "data/\n.gpuperchignore\n");
        QCOMPARE(sentOf({folder}), QStringList({"ca.pem", "src/env/gym.py", "src/venv/m.py", "train.py"}));
        QCOMPARE(sentOf({folder, {".env", "data/set.csv"}}),
                 QStringList({".env", "ca.pem", "data/set.csv", "src/env/gym.py", "src/venv/m.py", "train.py"}));
    }

    void aLinkOutOfTheFolderIsNamedAndItsTargetStays()
    {
        const QString folder = freshFolder();
        writeFile("elsewhere/huge", "x");
        writeFile(folder + "/train.py", "x");
        QVERIFY(QFile::link(QDir::home().filePath("elsewhere"), folder + "/out"));
        QCOMPARE(sentOf({folder}), QStringList({"out", "train.py"}));
        VERIFY_CONTAINS(surveyFolder({folder})->warnings.join(' '), "out");
    }

    void refusesTooMuchAndNamesTheLargestFolder()
    {
        const QString folder = freshFolder();
        writeFile(folder + "/train.py", "x");
        QVERIFY(QFile::resize(writeFile(folder + "/weights/last.pt", {}), qint64{501} << 20));
        const QString refusal = errorOf(takeSnapshot({folder}));
        VERIFY_CONTAINS(refusal, "weights/");
        VERIFY_CONTAINS(refusal, ".gpuperchignore");
    }

    void isNamedByContentAndNoticesAnEditOfTheSameSizeAndTime()
    {
        const QString one = freshFolder();
        const QString other = freshFolder();
        writeFile(one + "/a.py", "lr = 1");
        writeFile(other + "/a.py", "lr = 1");
        const SnapshotPtr before = *takeSnapshot({one});
        QCOMPARE((*takeSnapshot({other}))->code.hash, before->code.hash);
        VERIFY_STATUS(shellIn(one, "cp -p a.py ../old; printf 'lr = 2' >a.py; touch -r ../old a.py"), 0);
        QVERIFY((*takeSnapshot({one}))->code.hash != before->code.hash);
        QVERIFY(!patchFor(*before, {}, 1 << 20));
    }

    void aPatchMakesTheFolderFromNothingOrFromAnEarlierOne()
    {
        forSeeds(25, [](Random &random) {
            const QString folder = freshFolder();
            const QString copy = freshFolder();
            CodeManifest base;
            for (int round = 0; round < 3; ++round) {
                changeTree(random, folder);
                writeFile(folder + "/main", "-%s\\n\xff'");
                const SnapshotPtr snapshot = *takeSnapshot({folder});
                QCOMPARE(applied(**patchFor(*snapshot, std::exchange(base, snapshot->manifest), 1 << 20), copy),
                         contentsOf(folder));
            }
        });
    }

    void theStoreTakesOnlyWhatItLacksAndKeepsEachVersion()
    {
        const QString folder = freshFolder();
        const QString storeFolder = freshFolder() + "/runs/.store/team";
        writeFile(folder + "/data/big", QByteArray(100'000, 'x'));
        LocalShell shell;
        QStringList hashes;
        for (const char *text : {"first", "second"}) {
            writeFile(folder + "/train.py", text);
            const SnapshotPtr snapshot = *takeSnapshot({folder});
            const CodeStore store(storeFolder);
            const CodeManifest base = *store.findNearest(shell, snapshot->manifest, {});
            const QString stage = freshFolder();
            QCOMPARE(errorOf(stageChanges(*snapshot, base, stage)), "");
            QCOMPARE(QFile::exists(stage + "/tree/data/big"), hashes.isEmpty());
            QCOMPARE(errorOf(store.begin(shell, snapshot->manifest, base)), "");
            VERIFY_STATUS(shellIn(stage, "cp -R . " + store.uploadFolder()), 0);
            QCOMPARE(errorOf(store.finish(shell, hashes.emplace_back(snapshot->code.hash))), "");
        }
        QCOMPARE(readFile(storeFolder + "/code/" + hashes[0] + "/tree/train.py"), "first");
        QCOMPARE(contentsOf(storeFolder + "/code/" + hashes[1] + "/tree"), contentsOf(folder));
    }
};

REGISTER_SUITE(SnapshotTest);
#include "snapshottest.moc"
