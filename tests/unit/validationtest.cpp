#include "models/planning/validation.h"

#include "models/formats/flags/submitflags.h"
#include "models/rules/input/logdir.h"
#include "tests/support/random.h"
#include "tests/support/randomspec.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

JobSpec specOf(const QString &flags)
{
    JobSpec spec = specFromText("-i python " + flags).value();
    spec.name = spec.name.isEmpty() ? "run" : spec.name;
    spec.nameSpace = "team";
    return spec;
}

const ClusterFacts oneClaim{.consulted = true, .claims = QList<ClaimFacts>{{"data"}}};

} // namespace

class ValidationTest : public QObject
{
    Q_OBJECT

private slots:
    void namesTheFieldAndOffersAFix_data()
    {
        QTest::addColumn<Field>("field");
        QTest::addColumn<QString>("message");
        QTest::addColumn<QString>("fix");
        const QList<std::tuple<const char *, Field, QString, QString>> rows{
            {"My_Run", Field::Name, "cannot name a job", "Use my-run"},
            {"-i Team/Model", Field::Image, "not an image name", ""},
            {"-i https://registry.example/a", Field::Image, "not an image name", ""},
            {"--command", Field::Command, "command is empty", ""},
            {"--working-dir src", Field::WorkingDir, "full path", ""},
            {"-e A=1 -e A=2", Field::Environment, "A is set twice", ""},
            {"-e A=SECRET:hub", Field::SecretEnvironment, "one of its keys", ""},
            {"-g 1.5", Field::Gpus, "whole GPUs", "Use 2"},
            {"-g two", Field::Gpus, "not a number of GPUs", ""},
            {"--cpu 4 --cpu-limit 2", Field::CpuLimit, "below the request", "Use 4"},
            {"--memory 512m", Field::Memory, "Did you mean 512Mi?", "Use 512Mi"},
            {"--memory 16GB", Field::Memory, "Did you mean 16Gi?", "Use 16Gi"},
            {"--shm-size lots", Field::SharedMemory, "not a size", ""},
            {"-v data:/data", Field::Volumes, "full path", ""},
            {"-v /a:/data -v /b:/data/", Field::Volumes, "already at /data", ""},
            {"--pvc gone:/data", Field::Volumes, "no claim gone in team", "Create gone"},
            {"--new-pvc claimname=data,size=1Gi,path=/d", Field::Volumes, "already exists", "Use the existing claim"},
            {"--tensorboard", Field::LogDir, "needs a volume", "Add a volume at /logs"},
            {"--pvc data:/data --logdir /data2/tb", Field::LogDir, "not on a volume", "Use /data/logs/run"},
            {"--pvc data:/data --logdir /data/../tb", Field::LogDir, "not on a volume", "Use /data/logs/run"},
            {"--pvc data:/data --logdir metrics", Field::LogDir, "no working directory", "Use /data/logs/run"},
            {"--pvc data:/data:ro --logdir /data/tb", Field::LogDir, "read-only", ""},
            {"--run-as-uid root", Field::User, "whole number", ""},
            {"--time-limit 12", Field::TimeLimit, "like 90m", ""},
        };
        for (const auto &[flags, field, message, fix] : rows)
            QTest::newRow(flags) << field << message << fix;
    }

    void namesTheFieldAndOffersAFix()
    {
        QFETCH(const Field, field);
        QFETCH(const QString, message);
        QFETCH(const QString, fix);
        const JobSpec spec = specOf(QTest::currentDataTag());
        const Problems problems = validate(spec, oneClaim);
        QCOMPARE(problems.size(), 1);
        QCOMPARE(problems[0].field, field);
        VERIFY_CONTAINS(problems[0].message, message);
        QCOMPARE(problems[0].fixes.value(0).label, fix);

        for (const Fix &each : problems[0].fixes) {
            JobSpec fixed = spec;
            each.apply(fixed);
            QCOMPARE(validate(fixed, oneClaim).value(0).message, "");
        }
    }

    void resolvesTheLogsDirectory()
    {
        QCOMPARE(effectiveLogDir(specOf("-v /a:/project --working-dir /project --logdir metrics/")),
                 "/project/metrics");
        QCOMPARE(effectiveLogDir(specOf("-v /a:/data -v /b:/logs --tensorboard")), "/logs/run");
        QCOMPARE(effectiveLogDir(specOf("-v /a:/data --interactive --tensorboard")), "/data/logs");
        QCOMPARE(logVolumeIndex(specOf("-v /a:/data/tb -v /b:/data --logdir /data/tb")), 0);
    }

    void acceptsOrdinaryJobs()
    {
        forSeeds(500, [](Random &random) {
            JobSpec spec = randomSpec(random);
            spec.nameSpace = "team";
            for (const Problem &problem : validate(spec, {}))
                QVERIFY2(problem.severity == Problem::Warning, qUtf8Printable(problem.message));
        });
    }
};

REGISTER_SUITE(ValidationTest);
#include "validationtest.moc"
