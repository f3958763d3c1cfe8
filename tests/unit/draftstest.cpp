#include "base/json.h"
#include "models/storage/draftstore.h"
#include "models/storage/templates.h"
#include "tests/support/await.h"
#include "tests/support/random.h"
#include "tests/support/randomspec.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTemporaryDir>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

QByteArray draftOfVersion1()
{
    return json(
        "{'version': 1, 'context': 'lab', 'unreadExtras': '--que', 'job': {'name': 'run', 'type': 'interactive', "
        "'namespace': 'team', 'memory': '16 G', 'hasBoard': true, 'roles': [{'name': 'ps', 'replicas': 2}], "
        "'volumes': [{'kind': 'newClaim', 'access': 'manyNodes', 'mountPath': '/data'}]}}");
}

} // namespace

class DraftsTest : public QObject
{
    Q_OBJECT

private slots:
    void anyDraftComesBack()
    {
        forSeeds(200, [](Random &random) {
            SavedDraft draft{random.awkwardText(), randomSpec(random), random.awkwardText(), random.awkwardText()};
            draft.spec.memory = draft.spec.nameSpace = random.awkwardText();
            if (random.flip())
                draft.spec.origin = Origin{random.awkwardText(), "old", "/logs"};
            QCOMPARE(draftFrom(parseJson(jsonBytes(draft, JsonLayout::Indented))), draft);
        });
    }

    void readsFormatVersion1()
    {
        const JobSpec spec{
            .type = JobType::Interactive,
            .name = "run",
            .nameSpace = "team",
            .memory = "16 G",
            .volumes = {{.kind = Volume::NewClaim, .mountPath = "/data", .access = AccessMode::ManyNodes}},
            .hasBoard = true,
            .roles = {{"ps", 2}}};
        QCOMPARE(draftFrom(migrated(parseJson(draftOfVersion1()), draftFormat()).value()),
                 (SavedDraft{"lab", spec, {}, "--que"}));
    }

    void noSecretReachesItsPrivateFile()
    {
        const QTemporaryDir folder;
        const QList<Variable> harmless{{"MAX_TOKENS", "512"},
                                       {"TOKENIZER", "bpe"},
                                       {"AUTHOR", "x"},
                                       {"REPO", "git+https://host/repo@main"},
                                       {"STORE", "tcp://head:$PORT"}};
        JobSpec spec{.environment = harmless, .roles = {{.name = "ps", .environment = {{"db_password", "hush"}}}}};
        for (const char *name : {"HF_TOKEN", "WANDB_API_KEY", "AWS_SECRET_ACCESS_KEY", "DB_PASS"})
            spec.environment.append(Variable{name, "hush"});
        spec.environment.append(Variable{"DATABASE", "postgres://me:hush@db/runs"});
        spec.volumes.append({.kind = Volume::Bucket, .password = "hush"});
        for (const char *url :
             {"https://me:hush@host/r", "https://hush@host/r", "https://me:a/hush@host/r", "https://me:hush"})
            spec.volumes.append({.kind = Volume::Git, .source = url});
        spec.volumes.append({.kind = Volume::Git, .source = "https://host:8443/r"});
        QCOMPARE(errorOf(DraftStore(folder.path(), "lab").save({.spec = spec})), "");

        const DraftStore::UnfinishedDraft left = DraftStore(folder.path(), "lab").findUnfinished().newest.value();
        QVERIFY2(!readFile(left.path).contains("hush"), readFile(left.path));
        QCOMPARE(left.draft.spec.environment.first(harmless.size()), harmless);
        QCOMPARE(left.draft.spec.volumes.last(), spec.volumes.last());
        QVERIFY(!QFile::permissions(left.path).testAnyFlags(QFile::ReadGroup | QFile::ReadOther));
    }

    void eachWizardAndContextKeepsItsOwn()
    {
        const QTemporaryDir folder;
        const DraftStore killed(folder.path(), "lab");
        const DraftStore next(folder.path(), "lab");
        QVERIFY(killed.save({.spec = {.name = "first"}}) && next.save({.spec = {.name = "second"}}));
        QCOMPARE(next.findUnfinished().newest->draft.spec.name, "first");
        QVERIFY(!DraftStore(folder.path(), "other").findUnfinished().newest);
        next.clear();
        QVERIFY(!killed.findUnfinished().newest);
    }

    void setsAsideWhatItWouldMisread_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        const auto with = [](const char *right, const char *wrong) {
            return draftOfVersion1().replace(json(right), json(wrong));
        };
        QTest::newRow("empty") << QByteArray();
        QTest::newRow("cut off") << draftOfVersion1().chopped(5);
        QTest::newRow("a misspelt key") << with("memory", "Memory");
        QTest::newRow("a number for text") << with("'16 G'", "16");
        QTest::newRow("text for a switch") << with("true", "'true'");
        QTest::newRow("an unknown kind") << with("newClaim", "tape");
        QTest::newRow("half a replica") << with(": 2", ": 2.5");
        QTest::newRow("too many replicas") << with(": 2", ": 2000000000");
    }

    void setsAsideWhatItWouldMisread()
    {
        QFETCH(const QByteArray, bytes);
        const QTemporaryDir folder;
        const QString path = writeFile(folder.filePath("a.json"), bytes);
        const QByteArray later = json("{'version': 99, 'context': 'lab', 'job': {}}");
        writeFile(folder.filePath("later.json"), later);
        const DraftStore store(folder.path(), "lab");
        const DraftStore::Findings found = store.findUnfinished();
        QVERIFY(!found.newest);
        QCOMPARE(found.complaints, QStringList{"A damaged file was set aside as " + path + ".damaged."});
        QCOMPARE(readFile(path + ".damaged"), bytes);
        QCOMPARE(store.findUnfinished().complaints, QStringList());
        QCOMPARE(readFile(folder.filePath("later.json")), later);
    }

    void aTemplateThatCannotBeReadIsNeverWrittenOver()
    {
        const QTemporaryDir folder;
        const Templates templates(folder.path());
        const QByteArray later = json("{'gpuperchTemplate': 2}");
        writeFile(templates.pathOf("later"), later);
        VERIFY_CONTAINS(errorOf(templates.save("later", {}, true)), "from a later gpuperch");
        QCOMPARE(readFile(templates.pathOf("later")), later);

        writeFile(templates.pathOf("torn"), "{ cut off");
        VERIFY_CONTAINS(errorOf(templates.save("torn", {}, true)), "torn.json.damaged");
        QCOMPARE(errorOf(templates.save("torn", {}, false)), "");
        QCOMPARE(errorOf(templates.save("torn", {}, true)), "");
        QCOMPARE(readFile(templates.pathOf("torn") + ".damaged"), "{ cut off");
    }
};

REGISTER_SUITE(DraftsTest);
#include "draftstest.moc"
