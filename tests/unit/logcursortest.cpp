#include "k8s/streams/logcursor.h"

#include "tests/support/random.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::k8s;
using namespace gpuperch::test;

class LogCursorTest : public QObject
{
    Q_OBJECT

private slots:
    void readsTimesInAnyZone()
    {
        LogCursor cursor;
        const QList<LogPiece> pieces = cursor.read("1970-01-01T00:00:10.5Z a\n1970-01-01T01:00:11+01:00  b c\n");
        QCOMPARE(pieces.size(), 2);
        QCOMPARE(pieces[0].nanoseconds, 10'500'000'000);
        QCOMPARE(pieces[1].nanoseconds, 11'000'000'000);
        QCOMPARE(pieces[1].text, " b c\n");
    }

    void whatHasNoTimeIsNoLog()
    {
        LogCursor cursor;
        QVERIFY(cursor.read("unable to retrieve container logs for containerd://1").isEmpty());
        VERIFY_CONTAINS(cursor.remark(), "unable to retrieve");
    }

    void dropsAnywhereLeaveNoGapAndNoRepeat()
    {
        forSeeds(500, [](Random &random) {
            // Equal times, equal texts, and times slightly out of order, as from a program's two streams.
            QList<std::pair<qint64, QByteArray>> lines;
            QByteArray whole;
            for (qint64 clock = 1'800'000'000'000, count = 40; count > 0; --count) {
                clock += random.flip() ? 0 : random.below(900);
                const qint64 time = clock - (lines.isEmpty() ? 50 : random.below(50));
                whole += lines.emplace_back(time, random.oneOf({"\n", "same\n", "a\rb c\n"}).toUtf8()).second;
            }

            LogCursor cursor;
            QByteArray given;
            for (int readingsLeft = 8; readingsLeft >= 0; --readingsLeft) {
                QByteArray reply;
                for (const auto &[time, text] : std::as_const(lines)) {
                    if (time >= cursor.resumeFrom() * 1000)
                        reply += QDateTime::fromMSecsSinceEpoch(time, Qt::UTC).toString(Qt::ISODateWithMs).toUtf8()
                                 + ' ' + text;
                }
                reply.truncate(readingsLeft > 0 ? random.below(reply.size()) : reply.size());
                cursor.beginReading();
                for (qsizetype start = 0, size = 0; start < reply.size(); start += size) {
                    size = 1 + random.below(60);
                    for (const LogPiece &piece : cursor.read(reply.mid(start, size)))
                        given += piece.text;
                }
            }
            QCOMPARE(given, whole);
        });
    }
};

REGISTER_SUITE(LogCursorTest);

#include "logcursortest.moc"
