#pragma once

#include <QList>
#include <QString>

namespace gpuperch {

/// A word of Kubernetes' that a newcomer would not know.
struct Term
{
    QString title;
    QString explanation;
    QString spellings; ///< The forms in which it appears, separated by "|".
};

/// Returns all terms, by title.
[[nodiscard]] const QList<Term> &glossary();

/// Returns the terms that `text` uses, each once, in the order in which they appear. A word that is part of a name or a
/// path, as in "my-pod" or "/data/node", does not count.
[[nodiscard]] QList<Term> termsIn(const QString &text);

/// Returns plain words for the reason of a Kubernetes event, such as "FailedScheduling", or else the reason itself.
[[nodiscard]] QString eventTitleOf(const QString &reason);

} // namespace gpuperch
