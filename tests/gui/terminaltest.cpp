#include "tests/support/random.h"
#include "tests/support/suite.h"
#include "widgets/console/terminalview.h"

#include <QApplication>
#include <QScrollBar>
#include <QShortcut>
#include <QSignalSpy>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

class ProbedTerminal : public TerminalView
{
public:
    ProbedTerminal()
    {
        connect(this, &TerminalView::typed, this, [this](const QByteArray &bytes) { m_typed += bytes; });
        resize(600, 200);
        show();
    }

    using TerminalView::rowAt;

    QByteArray takeTyped() { return std::exchange(m_typed, {}); }
    [[nodiscard]] QPoint pointAt(qint64 line, int column) const
    {
        return cellRect({line, column}).topLeft() + QPoint(1, 1);
    }

    QByteArray press(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
    {
        QTest::keyClick(this, key, modifiers);
        return takeTyped();
    }

    void printNumbers(int count)
    {
        for (int number = 1; number <= count; ++number)
            feed(QByteArray::number(number) + "\r\n");
    }

    void turnWheel(int angle)
    {
        QWheelEvent event({}, {}, {}, {0, angle}, Qt::NoButton, Qt::NoModifier, Qt::NoScrollPhase, false);
        QApplication::sendEvent(viewport(), &event);
    }

private:
    QByteArray m_typed;
};

QByteArray randomControlSequence(Random &random)
{
    static const QStringList numbers{"",   "0",  "1",  "2",  "3",  "4",    "5",    "6",    "7",
                                     "12", "38", "48", "69", "80", "1047", "1048", "1049", "99999999999"};
    QString sequence = "\033[" + random.oneOf({"", "", "", "?", "?", ">"});
    for (int count = random.below(20) == 0 ? 30 : random.below(3); count > 0; --count)
        sequence += random.oneOf(numbers) + (count > 1 ? random.oneOf({";", ";", ":"}) : "");
    sequence += random.below(8) == 0 ? random.oneOf({" ", "!", "\"", "$", "'"}) : "";
    sequence += random.below(3) == 0 ? random.oneOf({"h", "l", "r", "H"}) : QChar('@' + random.below(63));
    return sequence.toUtf8();
}

QByteArray randomTerminalBytes(Random &random)
{
    switch (random.below(6)) {
    case 0:
        return {1, char(random.below(256))};
    case 1:
        return (random.oneOf({"\033", "\033", "\033#", "\033(", "\033 "}) + QChar('0' + random.below(79))).toUtf8();
    case 2:
        return random
            .oneOf({"x", "日", "📈", "\u0301", "\u3099", "\u200b", "\u0085", "\r\n", "\t", "\b", "\0337", "\0338"})
            .repeated(1 + random.below(random.flip() ? 2 : 40))
            .toUtf8();
    default:
        return randomControlSequence(random);
    }
}

} // namespace

class TerminalTest : public QObject
{
    Q_OBJECT

private slots:
    void keysBecomeBytes()
    {
        ProbedTerminal terminal;
        QTest::keyClicks(&terminal, "ls -A");
        QCOMPARE(terminal.takeTyped(), "ls -A");
        QCOMPARE(terminal.press(Qt::Key_Return), "\r");
        QCOMPARE(terminal.press(Qt::Key_Tab), "\t");
        QCOMPARE(terminal.press(Qt::Key_Backtab, Qt::ShiftModifier), "\033[Z");
        QCOMPARE(terminal.press(Qt::Key_Escape), "\033");
        QCOMPARE(terminal.press(Qt::Key_Backspace, Qt::ShiftModifier), "\x7f");
        QCOMPARE(terminal.press(Qt::Key_Space, Qt::ShiftModifier), " ");
        QCOMPARE(terminal.press(Qt::Key_Space, Qt::ControlModifier), QByteArray(1, 0));
        QCOMPARE(terminal.press(Qt::Key_J, Qt::ControlModifier), "\n");
        QCOMPARE(terminal.press(Qt::Key_B, Qt::AltModifier), "\033b");
        QCOMPARE(terminal.press(Qt::Key_Delete), "\033[3~");
        QCOMPARE(terminal.press(Qt::Key_F1), "\033OP");
        QCOMPARE(terminal.press(Qt::Key_F10), "\033[21~");
        QCOMPARE(terminal.press(Qt::Key_Left, Qt::ControlModifier), "\033[1;5D");
        QCOMPARE(terminal.press(Qt::Key_Up), "\033[A");
        terminal.feed("\033[?1h");
        QCOMPARE(terminal.press(Qt::Key_Up), "\033OA");

        QInputMethodEvent composed;
        composed.setCommitString("日本");
        QApplication::sendEvent(&terminal, &composed);
        QCOMPARE(terminal.takeTyped(), "日本");
    }

