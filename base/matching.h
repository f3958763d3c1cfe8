#pragma once

#include <QStringList>

#include <compare>
#include <optional>

// Finding and ordering texts as people expect it.

namespace gpuperch {

/// Returns the words of what somebody has typed into a filter or a search.
[[nodiscard]] QStringList wordsOfQuery(const QString &query);

/// Scores how well `text` fits `words`, or returns nullopt if it does not. The letters of each word must occur in
/// order, in any letter case, so "rslr" fits "resnet-lr". Letters that follow each other or begin a word score higher.
[[nodiscard]] std::optional<int> looseMatchScore(const QStringList &words, QStringView text);

/// Orders texts without regard to letter case, and runs of digits by their value, so that "run-9" precedes "run-10".
/// QCollator does that only in some locales.
[[nodiscard]] std::weak_ordering compareNaturally(QStringView left, QStringView right);

} // namespace gpuperch
