#include "k8s/volumes/tarstream.h"

#include "tests/support/await.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

QByteArray packed(const QString &source, const QString &name)
{
    QByteArray tar;
    const auto append = [&tar](const QByteArray &piece) { return !tar.append(piece).isEmpty(); };
    return k8s::packTar(source, name, append, [](qint64) {}) ? tar : QByteArray();
}

Result<TransferReport> unpacked(QByteArray tar, const QString &folder)
{
    return k8s::unpackTar(QDir::home().filePath(folder), [&tar] { return std::exchange(tar, {}); }, [](qint64) {});
}

} // namespace

class TarStreamTest : public QObject
{
    Q_OBJECT

private slots:
    void nothingLandsOutsideTheTarget()
    {
        const QString file = writeFile("source", "new");
        const QString outside = writeFile("outside/kept", "old");
        QDir::home().mkdir("target");
        QFile::link(QDir::home().filePath("outside"), QDir::home().filePath("target/folder-link"));
        QFile::link(outside, QDir::home().filePath("target/file-link"));

        for (const QString &name :
             QStringList{"../outside/kept", "a/../../outside/kept", outside, "folder-link/kept", "file-link"}) {
            const TransferReport report = unpacked(packed(file, name), "target").value();
            QCOMPARE(report.files, 0);
            QCOMPARE(report.skipped.size(), 1);
            QCOMPARE(readFile(outside), "old");
        }
    }

    void aBrokenStreamLeavesTheOldFile()
    {
        const QByteArray tar = packed(writeFile("big", QByteArray(200'000, 'x')), "weights");
        const QString old = writeFile("checkpoints/weights", "old");
        VERIFY_CONTAINS(errorOf(unpacked(tar.first(100'000), "checkpoints")), "broke off");
        QCOMPARE(readFile(old), "old");
        QCOMPARE(QDir(QDir::home().filePath("checkpoints")).entryList(QDir::Files), QStringList{"weights"});
        QCOMPARE(unpacked(tar, "checkpoints").value().bytes, 200'000);
    }
};

REGISTER_SUITE(TarStreamTest);
#include "tarstreamtest.moc"
