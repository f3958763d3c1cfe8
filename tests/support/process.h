#pragma once

#include "base/json.h"

#include <QProcess>
#include <QUrl>

namespace gpuperch::test {

struct Outcome
{
    int status = -1;
    QString out;
    QString err;

    [[nodiscard]] Json json() const { return parseJson(out.toUtf8()); }
    /// Empty if it is.
    [[nodiscard]] QString unlessStatusIs(int expected) const
    {
        return status == expected ? QString() : QString::number(status) + ' ' + err;
    }
};

/// A child process that is waited for with the event loop running, and is ended with this object.
class Process
{
public:
    Process(const QString &program, const QStringList &arguments, const QByteArray &input = {});
    ~Process();
    Q_DISABLE_COPY_MOVE(Process)

    /// Waits for the next line of standard output; empty if the process ends first.
    [[nodiscard]] QString nextLine();
    /// Waits for `text` on standard error, which this uses up.
    [[nodiscard]] bool comesToSay(const QString &text);
    [[nodiscard]] Outcome finish();
    [[nodiscard]] Outcome interrupt();

private:
    QProcess m_process;
};

[[nodiscard]] QString gpuperchPath();
/// `line` is split as a shell would.
[[nodiscard]] QStringList wordsIn(const QString &line);
[[nodiscard]] Outcome runGpuperch(const QString &line, const QByteArray &input = {});

/// The body of a reply with status 200, or nothing.
[[nodiscard]] QByteArray fetch(const QUrl &url);
[[nodiscard]] bool isListening(int port);

} // namespace gpuperch::test

/// Fails with the program's own words unless it ended with `expected`.
#define VERIFY_STATUS(outcome, expected)                                                                               \
    do {                                                                                                               \
        const QString complaint = (outcome).unlessStatusIs(expected);                                                  \
        QVERIFY2(complaint.isEmpty(), qUtf8Printable(complaint));                                                      \
    } while (false)
