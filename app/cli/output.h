#pragma once

#include "base/json.h"
#include "base/result.h"

#include <QStringList>

// Results go to standard output, and everything else to standard error.
// The cluster's text is stripped of control characters, so that it cannot drive the terminal.

namespace gpuperch::cli {

enum class Format { Table, Json, Yaml };

/// Writes control characters, other than line feeds and tabs, as the escapes that JSON and YAML read back.
void printText(const QString &text);
/// Writes bytes unfiltered. Use it for a job's own terminal, which the user has asked to be connected to.
void printRaw(const QByteArray &bytes);
void printRawError(const QByteArray &bytes);
void printLine(const QString &line);
void printTable(const QList<QStringList> &rows);
void printData(Format format, const Json &data);
/// Fails once any result could not be written. Nothing more is written after that, so what did arrive has no gap.
[[nodiscard]] Result<void> outputOutcome();
/// Ends the output, and returns whether all of it was written.
[[nodiscard]] Result<void> finishOutput();
[[nodiscard]] Json timeValue(qint64 seconds);
[[nodiscard]] QString orDash(const QString &text);

void note(const QString &message);
/// Replaces the previous progress message, on a terminal only. An empty message clears it.
void showProgress(const QString &message);
void warn(const QString &message);
/// Prints an error, unless it has no message, which means that it was already reported.
void report(const Error &error);

[[nodiscard]] int exitStatusOf(const Error &error);

} // namespace gpuperch::cli
