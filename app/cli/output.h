#pragma once

#include "models/result.h"

#include <QJsonValue>
#include <QStringList>

// Results go to standard output, and everything else to standard error.
// The cluster's text is stripped of control characters, so that it cannot drive the terminal.

namespace gpuperch::cli {

enum class Format { Table, Json, Yaml };

/// Prints text that is already safe, as it is.
void printText(const QString &text);
void printLine(const QString &line);
void printTable(const QList<QStringList> &rows);
void printData(Format format, const QJsonValue &data);

void note(const QString &message);
void warn(const QString &message);
/// Says nothing for an error with no message: that one has been reported already.
void report(const Error &error);

[[nodiscard]] int exitStatusOf(const Error &error);

} // namespace gpuperch::cli
