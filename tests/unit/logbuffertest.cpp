#include "models/tables/logbuffer.h"

#include "models/tables/logsearch.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <QElapsedTimer>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

LogBuffer bufferOf(const QByteArray &bytes, LogLimits limits = {})
{
    LogBuffer buffer(limits);
    buffer.append({{.text = bytes}});
    return buffer;
}

QList<LogLine> linesIn(const LogBuffer &buffer)
{
    QList<LogLine> lines;
    for (qint64 number = buffer.firstLine(); number < buffer.endLine(); ++number)
        lines.append(buffer.line(number));
    return lines;
}

QStringList textsIn(const LogBuffer &buffer)
{
    QStringList texts;
    for (const LogLine &line : linesIn(buffer))
        texts.append(line.text);
    return texts;
}

TextStyle styleAfter(const QByteArray &parameters)
{
    return bufferOf("\033[" + parameters + "mx").line(0).spans.value(0).style;
}

QByteArray randomLogBytes(Random &random)
{
    static const QList<QByteArray> parts =
        QByteArray(
            "loss| |é|📈|日本|\n|\n|\r|\r\n|\b|\t|\a|\033|\033[|\033[A|\033[2B|\033[K|\033[2K|\033[3D|\033[1;31m|"
            "\033[0m|\033[38;2;1;2;3m|\033]0;title\a|\033]8;;|\033\\|\033(B|\xe2\x96|\xff|;|7|m")
            .split('|');
    QByteArray bytes;
    for (int count = random.below(120); count > 0; --count)
        bytes += random.below(12) == 0 ? QByteArray(1, char(random.below(256))) : parts[random.below(parts.size())];
    return bytes;
}

} // namespace

