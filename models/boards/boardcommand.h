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

    /// Finds TensorBoard in a container's words, also inside "sh -c '…'".
    [[nodiscard]] static std::optional<BoardCommand> recognise(const QStringList &words);
    /// Uses only flags that TensorBoard 1.14 and 2.x share. It listens on loopback, having no login of its own.
    [[nodiscard]] QStringList words() const;

    bool operator==(const BoardCommand &) const = default;
};

} // namespace gpuperch
