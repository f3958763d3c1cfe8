#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QDir>

using namespace gpuperch;
using namespace gpuperch::test;

class CompletionTest : public QObject
{
    Q_OBJECT

private slots:
    void eachShellCompletesCommandsFlagsAndJobs()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit resnet-baseline -g 64") + sleeper), 0);
        VERIFY_STATUS(runGpuperch(QString("submit rates --sweep LR=1,2 -g 64") + sleeper), 0);
        writeFile(QDir::home().filePath("notes-for-upload.txt"), {});
        const QMap<QString, QString> completions{
            {"gpuperch descr", "gpuperch describe"},
            {"gpuperch logs --foll", "gpuperch logs --follow"},
            {"gpuperch logs res", "gpuperch logs resnet-baseline"},
            {"gpuperch -n " + space.name() + " wait sw", "gpuperch -n " + space.name() + " wait sweep/rates"},
            {"gpuperch list -n kube-sy", "gpuperch list -n kube-system"},
            {"gpuperch list -o ya", "gpuperch list -o yaml"},
            {"gpuperch --yarn http://rm:8088 descr", "gpuperch --yarn http://rm:8088 describe"},
            {"gpuperch nodes dr", "gpuperch nodes drain"},
            {"gpuperch cp notes-f", "gpuperch cp notes-for-upload.txt"},
        };
        for (const QString shell : {"bash", "zsh", "fish"}) {
            const QStringList arguments{sourcePath("tests/programs/presstab.py"), shell,
                                        sourcePath("packaging/install/completion"), gpuperchPath()};
            // Completion gives up on a cluster that is slow to answer.
            QStringList completed;
            std::ignore = eventually([&] {
                completed = Process("python3", arguments + completions.keys()).finish().out.trimmed().split('\n');
                return completed == completions.values();
            });
            QCOMPARE(completed, completions.values());
        }
    }
};

REGISTER_SUITE(CompletionTest);
#include "completiontest.moc"
