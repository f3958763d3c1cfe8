#pragma once

#include <QStringList>

#include <optional>

namespace gpuperch {

/// How a TensorBoard was, or is to be, started.
struct BoardCommand
{
    QString logDir;
    quint16 port = 6006;
    QString pathPrefix;
    bool isPublic = false; ///< Otherwise it listens on loopback, having no login of its own.

    /// Finds TensorBoard in a container's words, also inside "sh -c '…'".
    [[nodiscard]] static std::optional<BoardCommand> recognise(const QStringList &words);
    /// Returns a command that suits both TensorBoard 1.14 and 2.x. `logDir` may be a list, as "a:/x,b:s3://y".
    [[nodiscard]] QStringList words() const;

    bool operator==(const BoardCommand &) const = default;
};

} // namespace gpuperch
