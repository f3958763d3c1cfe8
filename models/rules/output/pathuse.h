#pragma once

#include <QStringList>

// What the usual names of options, programs and files say of a path.
namespace gpuperch {

enum class PathUse {
    Unknown,
    Checkpoint, ///< Read or written, which is unknown; if written, it is the job's most valuable file.
    Input,
    Resume,  ///< Read, but perhaps only to find what the same job wrote before.
    Neutral, ///< Only printed or tested for.
    Logs,
    Output,
    WorkingDir,
};

/// Guesses a path's use from `key`, the name of an option, variable or function. `program` is the name of the script or
/// module that receives it.
[[nodiscard]] PathUse useOfKey(const QString &key, const QString &program = {});
/// Returns whether `key` names output outright, as --save_dir does and --work_dir does not.
[[nodiscard]] bool namesOutput(const QString &key);
/// Returns whether `key` may name the weights that a run starts from. A --ckpt_dir is where a run saves, unless another
/// option names that place.
[[nodiscard]] bool mayNameWeights(const QString &key);
/// Returns whether even a bare word is a path as the value of `key`, as "best" is after --output-dir but not after
/// --save-mode.
[[nodiscard]] bool takesPath(const QString &key);
/// Returns what a shell builtin or a standard utility does with an operand; Unknown for any other program.
[[nodiscard]] PathUse useOfOperand(const QString &utility, bool isLast);

[[nodiscard]] bool hasExtension(const QString &path);
[[nodiscard]] bool isCodeFile(const QString &path);
[[nodiscard]] bool isDataFile(const QString &path);
[[nodiscard]] bool isModelFile(const QString &path);
// These two functions take one component of a path.
[[nodiscard]] bool isDataFolderName(const QString &name);
[[nodiscard]] bool isOutputFolderName(const QString &name);

} // namespace gpuperch
