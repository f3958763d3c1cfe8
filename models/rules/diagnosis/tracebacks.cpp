#include "models/rules/diagnosis/tracebacks.h"

#include "base/text.h"

#include <QRegularExpression>

#include <map>

namespace gpuperch {

namespace {

QRegularExpressionMatch rankPrefixIn(const QString &line)
{
    static const QRegularExpression prefix(uR"(\A\[rank(\d{1,6})\]: ?)"_s);
    return prefix.match(line);
}

bool isLibraryFile(const QString &path)
{
    static const QRegularExpression library(uR"(-packages/|/lib(64)?/python\d|\A<frozen )"_s);
    return path.contains(library);
}

} // namespace

std::optional<int> rankOfLine(const QString &line)
{
    const QRegularExpressionMatch prefix = rankPrefixIn(line);
    return prefix.hasMatch() ? std::optional(prefix.captured(1).toInt()) : std::nullopt;
}

QList<Traceback> tracebacksIn(const QStringList &log)
{
    // The heading may follow a progress bar on its line.
    static const QRegularExpression heading(uR"(Traceback \(most recent call last\):\s*\z)"_s);
    static const QRegularExpression frame(uR"re(\A  File "([^"]+)", line (\d{1,9}))re"_s);
    static const QRegularExpression error(uR"(\A([\w.<>]+\.)?_?[A-Z]\w*(: .*|:?\s*)\z)"_s);
    QList<Traceback> whole;
    std::map<std::optional<int>, Traceback> open;
    for (qsizetype position = 0; position < log.size(); ++position) {
        const std::optional<int> rank = rankOfLine(log[position]);
        const QString text = log[position].mid(rankPrefixIn(log[position]).capturedLength());
        Traceback &current = open[rank];
        if (text.contains(heading)) {
            current = {.lines = {position}};
        } else if (const QRegularExpressionMatch place = frame.match(text); place.hasMatch()) {
            if (current.file.isEmpty() || isLibraryFile(current.file) || !isLibraryFile(place.captured(1))) {
                current.file = place.captured(1);
                current.line = place.captured(2).toInt();
            }
            current.lines.append(position);
        } else if (!current.lines.isEmpty() && text.startsWith(u' ')) {
            current.lines.append(position);
        } else if (!current.file.isEmpty() && text.contains(error)) {
            current.rank = rank;
            current.error = text.trimmed();
            current.lines.append(position);
            whole.append(std::exchange(current, {}));
        }
    }
    return whole;
}

} // namespace gpuperch
