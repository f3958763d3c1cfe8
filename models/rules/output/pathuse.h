#pragma once

#include <QStringList>

// What the usual names of options, programs and files say of a path.
namespace gpuperch {

enum class PathUse {
    Unknown,
    Checkpoint, ///< Unknown too, but if it is written, it is the most precious file of all.
    Input,
    Resume,  ///< Read, but perhaps only to find what the same job wrote before.
    Neutral, ///< Only printed or tested for.
    Logs,
    Output,
    WorkingDir,
};

/// `key` is the name of an option, variable or function. `program` is the name of the script or module that gets it.
[[nodiscard]] PathUse useOfKey(const QString &key, const QString &program = {});
/// Whether it says so outright, as --save_dir does and --work_dir does not.
[[nodiscard]] bool namesOutput(const QString &key);
/// A --ckpt_dir is where a run saves, unless that has a name of its own: then it may be what the run starts from.
[[nodiscard]] bool mayNameWeights(const QString &key);
/// Whether even a bare word is a path as the value of `key`, as "best" is after --output-dir but not after --save-mode.
[[nodiscard]] bool takesPath(const QString &key);
/// What a shell's builtin or a standard utility does with an operand. Unknown for any other program.
[[nodiscard]] PathUse useOfOperand(const QString &utility, bool isLast);

[[nodiscard]] bool hasExtension(const QString &path);
[[nodiscard]] bool isCodeFile(const QString &path);
[[nodiscard]] bool isDataFile(const QString &path);
[[nodiscard]] bool isModelFile(const QString &path);
/// Of one component of a path, as is the next.
[[nodiscard]] bool isDataFolderName(const QString &name);
[[nodiscard]] bool isOutputFolderName(const QString &name);

} // namespace gpuperch
