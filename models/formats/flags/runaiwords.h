#pragma once

#include "base/result.h"

#include <QStringList>

namespace gpuperch {

/// Returns whether `word` starts one of Run:ai's commands that have a kind of workload in them, such as "training".
[[nodiscard]] bool startsRunaiCommand(const QString &word);

/// Translates such a command, as in "training pytorch submit …", to the words that follow gpuperch's "submit". What
/// gpuperch cannot do is refused by its name.
[[nodiscard]] Result<QStringList> submitWordsFromRunai(const QStringList &words);

} // namespace gpuperch
