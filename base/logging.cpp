#include "base/logging.h"

#include "base/text.h"

#include <QMutex>
#include <QTime>

#include <cstdio>

namespace gpuperch {

Q_LOGGING_CATEGORY(lcHttp, "gpuperch.http", QtCriticalMsg)
Q_LOGGING_CATEGORY(lcLogin, "gpuperch.login", QtCriticalMsg)
Q_LOGGING_CATEGORY(lcCache, "gpuperch.cache", QtCriticalMsg)
Q_LOGGING_CATEGORY(lcSubmit, "gpuperch.submit", QtCriticalMsg)
Q_LOGGING_CATEGORY(lcJobs, "gpuperch.jobs", QtCriticalMsg)
Q_LOGGING_CATEGORY(lcForward, "gpuperch.forward", QtCriticalMsg)
Q_LOGGING_CATEGORY(lcFiles, "gpuperch.files", QtCriticalMsg)
Q_LOGGING_CATEGORY(lcStorage, "gpuperch.storage", QtCriticalMsg)
Q_LOGGING_CATEGORY(lcWindow, "gpuperch.window", QtCriticalMsg)

namespace {

constexpr auto categoryPrefix = "gpuperch."_L1;
constexpr qsizetype maxKeptLines = 1000;

struct Log
{
    QMutex mutex;
    QStringList lines;
    LogOutput output = LogOutput::Memory;
    QtMessageHandler earlierHandler = nullptr;
};

Q_GLOBAL_STATIC(Log, theLog)

void handleMessage(QtMsgType type, const QMessageLogContext &context, const QString &message)
{
    if (theLog.isDestroyed())
        return;
    const QLatin1StringView category(context.category);
    if (!category.startsWith(categoryPrefix)) {
        theLog->earlierHandler(type, context, message);
        return;
    }
    // A message may quote the cluster, whose text must not drive a terminal.
    const QString line = u"%1 %2: %3"_s.arg(QTime::currentTime().toString(Qt::ISODateWithMs),
                                            category.sliced(categoryPrefix.size()), oneLine(message));
    const QMutexLocker lock(&theLog->mutex);
    theLog->lines.append(line);
    if (theLog->lines.size() > maxKeptLines)
        theLog->lines.removeFirst();
    if (theLog->output == LogOutput::MemoryAndStandardError)
        std::fputs(qUtf8Printable(line + u'\n'), stderr);
}

} // namespace

QString logSummaryOf(const Error &error)
{
    static const QStringList kinds =
        u"bad-input not-found taken forbidden unauthorized refused unreachable cancelled incompatible"_s.split(u' ');
    return kinds.value(error.kind) + (error.httpStatus == 0 ? QString() : u" (HTTP %1)"_s.arg(error.httpStatus));
}

void startLogging(LogOutput output)
{
    // Qt's own way of asking for log lines works too.
    theLog->output = qEnvironmentVariableIsSet("QT_LOGGING_RULES") ? LogOutput::MemoryAndStandardError : output;
    if (const QtMessageHandler earlier = qInstallMessageHandler(handleMessage); earlier != handleMessage)
        theLog->earlierHandler = earlier;
    // The job table would log each repaint, and the browser engine would announce itself.
    QLoggingCategory::setFilterRules(u"gpuperch.*=true\ngpuperch.table.debug=false\nqt.webenginecontext.info=false"_s);
}

QStringList recentLogLines()
{
    const QMutexLocker lock(&theLog->mutex);
    return theLog->lines;
}

} // namespace gpuperch
