#include "tests/fuzz/targets.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

// The fuzzers' starting points, and every input with which they once found a fault.
class FuzzSeedsTest : public QObject
{
    Q_OBJECT

private slots:
    void keepsEveryProperty_data()
    {
        QTest::addColumn<QString>("target");
        for (const QString &target : m_targets.keys()) {
            const QStringList seeds = QDir(sourcePath("tests/fuzz/seeds/" + target)).entryList(QDir::Files);
            QVERIFY2(!seeds.isEmpty(), qUtf8Printable(target));
            for (const QString &seed : seeds)
                QTest::newRow(qUtf8Printable(target + '/' + seed)) << target;
        }
    }

    void keepsEveryProperty()
    {
        QFETCH(const QString, target);
        try {
            m_targets[target](readFile(sourcePath("tests/fuzz/seeds/") + QTest::currentDataTag()));
        } catch (const fuzz::BrokenProperty &broken) {
            QFAIL(broken.what());
        }
    }

private:
    const QMap<QString, void (*)(const QByteArray &)> m_targets{
        {"commandline", fuzz::commandline}, {"escapes", fuzz::escapes},   {"events", fuzz::events},
        {"framing", fuzz::framing},         {"protobuf", fuzz::protobuf}, {"quantity", fuzz::quantity},
        {"streams", fuzz::streams},         {"yaml", fuzz::yaml},
    };
};

REGISTER_SUITE(FuzzSeedsTest);
#include "fuzzseedstest.moc"
