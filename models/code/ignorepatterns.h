#pragma once

#include <QByteArrayList>

#include <optional>

namespace gpuperch {

/// The patterns of one file in the notation of .gitignore, as gitignore(5) describes it.
class IgnorePatterns
{
public:
    explicit IgnorePatterns(QByteArray text, Qt::CaseSensitivity sensitivity = Qt::CaseSensitive);

    /// Returns whether the last pattern that matches says to ignore the path, or nullopt if none matches. `path` is
    /// relative to the file's folder. The folders above it are not looked at.
    [[nodiscard]] std::optional<bool> ignores(const QByteArrayList &path, bool isFolder) const;
    /// Returns whether a pattern with a slash may match something below `folder`.
    [[nodiscard]] bool reachesInto(const QByteArrayList &folder) const;

private:
    struct Pattern
    {
        QByteArrayList parts;
        bool isNegated = false;
        bool isAnchored = false;
        bool needsFolder = false;
    };

    [[nodiscard]] bool matches(const QByteArray &part, const QByteArray &name) const;
    /// Returns for each n whether the first n parts of the pattern match the whole of `path`.
    [[nodiscard]] std::vector<bool> progressOf(const Pattern &pattern, const QByteArrayList &path) const;

    QList<Pattern> m_patterns;
    Qt::CaseSensitivity m_sensitivity;
};

} // namespace gpuperch