    void shortcutsYieldUntilTheProgramEnds()
    {
        ProbedTerminal terminal;
        terminal.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&terminal));
        int triggered = 0;
        for (const Qt::Key key : {Qt::Key_C, Qt::Key_D, Qt::Key_F, Qt::Key_N, Qt::Key_Q, Qt::Key_W}) {
            new QShortcut(Qt::CTRL | key, &terminal, [&triggered] { ++triggered; });
            QCOMPARE(terminal.press(key, Qt::ControlModifier), QByteArray(1, char(key - Qt::Key_At)));
        }
        QCOMPARE(triggered, 0);
        QCOMPARE(terminal.press(Qt::Key_Tab, Qt::ControlModifier), "");
        terminal.stopInput();
        QCOMPARE(terminal.press(Qt::Key_W, Qt::ControlModifier), "");
        QCOMPARE(triggered, 1);
    }

    void paintsColours()
    {
        ProbedTerminal terminal;
        terminal.feed("\033[1;31mx\033[0;48;2;10;200;30m \033[48;5;21m \033[m");
        QCOMPARE(terminal.rowAt(0).styleAt(0), (TextStyle{.foreground = TextColor::indexed(1), .isBold = true}));
        const QImage image = terminal.viewport()->grab().toImage();
        QCOMPARE(image.pixelColor(terminal.pointAt(0, 1)), QColor(10, 200, 30));
        QCOMPARE(image.pixelColor(terminal.pointAt(0, 2)), QColor(0, 0, 255));
    }

    void placesWideAndCombiningCharacters()
    {
        ProbedTerminal terminal;
        for (const char byte : QByteArray("a日e\u0301!"))
            terminal.feed({&byte, 1});
        QCOMPARE(terminal.text(), "a日e\u0301!");
        QCOMPARE(terminal.rowAt(0).textAt(4).toString(), "!");
        QCOMPARE(terminal.feed("\033[6n"), "\033[1;6R");
    }

    void resizingKeepsTheText()
    {
        ProbedTerminal terminal;
        terminal.printNumbers(30);
        terminal.feed("$ ");
        const QString text = terminal.text();
        const QSignalSpy resized(&terminal, &TerminalView::screenResized);
        for (const QSize size : {QSize(300, 90), QSize(800, 400)}) {
            const QSize before = terminal.screenSize();
            terminal.resize(size);
            QTRY_VERIFY(terminal.screenSize() != before);
            QCOMPARE(resized.last().first().toSize(), terminal.screenSize());
            QCOMPARE(terminal.text(), text);
        }
        terminal.feed("ls");
        QCOMPARE(terminal.text(), text + "ls");
    }

    void shrinkingKeepsTheCursorBelowTheText()
    {
        TerminalScreen screen;
        screen.feed("1\r\n2\r\n3\r\n4\r\n5\r\n");
        screen.resize({80, 3});
        screen.feed("6");
        QCOMPARE(screen.rowAt(4).text(), "5");
        QCOMPARE(screen.rowAt(5).text(), "6");
    }

    void resizingPaintsNothing()
    {
        TerminalScreen screen;
        screen.feed("\033[7;44m");
        screen.resize(screen.size() * 2);
        QCOMPARE(screen.rowAt(0).columns(), 0);
        screen.feed("x");
        QCOMPARE(screen.rowAt(0).styleAt(0), (TextStyle{.background = TextColor::indexed(4), .isReversed = true}));
    }

    void theScrollbackIsBoundedAndKeepsItsPlace()
    {
        ProbedTerminal terminal;
        terminal.printNumbers(6000);
        QCOMPARE(terminal.text().count('\n') + 2, TerminalScreen::maxHistory + terminal.screenSize().height());
        QTRY_COMPARE(terminal.verticalScrollBar()->value(), TerminalScreen::maxHistory);

        terminal.turnWheel(120);
        const qint64 top = terminal.topLine();
        terminal.printNumbers(100);
        QCOMPARE(terminal.topLine(), top);
        terminal.press(Qt::Key_A);
        QVERIFY(terminal.topLine() > top + 100);

        terminal.feed("\033[H\033[2J\033[3J");
        QCOMPARE(terminal.text(), "");
    }

    void aFullScreenProgramLeavesNoTrace()
    {
        ProbedTerminal terminal;
        terminal.printNumbers(50);
        const QString before = terminal.text();
        terminal.feed("\033[?1049h\033[Heditor-\033[3b");
        QCOMPARE(terminal.text(), "editor----");
        terminal.turnWheel(-120);
        QCOMPARE(terminal.takeTyped(), "\033[B\033[B\033[B");
        terminal.printNumbers(50);
        terminal.feed("\033[?1049l");
        QCOMPARE(terminal.text(), before);
    }

    void selectsAndCopies()
    {
        ProbedTerminal terminal;
        terminal.feed("one two\r\nsee /data/run-1 now\r\n");
        QTest::mousePress(terminal.viewport(), Qt::LeftButton, {}, terminal.pointAt(0, 4));
        QTest::mouseMove(terminal.viewport(), terminal.pointAt(1, 3));
        QTest::mouseRelease(terminal.viewport(), Qt::LeftButton, {}, terminal.pointAt(1, 3));
        QCOMPARE(terminal.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier), "");
        QCOMPARE(QApplication::clipboard()->text(), "two\nsee");

        QTest::mouseDClick(terminal.viewport(), Qt::LeftButton, {}, terminal.pointAt(1, 7));
        QCOMPARE(terminal.selectedText(), "/data/run-1");

        const QByteArray wrapped(terminal.screenSize().width() + 5, 'x');
        terminal.feed(wrapped);
        QVERIFY(terminal.text().endsWith(wrapped));
    }

    void pastesTextButNoCommands()
    {
        ProbedTerminal terminal;
        QApplication::clipboard()->setText("a\r\nb\033[201~\n");
        QCOMPARE(terminal.press(Qt::Key_V, Qt::ControlModifier | Qt::ShiftModifier), "a\rb[201~\r");
        terminal.feed("\033[?2004h");
        QCOMPARE(terminal.press(Qt::Key_Insert, Qt::ShiftModifier), "\033[200~a\rb[201~\r\033[201~");

        if (!QApplication::clipboard()->supportsSelection())
            QSKIP("This platform has no selection to paste.");
        QApplication::clipboard()->setText("c", QClipboard::Selection);
        QTest::mouseClick(terminal.viewport(), Qt::MiddleButton);
        QCOMPARE(terminal.takeTyped(), "\033[200~c\033[201~");
    }

    void survivesRandomBytesAtAnySize()
    {
        forSeeds(300, [](Random &random) {
            TerminalScreen screen;
            for (int step = 0; step < 500; ++step) {
                if (random.below(25) == 0)
                    screen.resize({random.below(40), random.below(12)});
                screen.feed(randomTerminalBytes(random));
                QVERIFY(QRect({}, screen.size()).contains(screen.cursor()));
            }
            for (qint64 line = screen.firstLine(); line < screen.screenLine() + screen.size().height(); ++line)
                QVERIFY(screen.rowAt(line).text().isValidUtf16());
            screen.feed("\033\\\033cok");
            QCOMPARE(screen.rowAt(screen.screenLine()).text().trimmed(), "ok");
        });
    }

    void paintsRandomBytes()
    {
        forSeeds(10, [](Random &random) {
            ProbedTerminal terminal;
            terminal.resize(1 + random.below(400), 1 + random.below(200));
            for (int step = 0; step < 500; ++step)
                terminal.feed(randomTerminalBytes(random));
            terminal.selectAll();
            QVERIFY(!terminal.grab().isNull());
        });
    }
};

REGISTER_SUITE(TerminalTest);
#include "terminaltest.moc"
