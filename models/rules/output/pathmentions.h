#pragma once

#include "models/domain/jobspec.h"
#include "models/rules/output/pathuse.h"

namespace gpuperch {

/// A place where a job's command, variables, working directory or logs directory name a path.
struct PathMention
{
    QString path; ///< A clean full path or URL, up to the last folder before any part that varies.
    QString tail; ///< The part that varies, such as "/$SEED/*.pt".
    PathUse use = PathUse::Unknown;
    bool isFile = false;
    bool isOption = false;    ///< The name of an option or variable told its use, and not a utility or a redirection.
    bool isMkdir = false;     ///< The command makes this folder itself.
    bool hasProgram = false;  ///< A working directory in which a program runs that may use files which it is not given.
    bool hasModule = false;   ///< A working directory in which Python looks for the module to run.
    bool isInherited = false; ///< For OutputClassifier to set.
    int command = 0;          ///< Counts the commands of a script. Variables and directories have 0.

    qsizetype base = -1; ///< The mention of the working directory or variable that it starts from, if any.
    QString rest;        ///< What it adds to its base.

    qsizetype text = 0; ///< An index into textsOf(). `start` and `length` are its range in that text.
    qsizetype start = 0;
    qsizetype length = 0;
    bool needsQuotes = false; ///< It stands bare in a script.

    [[nodiscard]] bool isWritten() const { return use == PathUse::Output || use == PathUse::Logs; }
};

/// The indexes of the working directory and the logs directory in textsOf().
inline constexpr qsizetype workingDirText = 0;
inline constexpr qsizetype logDirText = 1;

/// Returns pointers to all the texts of `spec` that can name a path.
[[nodiscard]] QList<QString *> textsOf(JobSpec &spec);

/// Returns the paths that `spec` names, each base before the mentions that start from it. A relative path counts only
/// if the working directory is known.
[[nodiscard]] QList<PathMention> pathMentionsIn(const JobSpec &spec);

/// Rewrites each mention to mean the path at the same index of `targets`. A mention that already does so through its
/// base stays as it is written.
void redirectMentions(JobSpec &spec, const QList<PathMention> &mentions, const QStringList &targets);

[[nodiscard]] bool isUrl(const QString &path);

} // namespace gpuperch
