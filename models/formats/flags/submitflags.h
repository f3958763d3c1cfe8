#pragma once

#include "base/result.h"
#include "models/domain/jobspec.h"

#include <QCommandLineOption>

#include <chrono>

class QCommandLineParser;

// The flags of `gpuperch submit`, which include those of `runai submit`.
namespace gpuperch {

inline constexpr QLatin1StringView secretReferencePrefix("SECRET:");

/// A job, and what its command line says besides.
struct SubmitLine
{
    JobSpec spec;
    QString namePrefix; ///< For a spec with no name.
    QString project;
    bool attaches = false;
    std::optional<std::chrono::seconds> startPatience;
    QStringList warnings;
};

[[nodiscard]] QList<QCommandLineOption> submitOptions();

/// Rewrites what QCommandLineParser would not take: "--switch=false", a bare "--dry-run", and the old "--command WORD".
/// `arguments` end before any "--"; `hasSeparator` tells whether there was one.
[[nodiscard]] QStringList inParserNotation(const QStringList &arguments, bool hasSeparator);

/// Reads a parser that was given submitOptions(), on top of `base`. `words` are those after "--". It checks only the
/// flags' syntax; validate() checks their values.
[[nodiscard]] Result<SubmitLine> lineFromFlags(const QCommandLineParser &parser, const QStringList &names,
                                               const QStringList &words, const SubmitLine &base = {});
/// Reads the words that follow "submit", with -n and -p.
[[nodiscard]] Result<SubmitLine> lineFromWords(const QStringList &words);
/// Reads what would follow "gpuperch submit" in a shell.
[[nodiscard]] Result<JobSpec> specFromText(const QString &arguments);

/// Returns a command, over several lines, that reproduces `spec`. Passwords are redacted.
[[nodiscard]] QString commandFor(const JobSpec &spec);

[[nodiscard]] QString extrasToText(const Extras &extras);
/// Parses the flags of Extras, and refuses flags that set anything else.
[[nodiscard]] Result<Extras> extrasFromText(const QString &flags);

/// Returns the flag that sets `field`, such as "--memory"; empty if there is not exactly one.
[[nodiscard]] QString flagFor(Field field);

/// Returns "PREFIX-N", with an N above that of any name in `taken`.
[[nodiscard]] QString numberedName(const QString &prefix, const QStringList &taken);

} // namespace gpuperch
