#include "app/cli/output.h"

#include "base/yamlwriter.h"
#include "models/formats/flags/submitflags.h"
#include "platform/terminal.h"

#include <QDateTime>
#include <Qt>

#include <cstdio>

namespace gpuperch::cli {
namespace {

constexpr qsizetype columnGap = 3;
constexpr qsizetype maxLineLength = 4000;
constexpr qsizetype printedAtOnce = 16 * 1024;

std::optional<QString> outputFault;

void writeResult(const QByteArray &bytes)
{
    if (!outputFault)
        outputFault = writeToStandardOutput(bytes);
}

void write(std::FILE *stream, const QByteArray &bytes)
{
    std::fwrite(bytes.constData(), 1, static_cast<size_t>(bytes.size()), stream);
    std::fflush(stream);
}

} // namespace

void printText(const QString &text)
{
    const auto isUnsafe = [](QChar character) {
        return isControl(character) && character != u'\n' && character != u'\t';
    };
    if (std::ranges::none_of(text, isUnsafe)) {
        writeResult(text.toUtf8());
        return;
    }
    QString safe;
    for (const QChar character : text) {
        if (isUnsafe(character))
            safe += u"\\u%1"_s.arg(int{character.unicode()}, 4, 16, QChar(u'0'));
        else
            safe += character;
    }
    writeResult(safe.toUtf8());
}

void printRaw(const QByteArray &bytes)
{
    writeResult(bytes);
}

void printRawError(const QByteArray &bytes)
{
    // This is a remote command's output too, so its loss is a failure.
    const auto size = static_cast<size_t>(bytes.size());
    if (std::fwrite(bytes.constData(), 1, size, stderr) != size && !outputFault)
        outputFault = qt_error_string();
}

void printLine(const QString &line)
{
    printText(oneLine(line, maxLineLength) + u'\n');
}

void printTable(const QList<QStringList> &rows)
{
    QList<qsizetype> widths(rows.value(0).size());
    for (const QStringList &row : rows) {
        for (qsizetype column = 0; column + 1 < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size() + columnGap);
    }
    QString text;
    for (const QStringList &row : rows) {
        for (qsizetype column = 0; column < row.size(); ++column) {
            const qsizetype columnEnd = text.size() + widths[column];
            text += oneLine(row[column], maxLineLength);
            text.resize(std::max(text.size(), columnEnd), u' ');
        }
        while (text.endsWith(u' '))
            text.chop(1);
        text += u'\n';
        if (text.size() >= printedAtOnce)
            printText(std::exchange(text, {}));
    }
    printText(text);
}

void printData(Format format, const Json &data)
{
    if (format == Format::Yaml)
        printText(toYaml(data));
    else
        printText(QString::fromUtf8(jsonBytes(data, JsonLayout::Indented)));
}

Result<void> outputOutcome()
{
    if (!outputFault)
        return {};
    return failure({Error::Refused, Tr::tr("Cannot write the results to standard output: %1.").arg(*outputFault)});
}

Result<void> finishOutput()
{
    if (!outputFault)
        outputFault = closeStandardOutput();
    return outputOutcome();
}

Json timeValue(qint64 seconds)
{
    return seconds == 0 ? Json() : QDateTime::fromSecsSinceEpoch(seconds, Qt::UTC).toString(Qt::ISODate);
}

QString orDash(const QString &text)
{
    return text.isEmpty() ? u"-"_s : text;
}

void note(const QString &message)
{
    write(stderr, oneLine(message, maxLineLength).toUtf8() + '\n');
}

void showProgress(const QString &message)
{
    static bool isShowing = false;
    if (errorsGoToTerminal() && (std::exchange(isShowing, !message.isEmpty()) || isShowing))
        write(stderr, "\r\x1b[K" + oneLine(message).toUtf8());
}

void warn(const QString &message)
{
    note(Tr::tr("warning: %1").arg(message));
}

void report(const Error &error)
{
    if (error.message.isEmpty())
        return;
    const QString flag = flagFor(error.field);
    note(Tr::tr("error: %1").arg(flag.isEmpty() ? error.message : flag + ": "_L1 + error.message));
    if (!error.detail.isEmpty())
        note("  "_L1 + error.detail);
}

int exitStatusOf(const Error &error)
{
    switch (error.kind) {
    case Error::BadInput:
        return 2;
    case Error::Cancelled:
        return 130;
    default:
        return 1;
    }
}

} // namespace gpuperch::cli