class LogBufferTest : public QObject
{
    Q_OBJECT

private slots:
    void readsAsATerminalWould_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QStringList>("lines");
        const auto add = [](const char *name, const QByteArray &bytes, const QStringList &lines) {
            QTest::newRow(name) << bytes << lines;
        };
        add("lines", "a\n\nb\nc", {"a", "", "b", "c"});
        add("CRLF", "a\r\nb\r\r\n", {"a", "b"});
        add("bare return", "50%\r", {"50%"});
        add("shorter redraw", "loss 10.25\rloss 9.1\n", {"loss 9.1"});
        add("Keras", "1/9 [>..]\b\b\b\b\b\b\b\b\b\r2/9 [=>.]\n", {"2/9 [=>.]"});
        add("spinner", "wait 📈\b/\b-", {"wait -"});
        add("nested tqdm", "\router 0\n\rinner 0\033[A\n\rinner 1\033[A\router 1\n\n", {"outer 1", "inner 1"});
        add("erased block", "a\nb\r\033[2K\033[1A\033[2Kc\nd", {"c", "d"});
        add("erase to the end", "abc\b\033[K\nd\r\033[K", {"ab", ""});
        add("up past the start", "a\n\033[99Ab", {"b"});
        add("tabs", "a\tb\t\tc", {"a       b               c"});
        add("other escapes", "\033]0;title\aa\033]8;;x\033\\b\033[?25l\033(Bc\033[2J\a\x7f\xc2\x9b", {"abc"});
        add("endless title", "a\033]0;oops\nb", {"a", "b"});
        add("bad UTF-8", "\xff|\xe2\x96|\xc0\x80|\xed\xa0\x80", {"\ufffd|\ufffd|\ufffd|\ufffd"});
    }

    void readsAsATerminalWould()
    {
        QFETCH(const QByteArray, bytes);
        QFETCH(const QStringList, lines);
        QCOMPARE(textsIn(bufferOf(bytes)), lines);
    }

    void readsStyles()
    {
        QCOMPARE(styleAfter("31;104"), (TextStyle{TextColor::indexed(1), TextColor::indexed(12)}));
        QCOMPARE(styleAfter("38;5;208;1"), (TextStyle{.foreground = TextColor::indexed(208), .isBold = true}));
        for (const QByteArray form : {"48;2;1;2;3", "48:2:1:2:3", "48:2::1:2:3"})
            QCOMPARE(styleAfter(form), TextStyle{.background = TextColor::rgb(1, 2, 3)});
        QCOMPARE(styleAfter("2;3;4"), (TextStyle{.isDim = true, .isItalic = true, .isUnderlined = true}));
        for (const QByteArray undone : {"1;2;3;4;31;41;22;23;24;39;49", "1;31;", "4;4:0", "58;5;1"})
            QCOMPARE(styleAfter(undone), TextStyle());
        QCOMPARE(bufferOf("a\033[1mb\033[mc").line(0).spans, (QList<LogLine::Span>{{1, {.isBold = true}}, {2, {}}}));
    }

    void eachSourceHasItsOwnLineAndStyle()
    {
        LogBuffer buffer;
        buffer.append({{"a", "\033[1m10%"}, {"b", "caf\xc3"}, {"a", "\r20%\n"}});
        QCOMPARE(buffer.append({{"b", "\xa9\n"}, {"a", "\033[A30%"}}), (QList<qint64>{0, 1}));
        QCOMPARE(textsIn(buffer), (QStringList{"30%", "café"}));
        QVERIFY(buffer.line(0).spans.first().style.isBold);
        QVERIFY(buffer.line(1).spans.isEmpty());
        QCOMPARE(buffer.sources().at(buffer.line(1).source), "b");
    }

    void dropsTheOldestAndCountsThem()
    {
        const LogBuffer buffer = bufferOf("1\n2\n3\nabc📈d\n", {.lines = 2, .lineLength = 4});
        QCOMPARE(buffer.firstLine(), 2);
        QCOMPARE(textsIn(buffer), (QStringList{"3", "abc"}));
        QVERIFY(buffer.line(3).isCut);
    }

    void aProgressBarStaysOneLine()
    {
        const QByteArray updates = QByteArray("\r 42%|####      | 4200/10000 [00:42<00:58, 99.9it/s]").repeated(1000);
        LogBuffer buffer;
        QElapsedTimer clock;
        clock.start();
        for (qsizetype sent = 0; sent < 20'000'000; sent += updates.size())
            buffer.append({{.text = updates}});
        QVERIFY(clock.elapsed() < 10'000);
        QCOMPARE(buffer.endLine(), 1);
        QVERIFY(buffer.bytes() < 1000);
    }

    void anyCuttingGivesTheSameLines()
    {
        forSeeds(2000, [](Random &random) {
            const QByteArray bytes = randomLogBytes(random);
            const LogLimits limits{.lines = 1 + random.below(30), .lineLength = 1 + random.below(60)};
            LogBuffer cut(limits);
            for (qsizetype start = 0, length = 0; start < bytes.size(); start += length) {
                length = random.below(6);
                cut.append({{.text = bytes.mid(start, length)}});
            }
            QCOMPARE(linesIn(cut), linesIn(bufferOf(bytes, limits)));
        });
    }

    void theBoundsHoldAndTheSearchKeepsUp()
    {
        forSeeds(300, [](Random &random) {
            const LogLimits limits{1 + random.below(40), 1000 + random.below(3000), 1 + random.below(40)};
            LogBuffer buffer(limits);
            LogSearch search(buffer);
            search.setText("LOSS");
            for (int round = 0; round < 10; ++round) {
                search.update(buffer.append({{random.oneOf({"a", "b", "c"}), randomLogBytes(random)}}));
                QVERIFY(buffer.endLine() - buffer.firstLine() <= limits.lines);
                QVERIFY(buffer.bytes() <= limits.bytes);
                for (const LogLine &line : linesIn(buffer)) {
                    QVERIFY(line.text.size() <= limits.lineLength && line.text.isValidUtf16());
                    QVERIFY(line.spans.isEmpty() || line.spans.last().start < line.text.size());
                }
                QCOMPARE(search.count(), textsIn(buffer).join('\n').count("loss", Qt::CaseInsensitive));
                random.flip() ? search.goForward() : search.goBack();
                QVERIFY(search.position() <= search.count());
            }
        });
    }

    void theSearchWrapsAround()
    {
        const LogBuffer buffer = bufferOf("nan NaN\nfine\nnan\nfine\n");
        LogSearch search(buffer);
        search.setText("nan");
        search.goNear(3);
        QCOMPARE(search.position(), 3);
        for (const int expected : {1, 2, 3}) {
            search.goForward();
            QCOMPARE(search.position(), expected);
        }
        for (const int expected : {2, 1, 3}) {
            search.goBack();
            QCOMPARE(search.position(), expected);
        }
    }
};

REGISTER_SUITE(LogBufferTest);
#include "logbuffertest.moc"
